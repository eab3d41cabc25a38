"""Lines, CSV and TSV."""

import csv
import re
from collections.abc import Iterator

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import MAX_COLUMNS, Row, bounded, check_size
from ideastack_formats.tables.table import Table

_NO_SEPARATOR = "\udfff"  # Half a surrogate pair is in no decoded text.

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # A long cell beside the answers is no fault.


class _StrayQuote(IdeastackError):
    """A cell opens with a quote and does not close with one."""


def lines(text: str) -> Iterator[str]:
    """As they come, and unlike `splitlines` only at line feeds."""
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def read_lines(text: str) -> Table:
    return Table(bounded([line.removesuffix("\n")] for line in lines(text)), is_list=True)


def read_delimited(text: str, separator: str | None, first_line: int = 1) -> Table:
    """With no separator the table has one column, whose cells may still be quoted."""
    try:
        rows = bounded(_rows(text, separator or _NO_SEPARATOR, first_line))
    except _StrayQuote:
        # Plain TSV has no quoting, and shows it by as many tabs in every line.
        if separator != "\t" or len({line.count("\t") for line in lines(text) if line != "\n"}) > 1:
            raise
        rows = bounded([*line.removesuffix("\n").split("\t")] for line in _narrow(text, "\t"))
    return Table(rows, separator=separator or ",")


def has_broken_cell(text: str) -> bool:
    """Whether a cell is quoted because it holds a line break, as in a column that was copied from a spreadsheet."""
    if not text.startswith('"') and '\n"' not in text:
        return False
    try:
        return any("\n" in str(cell) for row in bounded(_rows(text, _NO_SEPARATOR, 1)) for cell in row)
    except _StrayQuote:
        return False


def _rows(text: str, separator: str, first_line: int) -> Iterator[Row]:
    # Strict, because a lenient reader lets one stray quote swallow the rows after it.
    reader = csv.reader(_narrow(text, separator), delimiter=separator, skipinitialspace=True, strict=True)
    start = first_line
    try:
        for row in reader:
            yield list(row)
            start = reader.line_num + first_line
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
