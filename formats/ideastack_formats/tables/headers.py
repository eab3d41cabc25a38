"""Which rows name a table's columns. docs/files.md states the rules; what they leave open is asked."""

from statistics import median_high

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import Filled, Row, folded, quoted, top_rows
from ideastack_formats.tables.kinds import WORDS, column_kind, kind_of
from ideastack_formats.tables.layouts import MAX_HEADER_ROWS, known_depth
from ideastack_formats.tables.names import is_question, is_usual_name, names_answers

MAX_LABEL_WORDS = 3  # More words on top of numbers may be a respondent's reason for giving none.


def find_header(rows: list[Row], name: str | None = None) -> list[int]:
    """The header's rows, or none if the answers start at once. `name` is the column that the user asked for."""
    numbers, top = top_rows(rows)
    told = [at for at, row in enumerate(top) if name and folded(name) in map(folded, row.values())]
    at = _below_titles(numbers, top)
    for start in range(at + 1):
        if depth := known_depth(top[start:]):
            return numbers[start : start + depth]
    if told:
        return [numbers[told[0]]]
    is_header = _is_header(top[at:])
    if is_header is False and at == 0:
        return []
    if is_header and not _may_go_on(top[at:]):
        return [numbers[at]]
    shown = ", ".join(f"row {numbers[at] + 1} {quoted(', '.join(row.values()))}" for at, row in enumerate(top[:4]))
    raise IdeastackError(
        f"It is not clear which row is the header: {shown}. "
        "Choose the header's row, the last if it has several, or 0 for no header",
        field="header_rows",
    )


def header_within(rows: list[Row], count: int) -> list[int]:
    """The header's rows, when the user has said that `count` rows lie above the first answer."""
    above = [(at, row) for at, row in zip(*top_rows(rows), strict=True) if at < count][-MAX_HEADER_ROWS:]
    return [at for at, row in above if at == above[-1][0] or (len(row) > 1 and not _is_title(row, above[-1][1]))]


def _below_titles(numbers: list[int], top: list[Filled]) -> int:
    if max(map(len, top)) == 1:  # In a single column, only an empty row sets a title apart.
        gaps = [at for at in range(1, len(top)) if numbers[at] > numbers[at - 1] + 1]
        return gaps[0] if len(gaps) == 1 and gaps[0] <= MAX_HEADER_ROWS and _is_header(top[gaps[0] :]) else 0
    width = median_high(len(row) for row in top if len(row) > 1)
    usual = next(row for row in top if len(row) == width)
    return next(at for at, row in enumerate(top) if not _is_title(row, usual))


def _is_title(row: Filled, wider: Filled) -> bool:
    """One or two cells, or a band over at most half of the columns. A header may leave its first cell empty."""
    return len(row) < len(wider) and len(row) <= max(2, len(wider) // 2) and [*row] != [*wider][1:]


def _is_header(rows: list[Filled]) -> bool | None:
    """Of the first row, by each cell against the column below it; None if that does not make it plain."""
    texts = list(rows[0].values())
    below = [row for row in rows[1:] if row != rows[0] or len(row) == 1]  # Appended files repeat their header.
    cells = [(text, [row.get(at, "") for row in below]) for at, text in rows[0].items()]
    alike, labels = [_is_like(*cell) for cell in cells], [_is_label(*cell) for cell in cells]
    names = [text for text in texts if is_usual_name(text)]
    if alike[0]:
        counts_up = texts[:2] in (["0", "1"], ["1", "2"])  # Columns may be numbered.
        return None if names or any(labels) or counts_up else False
    one_case = len({text[0].islower() for text in texts if text[0].isalpha()}) < 2  # Unlike "Ana, ideas".
    named = texts[0] in names or any(map(names_answers, names))
    if len(names) > 1 or (one_case and (named or labels[0] or (any(labels) and not any(alike)))):
        return True
    return True if not any(alike) and all(_stands_out(*cell, alone=len(cells) == 1) for cell in cells) else None


def _is_like(text: str, column: list[str]) -> bool:
    """A value of the column's kind, or a text that recurs there. A ticked box repeats its header."""
    recurs = folded(text) in map(folded, column) and set(column) != {text, ""}
    return recurs or kind_of(text) == column_kind(column or [text]) != WORDS


def _is_label(text: str, column: list[str]) -> bool:
    """A few words, or a question, on top of values."""
    is_short = len(text.split()) <= MAX_LABEL_WORDS or is_question(text) or column_kind(column) == "date"
    return is_short and kind_of(text) == WORDS != column_kind(column)


def _stands_out(text: str, column: list[str], alone: bool) -> bool:
    cells = list(filter(None, column))
    asks = is_question(text) and 5 * sum(map(is_question, cells)) <= len(cells)
    only_capital = text[0].isupper() and all(cell[0].islower() for cell in cells)
    only_once = all(cells.count(cell) > 1 for cell in cells)
    differs = not alone and len(cells) > 2 and (only_capital or only_once)
    return is_usual_name(text) or asks or differs or _is_label(text, cells) or kind_of(text) == "year"


def _may_go_on(rows: list[Filled]) -> bool:
    """Whether the row under a header may be more of it: it looks like one, or it alone has no id or date."""
    ids = [row.get(min(rows[0]), "") for row in rows[2:]]
    unnumbered = len(rows) > 2 and min(rows[0]) not in rows[1] and all(ids) and column_kind(ids) != WORDS
    return unnumbered or (len(rows) > 2 and bool(_is_header(rows[1:])))
