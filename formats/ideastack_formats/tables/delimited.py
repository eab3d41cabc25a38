"""Lines, CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import MAX_COLUMNS, Row, bounded, check_size, is_value
from ideastack_formats.tables.headings import is_heading, is_question
from ideastack_formats.tables.table import Table

SEPARATORS = "\t;,|"  # In a tie the earlier wins: commas are the likeliest to be part of the text.
SAMPLED_CHARACTERS = 2**18
SAMPLED_ROWS = 200
_NO_SEPARATOR = "\udfff"  # Half a surrogate pair is in no decoded text.

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # A long cell beside the answers is no fault.


class _StrayQuote(IdeastackError):
    """A cell opens with a quote and does not close with one."""


def lines(text: str) -> Iterator[str]:
    """As they come, and unlike `splitlines` only at line feeds."""
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def read_lines(text: str) -> Table:
    return Table(bounded([line.removesuffix("\n")] for line in lines(text)))


def read_delimited(text: str, separator: str | None) -> Table:
    """With no separator the table has one column, whose cells may still be quoted."""
    try:
        rows = bounded(_rows(text, separator or _NO_SEPARATOR))
    except _StrayQuote:
        # Plain TSV has no quoting, and shows it by as many tabs in every line.
        if separator != "\t" or len({line.count("\t") for line in lines(text) if line != "\n"}) > 1:
            raise
        rows = bounded([*line.removesuffix("\n").split("\t")] for line in _narrow(text, "\t"))
    return Table(rows, separator=separator or ",")


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Strict, because a lenient reader lets one stray quote swallow the rows after it.
    reader = csv.reader(_narrow(text, separator), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield list(row)
            start = reader.line_num + 1
    except csv.Error:
        raise _StrayQuote(
            f"A quoted cell that starts in line {start} is not closed properly. Put the whole cell in quotes and "
            'double those inside it (""), or save a plain list as .txt',
            field="file",
        ) from None


def _narrow(text: str, separator: str) -> Iterator[str]:
    """The lines, but none that would become millions of cells."""
    for line in lines(text):
        if len(line) > MAX_COLUMNS and (count := line.count(separator)) > 10 * MAX_COLUMNS:
            check_size(1, count)
        yield line


def _sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:SAMPLED_CHARACTERS]), delimiter=separator)
    return list(islice((row for row in reader if any(map(str.strip, row))), SAMPLED_ROWS))


def find_separator(text: str) -> str | None:
    """The separator that splits the most rows, and splits them most evenly; None for a single column."""
    best, best_score = None, (0.0, 0.0)
    for separator in SEPARATORS:
        rows = _sample(text, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths and _splits(rows):
            score = (widths.total() / len(rows), max(widths.values()) / len(rows))
            if score > best_score:
                best, best_score = separator, score
    return best


def _splits(rows: list[list[str]]) -> bool:
    """Whether these rows are a table, and not a single column with some punctuation."""
    first = next(at for at, row in enumerate(rows) if len(row) > 1)
    names, body = rows[first], rows[first:]
    if all(is_heading(name.strip()) for name in names):
        return True
    if 2 * sum(len(row) > 1 for row in body) <= len(body):
        return False
    if _is_prose(body):
        title = rows[0][0].strip()
        return len(set(map(len, body))) == 1 < len(body) and not (first and (is_heading(title) or is_question(title)))
    return not first or (len(body) > 1 and not all(any(map(is_value, row)) for row in body))


def is_plainly_a_table(text: str, separator: str, suffix: str) -> bool:
    """Whether a file that may well be a list of lines has columns all the same."""
    rows = _sample(text, separator)
    body = list(dropwhile(lambda row: len(row) == 1, rows))
    if len(body) < 2:
        return False
    if len(set(map(len, body))) > 1:
        return body[0] is rows[0] and all(map(is_heading, body[0])) and not _is_prose(body[:1])
    if separator == "\t":
        return any(sum(bool(cell.strip()) for cell in row) > 1 for row in body)  # Not a list that is only indented.
    if (
        suffix != ".txt"
        and len(body) > 2
        and not any(_is_prose([row]) or is_value(separator.join(row)) for row in body)
    ):
        return True
    return sum(is_heading(name) or is_question(name.strip()) for name in body[0]) > _is_prose(body)


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether a space follows every separator."""
    return all(cell.startswith(" ") for row in rows for cell in row[1:])
