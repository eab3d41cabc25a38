"""A result as JSON, CSV or xlsx."""

import csv
import io
import re
from typing import Literal

from ideastack_formats.results import Result
from ideastack_formats.tables.cells import Cell, text_of
from ideastack_formats.tables.joining import Sheet, sheets_of
from ideastack_formats.tables.table import Table

Format = Literal["csv", "xlsx", "json"]
MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"\s*(?:[-+][\d.,]+(?:[eE][-+]?\d+)?%?|-)\s*")


def write_result(result: Result, format: Format, table: Table | None = None, separator: str | None = None) -> bytes:
    """Given the input's table, CSV and xlsx keep its rows and columns and add the group's."""
    if format == "json":
        return result.model_dump_json(indent=2).encode() + b"\n"
    sheets = sheets_of(result, table)
    if format == "xlsx":
        from ideastack_formats.tables.spreadsheets import write_xlsx

        return write_xlsx(sheets)
    # Whoever saved semicolons has an Excel that expects them.
    return _csv(sheets[0], separator or (";" if table and table.separator == ";" else ","))


def _csv(sheet: Sheet, separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in sheet.rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel takes UTF-8 for a local encoding.


def _inert(cell: Cell) -> str:
    """CSV has no types, so an apostrophe is all that keeps a spreadsheet from running a text."""
    if not isinstance(cell, str):
        return text_of(cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
