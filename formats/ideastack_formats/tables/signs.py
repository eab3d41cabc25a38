"""Whether a row looks like a header, by each of its cells against the column below it."""

from enum import IntEnum
from typing import Literal

from ideastack_formats.tables.cells import Filled, folded
from ideastack_formats.tables.kinds import WORDS, column_kind, kind_of
from ideastack_formats.tables.names import is_question, is_usual_name, names_answers

MAX_LABEL_WORDS = 3  # More words on top of numbers may be a respondent's reason for giving none.

# Of an answer: "record" (a date or an address), "value" (a number or a code like those below), "recurs".
# Of a header: "name" (a usual one), "stamp" (words on top of dates), "label" (on top of other values), "hint".
_Sign = Literal["record", "value", "recurs", "name", "stamp", "label", "hint", "none"]


class Looks(IntEnum):
    ANSWER = 0
    UNCLEAR = 1
    LIKELY_HEADER = 2
    HEADER = 3


def looks_of(row: Filled, below: list[Filled]) -> Looks:
    below = [other for other in below if other != row or len(row) == 1]  # Appended files repeat their header.
    columns = {at: [other.get(at, "") for other in below] for at in row}
    signs = [_sign(row[at], columns[at], alone=len(row) == 1) for at in row]
    texts = list(row.values())
    names = [text for text, sign in zip(texts, signs, strict=True) if sign == "name"]
    if signs[0] in ("value", "recurs") or "record" in signs:
        # Headings may be numbers too, as in "1, 2, 3, Comment".
        counts_up = texts[0].isdecimal() and len(texts[0]) < 5 and texts[1:2] == [str(int(texts[0]) + 1)]
        odd = any(kind_of(row[at]) not in (WORDS, "missing", column_kind(columns[at])) for at in row if below)
        labelled = signs[0] == "recurs" and ("label" in signs or is_question(texts[0]))
        return Looks.UNCLEAR if counts_up or odd or labelled or any(map(is_usual_name, texts)) else Looks.ANSWER
    # A header's cells start in one letter case, and "Ana, ideas" does not.
    cased_alike = len({text[0].islower() for text in texts if text[0].isalpha()}) < 2
    named = len(names) > 1 or (cased_alike and (signs[0] == "name" or any(map(names_answers, names))))
    if named or signs[0] == "stamp":
        return Looks.HEADER
    if "value" in signs or "recurs" in signs:
        return Looks.UNCLEAR
    if "none" not in signs or (cased_alike and signs[0] == "label"):
        return Looks.HEADER
    typed = any(column_kind(columns[at]) != WORDS for at in row if row[at] in names)
    return Looks.LIKELY_HEADER if typed or "stamp" in signs or (cased_alike and "label" in signs) else Looks.UNCLEAR


def _sign(text: str, column: list[str], alone: bool) -> _Sign:
    cells = list(filter(None, column))
    own, kind = kind_of(text), column_kind(cells)
    if own in ("date", "address") and kind in (own, WORDS):
        return "record"
    if own == kind != WORDS or (own == "number" and not column):
        return "value"
    if folded(text) in map(folded, cells) and set(column) != {text, ""}:  # A ticked box repeats its header.
        return "recurs"
    if is_usual_name(text):
        return "name"
    if own == WORDS != kind and (kind == "date" or is_question(text) or len(text.split()) <= MAX_LABEL_WORDS):
        return "stamp" if kind == "date" else "label"
    if is_question(text) and 5 * sum(map(is_question, cells)) <= len(cells):
        return "hint"
    only_capital = text[0].isupper() and all(cell[0].islower() for cell in cells)
    stands_out = len(cells) > 2 and (only_capital or all(cells.count(cell) > 1 for cell in cells))
    return "hint" if not alone and (own == "year" or stands_out) else "none"
