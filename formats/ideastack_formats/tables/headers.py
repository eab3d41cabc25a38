"""Which rows name a table's columns. docs/files.md states the rules; what they leave open is asked."""

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import Filled, Row, folded, quoted, top_rows
from ideastack_formats.tables.kinds import WORDS, column_kind
from ideastack_formats.tables.layouts import MAX_HEADER_ROWS, known_depth
from ideastack_formats.tables.signs import Looks, looks_of

MAX_TITLE_ROWS = 20


def find_header(rows: list[Row], name: str | None = None) -> list[int]:
    """The header's rows, or none if the answers start at once. `name` is the column that the user asked for."""
    numbers, top = top_rows(rows)
    first = [at for at, row in enumerate(top[:MAX_TITLE_ROWS]) if row not in top[:at]]  # A header may recur.
    told = [at for at in first if name and folded(name) in map(folded, top[at].values())]
    starts = [at for at in first if at in told or _follows_titles(at, numbers, top)]
    for at in starts:
        if depth := known_depth(top[at:]):
            return numbers[at : at + depth]
    looks = {at: Looks.HEADER if at in told else looks_of(top[at], top[at + 1 :]) for at in starts}
    usual = sorted(top, key=len)[len(top) // 2]
    found = [at for at in starts if looks[at] > Looks.UNCLEAR and (at in told or not _is_title(top[at], usual))]
    if not found and looks[0] == Looks.ANSWER and not _is_title(top[0], usual):
        return []
    best = [at for at in found if all(len(top[at]) > len(top[other]) for other in found if other != at)]
    if best and not _may_go_on(top[best[0] :], looks[best[0]]):
        return [numbers[best[0]]]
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


def _is_title(row: Filled, wider: Filled) -> bool:
    """One or two cells, or a band over at most half of the columns. A header may leave its first cell empty."""
    return len(row) < len(wider) and len(row) <= max(2, len(wider) // 2) and [*row] != [*wider][1:]


def _follows_titles(at: int, numbers: list[int], top: list[Filled]) -> bool:
    """In a single column, only the last empty row can set a title apart."""
    spaced = at <= MAX_HEADER_ROWS and numbers[at - 1] + 1 < numbers[at] == numbers[-1] - len(numbers[at + 1 :])
    return all(_is_title(row, top[at]) or (spaced and len(row) == 1) for row in top[:at])


def _may_go_on(rows: list[Filled], header: Looks) -> bool:
    """Whether the row under a header may be more of it: it looks as much like one, or it alone has no id or date."""
    first = min(rows[0])
    ids = [row.get(first, "") for row in rows[2:]]
    unnumbered = len(rows) > 2 and first not in rows[1] and all(ids) and column_kind(ids) != WORDS
    return unnumbered or (len(rows) > 1 and looks_of(rows[1], rows[2:]) >= header)
