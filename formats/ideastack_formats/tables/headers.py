"""Where a table's title and header end, and its answers start."""

import re
from itertools import islice

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import TOP_ROWS, Row, folded, is_blank, is_value, quoted, text_of
from ideastack_formats.tables.headings import is_heading, is_question, names_answers, names_bookkeeping

MAX_TITLE_ROWS = 20
MAX_HEADER_ROWS = 3
USUAL = 0.8  # The share of a column's cells that have to be numbers or dates for it to be a column of them.

Filled = dict[int, str]  # A row's texts by column, without the blank ones.


def find_header(rows: list[Row], name: str | None, header_rows: int | None) -> tuple[list[int], int]:
    """The rows that name the columns, and the first row below them.

    `name` is the column that the user asked for; `header_rows` is their word on how many rows precede the answers.
    """
    numbers = list(islice((at for at, row in enumerate(rows) if not is_blank(row)), TOP_ROWS))
    top = [{at: text for at, cell in enumerate(rows[number]) if (text := text_of(cell))} for number in numbers]
    if header_rows is not None:
        above = [number for number in numbers if number < header_rows]
        return above[min(_title_rows(top, numbers), len(above) - 1) :][:MAX_HEADER_ROWS], header_rows
    named = next((at for at, row in enumerate(top[:MAX_TITLE_ROWS]) if _has(row, name)), None)
    if len({column for row in top for column in row}) == 1:
        first = _lone_header([text for row in top for text in row.values()], numbers, named)
    else:
        first = _title_rows(top, numbers)
        if named != first and _is_data(top[first], top[first + 1 :]):
            first = None
    if first is None:
        return [], 0
    header = numbers[first : first + _depth(top[first:])]
    return header, header[-1] + 1


def _has(row: Filled, name: str | None) -> bool:
    return name is not None and folded(name) in map(folded, row.values())


def _headings(row: Filled) -> int:
    return sum(map(is_heading, row.values()))


def _value_columns(rows: list[Filled]) -> set[int]:
    """The columns of numbers, dates and addresses."""
    verdicts: dict[int, list[bool]] = {}
    for row in rows:
        for column, text in row.items():
            verdicts.setdefault(column, []).append(is_value(text))
    return {column for column, values in verdicts.items() if sum(values) >= USUAL * len(values)}


def _is_data(row: Filled, below: list[Filled]) -> bool:
    """Whether a row is like those below it, so that the table has no header."""
    values = {column for column, text in row.items() if is_value(text)}
    values = values and values & _value_columns(below)
    if _headings(row) or any(map(is_question, row.values())):
        # Beside a row's number, "time" or "why?" is an answer. Years may name columns, but hardly the first.
        return min(row) in values and _headings(row) < 2 and not any(map(names_answers, row.values()))
    return bool(values) or any(other.get(column) == text for other in below for column, text in row.items())


def _title_rows(top: list[Filled], numbers: list[int]) -> int:
    """How many filled rows lie above the column names."""
    left = min(min(row) for row in top)
    for at in range(1, min(MAX_TITLE_ROWS, len(top) - 1)):
        names, gap = top[at], numbers[at] > numbers[at - 1] + 1
        # Words on top of a column of numbers are as sure a sign as an empty row above them.
        apart = gap or (len(top[0]) == 1 and bool(names.keys() & _value_columns(top[at + 1 :])))
        if (
            len(names) > 1
            and (_headings(names) > 1 or not any(map(is_value, names.values())))
            and all(_is_title(row, names, left, apart) for row in top[:at])
            and not _is_data(names, top[at + 1 :])
        ):
            return at
    return 0


def _is_title(row: Filled, names: Filled, left: int, apart: bool) -> bool:
    """Whether a row is a title, an export's details or a band of group names, if `names` is the header."""
    if _headings(row) >= max(1, _headings(names)) and len(row) == 1 and len(names) == 2 and not apart:
        return False  # A header that leaves its other column unnamed.
    if len(row) < len(names) and row.keys() <= names.keys():
        small = len(row) == 1 or 2 * len(row) <= len(names)
        if (small and (left in row or len(names) > 2)) or _headings(names) > _headings(row) or (apart and left in row):
            return _headings(row) <= max(1, _headings(names))
    first = next(iter(row.values()))
    detail = first.startswith("#") or first.endswith(":") or any(map(is_value, row.values()))
    return len(row) <= 2 and (detail or apart) and _headings(names) > max(_headings(row), not (detail and apart))


def _lone_header(texts: list[str], numbers: list[int], named: int | None) -> int | None:
    """The header of a single column, where nothing but its words tells it from an answer."""
    if named is not None:
        return named
    asks = sum(map(is_question, texts)) <= max(1, len(texts) // 5)
    # On top of a lone column of words, "time" or "email" is likelier an answer.
    heads = [
        (is_heading(text) and not names_bookkeeping(text)) or (asks and is_question(text)) or text.endswith(":")
        for text in texts
    ]
    for at in range(1, min(MAX_HEADER_ROWS + 1, len(texts) - 1)):
        apart = numbers[at] > numbers[at - 1] + 1 or all(text.startswith("#") for text in texts[:at])
        if heads[at] and apart and not heads[0]:
            return at
    values = list(map(is_value, texts))
    recurs = folded(texts[0]) in map(folded, texts[1:])
    if (heads[0] and not recurs) or (len(texts) > 2 and not values[0] and all(values[1:])):
        return 0
    if values[0] or (recurs and not heads[0]):
        return None
    raise IdeastackError(
        f"It is not clear whether {quoted(texts[0])}, in row {numbers[0] + 1}, is a header or an answer. "
        f"Give {numbers[0] + 1} if it is a header, or 0 if the answers start at once",
        field="header_rows",
    )


def _depth(rows: list[Filled]) -> int:
    """How many rows the header has, given the rows from its first on."""
    for at, row in enumerate(rows[:MAX_HEADER_ROWS]):
        if any(re.match(r"""\{["']ImportId""", text) for text in row.values()):  # Qualtrics.
            return at + 1
    return 2 if len(rows) > 1 and _continues(rows[0], rows[1], rows[2:]) else 1


def _continues(names: Filled, row: Filled, below: list[Filled]) -> bool:
    """Whether the row under the column names is more of the header."""
    texts = [folded(text) for text in row.values()]
    # SurveyMonkey gives every respondent an id, and words its second row in the survey's language.
    numbered = folded(names[min(names)]).replace(" ", "") == "respondentid"
    if "open-ended response" in texts or (min(names) not in row and (numbered or "response" in texts)):
        return True
    if all(re.fullmatch(r":?-{3,}:?", text) for text in texts):  # Markdown.
        return True
    if any(map(is_value, row.values())):
        return False
    for column, text in row.items():
        name = names.get(column, "")
        respelt = text != name and folded(text).replace(" ", "") == folded(name) != folded(text)  # StartDate.
        asked = re.fullmatch(r"(?i)q(id)?\d[\w.]*", name) and is_question(text)
        if respelt or (asked and not any(is_question(other.get(column, "")) for other in below)):
            return True
    values = _value_columns(below)
    labels = {row[column] for column in values if len(row.get(column, "")) > len("null")}
    fills_gaps = bool(row.keys() - names.keys()) and min(names) in values and min(names) not in row
    units = row.keys() <= values and all(re.fullmatch(r"-|\(.+\)|\[.+\]", text) for text in row.values())
    return fills_gaps or units or len(labels) == len(values) > 1
