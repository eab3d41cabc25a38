"""Writes xlsx."""

import io
from datetime import date, datetime, time, timedelta
from typing import Any

from xlsxwriter import Workbook

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import Cell, Share, text_of
from ideastack_formats.tables.joining import Sheet
from ideastack_formats.tables.values import values_of

MAX_CELL_CHARACTERS = 32_767  # Excel's limit.
EXACT = 10**15  # Excel rounds larger whole numbers.
COLUMN_WIDTHS = (8, 60)
SAMPLED_ROWS = 200
_TIMES = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def write_xlsx(sheets: list[Sheet]) -> bytes:
    if any(isinstance(cell, str) and len(cell) > MAX_CELL_CHARACTERS for row in sheets[0].rows for cell in row):
        raise IdeastackError(
            f"A cell is longer than Excel's {MAX_CELL_CHARACTERS:,} characters; use csv", field="format"
        )
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        shares = [workbook.add_format({"num_format": "0.0%", "bold": is_bold}) for is_bold in (False, True)]
        times = {kind: workbook.add_format({"num_format": pattern}) for kind, pattern in _TIMES.items()}
        for sheet in sheets:
            page = workbook.add_worksheet(sheet.name)
            _lay_out(page, sheet)
            values = _values(sheet)
            for row, cells in enumerate(sheet.rows):
                style = bold if row in sheet.header or row in sheet.bold else None
                for column, cell in enumerate(cells):
                    if column == sheet.text_column and not isinstance(cell, str):
                        cell = text_of(cell)
                    elif column in values and row > sheet.header[-1] and isinstance(cell, str):
                        cell = values[column].get(cell.strip(), cell)
                    if type(cell) in times:
                        page.write_datetime(row, column, cell, times[type(cell)])
                    elif isinstance(cell, Share):
                        page.write_number(row, column, float(cell), shares[row in sheet.bold])
                    elif cell != "":
                        _write(page, row, column, cell, style)
    return file.getvalue()


def _lay_out(page: Any, sheet: Sheet) -> None:
    top = sheet.rows[sheet.header[0] :][:SAMPLED_ROWS]
    for column, cells in enumerate(zip(*top, strict=True)):
        widest = max(len(text_of(cell)) for cell in cells if not isinstance(cell, Share)) + 4
        page.set_column(column, column, min(max(widest, COLUMN_WIDTHS[0]), COLUMN_WIDTHS[1]))
    page.freeze_panes(sheet.header[-1] + 1, 0)
    page.autofilter(sheet.header[-1], 0, len(sheet.rows) - 1, len(top[0]) - 1)


def _values(sheet: Sheet) -> dict[int, dict[str, Cell]]:
    """For each column that came as text, the numbers or dates that its texts stand for."""
    body = sheet.rows[sheet.header[-1] + 1 :]
    return {
        at: values_of({cell.strip() for row in body if isinstance(cell := row[at], str)}, sheet.decimal_comma)
        for at in sheet.untyped
        if at != sheet.text_column
    }


def _write(page: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    if isinstance(cell, bool):
        page.write_boolean(row, column, cell, style)
    elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < EXACT):
        page.write_number(row, column, cell, style)
    elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the XML.
        page.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:])
    else:
        page.write_string(row, column, str(cell), style)
