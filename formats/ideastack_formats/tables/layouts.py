"""The headers of known exports."""

import re

from ideastack_formats.tables.cells import Filled, folded
from ideastack_formats.tables.kinds import WORDS, column_kind, kind_of

MAX_HEADER_ROWS = 3


def known_depth(rows: list[Filled]) -> int:
    """How many of these rows are a known export's header; 0 if they start none."""
    if len(rows) < 2:
        return 0
    names, second, left = rows[0], rows[1], min(map(min, rows))
    first = names.get(left, "")
    for at, row in enumerate(rows[:MAX_HEADER_ROWS]):  # Qualtrics.
        if first and len(names) >= len(row) and any(re.match(r"""\{["']ImportId""", text) for text in row.values()):
            return at + 1
    if first == "StartDate" and second.keys() == names.keys() and {*map(kind_of, second.values())} == {WORDS}:
        return 2  # Qualtrics, without its third row.
    if all(re.fullmatch(r":?-{2,}:?", text) for text in second.values()) and len(second) >= len(names):  # Markdown.
        return 2
    if first and left not in second:  # SurveyMonkey, whose second row is empty under the ids and dates.
        kinds = [column_kind([row.get(left + at, "") for row in rows[2:]]) for at in range(3)]
        english = folded(first) == "respondent id" or "Open-Ended Response" in second.values()
        return 2 if english or (min(second) > left + 2 and kinds == ["number", "number", "date"]) else 0
    index = [row.get(left, "") for row in rows[1:]]  # pandas counts from 0 and R from 1, under no name.
    return int(not first and all(map(str.isdecimal, index)) and ("0" in index or index[0] == "1"))
