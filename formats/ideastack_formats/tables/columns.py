"""Which column holds the answers."""

from collections.abc import Collection

from ideastack_formats.tables.cells import folded, quoted
from ideastack_formats.tables.choices import matching
from ideastack_formats.tables.kinds import column_kind, is_text
from ideastack_formats.tables.names import is_question, names_answers, names_respondents
from ideastack_formats.tables.table import Table


def find_column(table: Table, wanted: str) -> int:
    """The column with this number, from 1, or else with this name in any of its header rows."""
    found = matching(wanted, [[whole, *labels] for whole, labels in zip(table.columns, table.labels, strict=True)])
    if len(found) != 1:
        raise table.ask_for_column(f"{'More than one' if found else 'No'} column is called {quoted(wanted)}")
    return found[0]


def obvious_column(table: Table, besides: Collection[int]) -> int | None:
    """The one column that anybody would take for the answers, if there is one."""
    if table.width == 1:
        return 0
    labels = {at: table.labels[at] for at in range(table.width) if at not in besides}
    cells = {at: table.samples(at) for at in labels}
    named = {at for at in labels if any(map(names_answers, labels[at])) and column_kind(cells[at]) != "nested"}
    named -= {at for at in named if [*map(folded, labels[at][1:])] == ["response"]}  # SurveyMonkey's closed questions.
    asked = {at for at in labels if any(map(is_question, labels[at]))}
    possible = {at for at in labels if cells[at] and not any(map(names_respondents, labels[at]))}
    # A column that says the same in every row is a label or a ticked box, unless its header says otherwise.
    varied = {at for at in possible if len(set(cells[at])) > 1 or len(cells[at]) < 3 or at in named | asked}
    texts = {at for at in varied if is_text(cells[at])}
    if len(named) == 1 and named <= texts and asked & texts <= named:
        return named.pop()
    found = texts or named or possible | asked
    if len(found) == 1 and named <= found and column_kind(cells[min(found)]) != "nested":
        return found.pop()
    return None
