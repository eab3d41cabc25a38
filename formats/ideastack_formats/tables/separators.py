"""Whether a text has columns, and what splits them."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.headers import find_header
from ideastack_formats.tables.kinds import kind_of
from ideastack_formats.tables.names import is_usual_name

SEPARATORS = "\t;|,"  # In a tie the earlier wins: commas are the likeliest to be part of the text.
SAMPLED_CHARACTERS = 2**18
SAMPLED_ROWS = 200


def find_separator(text: str) -> str | None:
    """The separator that splits the most rows, and splits them most evenly; None for a single column."""
    scores = {}
    for separator in SEPARATORS:
        rows = _sample(text, separator)
        split = [row for row in rows if len(row) > 1]
        widths = Counter(map(len, split))
        names = [is_usual_name(cell) for row in split[:1] for cell in row]
        even = len(split) == len(rows) and len(widths) == 1
        most = 2 * len(split) > len(rows) and (separator == "\t" or even or any(names) or not _is_prose(split))
        if split and (most or all(names)):
            scores[separator] = len(split) / len(rows), max(widths.values()) / len(rows)
    return max(scores, key=scores.__getitem__, default=None)


def is_plainly_a_table(text: str, separator: str, expected: bool) -> bool:
    """Whether a text that may well be lines has columns all the same. If a table is `expected`, it needs no header."""
    rows = _sample(text, separator)
    split = [row for row in rows if len(row) > 1 and kind_of(separator.join(row)) != "number"]
    if len(split) < 2 or 2 * len(split) <= len(rows):
        return False
    if separator == "\t":
        return sum(sum(bool(cell.strip()) for cell in row) > 1 for row in split) > 1  # Not a list that is indented.
    if _is_prose(split[:1]) and separator != "|":
        return sum(map(is_usual_name, split[0])) > 1
    with suppress(IdeastackError):
        if rows[-len(split) :] == split and find_header([[*row] for row in rows]):
            return True
    even = len(split) == len(rows) > 2 and len(set(map(len, rows))) == 1 and not any(_is_prose([row]) for row in rows)
    return even and (expected or len(rows[0]) > 2)


def _sample(text: str, separator: str) -> list[list[str]]:
    """The first filled rows. Where a stray quote would swallow them, quotes are taken for text."""
    for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_NONE:
        reader = csv.reader(io.StringIO(text[:SAMPLED_CHARACTERS]), delimiter=separator, quoting=quoting)
        rows = list(islice((row for row in reader if any(map(str.strip, row))), SAMPLED_ROWS))
        if len(rows) > 1:
            break
    return rows


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether a space follows every separator."""
    return all(cell.startswith(" ") for row in rows for cell in row[1:])
