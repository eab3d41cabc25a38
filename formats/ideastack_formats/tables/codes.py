"""The codes in a table, and their examples. docs/files.md states the rules."""

import re
from collections.abc import Iterable, Sequence

from ideastack_formats.items import duplicate_key
from ideastack_formats.markup import without_markup
from ideastack_formats.results import NAME_SEPARATOR
from ideastack_formats.tables.cells import folded, refusal, top_rows
from ideastack_formats.tables.choices import Choices, matching
from ideastack_formats.tables.columns import find_column, obvious_column
from ideastack_formats.tables.kinds import is_text
from ideastack_formats.tables.names import names_respondents
from ideastack_formats.tables.reading import find_answers
from ideastack_formats.tables.table import Table
from ideastack_formats.tables.writing import without_apostrophe

Codes = list[tuple[str, list[str]]]

_EXPORTED = re.compile(r"group name( [0-9]{1,5})?")
_PLAIN = ("code", "codes", "code name", "category", "label", "name")
_EXAMPLES = ("example", "examples")
_ADDED = re.compile(r"(group( name| size)?|selected|theme|also|topics?|votes|author|hidden|withdrawn)( [0-9]+)?")
_TRUE = {"true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина"}


def read_codes(table: Table, choices: Choices, hints: Sequence[str]) -> Codes:
    """Sets the table's `column` to the examples', if it has any. `hints` name that column, where they fit."""
    find_answers(table, choices.model_copy(update={"column": _heading(table), "question": choices.question or "0"}))
    labels = {folded(each[0]): at for at, each in enumerate(table.labels) if each}
    label = _codes_label(table, labels)
    column, exported = labels[label], _EXPORTED.fullmatch(label)
    # Only the columns that were added with this one: the input may have had a `hidden` of its own.
    suffix = (exported and exported[1]) or ""
    marks = [labels[name + suffix] for name in ("hidden", "withdrawn") if name + suffix in labels]
    rows = [row for row in table.item_rows if not any(folded(table.text(row, at)) in _TRUE for at in marks)]
    names = {row: without_apostrophe(table.text(row, column)) for row in rows}
    if choices.column:
        table.column = find_column(table, choices.column)
    else:
        besides = {at for name, at in labels.items() if name in _PLAIN or _ADDED.fullmatch(name)}
        table.column = _examples_column(table, labels, names, besides, hints, exported=bool(exported))
    if table.column is None:
        return gathered((name, []) for name in names.values())
    continues = not exported and table.column in map(labels.get, _EXAMPLES)  # As under a merged cell.
    lists = label == "codes" or (exported and labels.get("topics" + suffix, 0) > column)
    coded, name = [], ""
    for row, text in zip(table.item_rows, table.texts, strict=True):
        if row in names:
            name = names[row] or (name if continues else "")
            several = list(filter(str.strip, name.split(";"))) if lists else [name]
            # An answer with several codes is a poor example of any one.
            coded += [(each, [without_apostrophe(text)] if len(several) == 1 else []) for each in several]
    return gathered(coded)


def gathered(coded: Iterable[tuple[str, Sequence[str]]]) -> Codes:
    """Names that differ only in letter case, spacing, markup or a full stop are one code, and a blank name is none."""
    codes: dict[str, tuple[str, list[str]]] = {}
    for name, texts in coded:
        if key := duplicate_key(without_markup(name)):
            codes.setdefault(key.rstrip("."), (name, []))[1].extend(texts)
    return list(codes.values())


def _heading(table: Table) -> str | None:
    """A cell that shows which row is the header."""
    if table.sheets and table.sheet is None:
        return None  # The reader asks for the sheet first.
    top = [[*row.values()] for row in top_rows(table.rows)[1]]
    exported = [cell for row in top for cell in row if _EXPORTED.fullmatch(folded(cell))]
    plain = [cell for row in top for cell in row if folded(cell) in _PLAIN and _may_be_codes(cell, row)]
    if found := exported or plain:
        return found[0]
    raise refusal(
        "No column holds the codes. Give an export, which has `group_name`, "
        "or a table with the columns `code` and `example`"
    )


def _may_be_codes(label: str, header: list[str]) -> bool:
    """Beside anything but examples, `name` is the respondent's."""
    examples = {*_EXAMPLES, "text", "description", "definition"}
    return folded(label) != "name" or len(header) == 1 or not examples.isdisjoint(map(folded, header))


def _codes_label(table: Table, labels: dict[str, int]) -> str:
    """Of several exports' columns, the latest; otherwise a code's wording before its number."""
    if exported := {int(match[1] or 1): name for name in labels if (match := _EXPORTED.fullmatch(name))}:
        return exported[max(exported)]
    plain = [name for name in _PLAIN if name in labels and _may_be_codes(name, list(labels))]
    if not plain:
        raise refusal("The header's first row has to name the codes' column")
    return max(plain, key=lambda name: is_text(table.samples(labels[name])))


def _examples_column(
    table: Table, labels: dict[str, int], names: dict[int, str], besides: set[int], hints: Sequence[str], exported: bool
) -> int | None:
    for name in (*_EXAMPLES, *(() if exported else ("text",))):
        if name in labels:
            return labels[name] if table.samples(labels[name], 1) else None
    texts = [at for at in range(table.width) if at not in besides and is_text(table.samples(at))]
    if not texts and not exported:
        return None
    header = [[whole, *each] for whole, each in zip(table.columns, table.labels, strict=True)]
    hinted = [found[0] for hint in hints if len(found := matching(hint, header)) == 1 and found[0] in texts]
    source = _source_of_names(table, names, texts) if exported and len(texts) > 1 else None
    for column in source, *hinted, obvious_column(table, besides):
        if column is not None:
            return column
    raise table.ask_for_column("It is not clear which column holds the answers")


def _source_of_names(table: Table, names: dict[int, str], columns: list[int]) -> int | None:
    """Groups are named in their members' words, which shows the column that was grouped."""
    starts = {row: name.split(NAME_SEPARATOR)[0].rstrip("…").casefold() for row, name in names.items() if name}
    groups, scores = len(set(starts.values())), {-1: 0, -2: 0}
    for at in columns:
        cells = {row: table.text(row, at).casefold() for row in starts}
        # With no more values than there are groups, it may be a copy of the codes.
        if len(set(cells.values())) > groups and not any(map(names_respondents, table.labels[at])):
            scores[at] = len({start for row, start in starts.items() if start in cells[row]})
    best, second, *_ = sorted(scores, key=lambda at: -scores[at])
    return best if scores[best] > max(2 * scores[second], groups / 3) else None
