"""Which column holds the answers."""

import re
from itertools import islice

from ideastack_formats.tables.cells import folded, is_value, quoted
from ideastack_formats.tables.headings import is_question, names_answers, names_bookkeeping, names_people
from ideastack_formats.tables.table import Table

SAMPLED_CELLS = 200
_CODE = re.compile(r"(?=.{0,63}\d)[A-Za-z\d_-]{1,64}")  # Such as R_2x9, or a UUID.
_NESTED = re.compile(r'[\[{](?:["\d\[{].*)?[\]}]')  # A list or an object inside a JSON record.


def as_number(column: str) -> int | None:
    return int(column) if re.fullmatch(r"\s*[0-9]{1,9}\s*", column) else None


def find_column(table: Table, wanted: str) -> int:
    """The column with this number, from 1, or else with this name in any of its header rows."""
    number = as_number(wanted)
    if number is not None and 1 <= number <= table.width:
        return number - 1
    names = [[whole, *labels] for whole, labels in zip(table.columns, table.labels, strict=True)]
    found = [at for at, labels in enumerate(names) if wanted in labels]
    found = found or [at for at, labels in enumerate(names) if folded(wanted) in map(folded, labels)]
    if len(found) != 1:
        raise table.ask_for_column(f"{'More than one' if found else 'No'} column is called {quoted(wanted)}")
    return found[0]


def obvious_column(table: Table) -> int | None:
    """The one column that anybody would take for the answers, if there is one."""
    if table.width == 1:
        return 0
    cells = [
        list(islice(filter(None, (table.text(row, at) for row in table.item_rows)), SAMPLED_CELLS))
        for at in range(table.width)
    ]
    labels = table.labels
    named = {at for at in range(table.width) if any(map(names_answers, labels[at])) and not _is_choice(labels[at])}
    named -= {at for at in named if cells[at] and _NESTED.fullmatch(cells[at][0])}
    asked = {at for at in range(table.width) if any(map(is_question, labels[at]))}
    possible = {at for at in range(table.width) if cells[at] and not any(map(names_bookkeeping, labels[at]))}
    texts = {at for at in possible if _is_text(cells[at]) and not any(map(names_people, labels[at]))}
    # A column that says the same in every row is a label, unless its header says otherwise.
    texts = {at for at in texts if len(set(cells[at])) > 1 or len(cells[at]) < 3 or at in named | asked}
    if len(named) == 1 and (named <= texts or not texts) and not (asked & texts) - named:
        return named.pop()
    if len(texts) == 1 and named <= texts:
        return texts.pop()
    plain = not any(_NESTED.fullmatch(cells[at][0]) for at in possible)
    return possible.pop() if len(possible) == 1 and asked <= possible and plain else None


def _is_text(cells: list[str]) -> bool:
    return 2 * sum(bool(is_value(text) or _CODE.fullmatch(text) or _NESTED.fullmatch(text)) for text in cells) <= len(
        cells
    )


def _is_choice(labels: list[str]) -> bool:
    """SurveyMonkey writes "Response" under every closed question."""
    return len(labels) > 1 and folded(labels[-1]) == "response"
