"""A result as JSON, CSV, xlsx or Markdown."""

import csv
import io
import re
from typing import Literal

from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Result
from ideastack_formats.tables.cells import Cell, text_of
from ideastack_formats.tables.joining import Sheet, sheets_of, with_jobs_column
from ideastack_formats.tables.markdown import write_markdown
from ideastack_formats.tables.summaries import summary_sheet
from ideastack_formats.tables.table import Table

Format = Literal["csv", "xlsx", "json", "markdown"]
MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "markdown": "text/markdown",
}

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"\s*(?:[-+][\d.,]+(?:[eE][-+]?\d+)?%?|-)\s*")


def check_by(format: str, has_table: bool, of_words: bool = False) -> None:
    """Refuse segments that could not be shown."""
    if format not in ("xlsx", "markdown"):
        raise IdeastackError("Segments are shown in the summary; choose the format xlsx or markdown", field="by")
    if not has_table:
        raise IdeastackError("It names a column, so send the file that the job was made from", field="by")
    if of_words:
        raise IdeastackError("The topics method counts words, not respondents; use another method", field="by")


def write_result(
    result: Result, format: Format, table: Table | None = None, separator: str | None = None, by: str | None = None
) -> bytes:
    """Given the input's table, CSV and xlsx keep its rows and columns and add the group's.

    `by` is one of its columns, whose values divide the summary's respondents.
    """
    if by:
        check_by(format, table is not None, result.is_of_words)
    if format == "json":
        return result.model_dump_json(indent=2).encode() + b"\n"
    table = table and with_jobs_column(result, table)
    if format == "markdown":
        return write_markdown(result, table, by)
    sheets = sheets_of(result, table)
    if format == "xlsx":
        from ideastack_formats.tables.spreadsheets import write_xlsx

        return write_xlsx(sheets if result.is_of_words else [*sheets, summary_sheet(result, table, by)])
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


def without_apostrophe(text: str) -> str:
    """A cell as it was before CSV made it inert."""
    return text[1:].strip() if text.startswith("'") and _inert(text[1:]) == text else text
