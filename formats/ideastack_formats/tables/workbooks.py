"""xlsx."""

import re
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import MAX_CELLS, TOP_ROWS, Row, bounded, folded, refusal, text_of
from ideastack_formats.tables.choices import matching
from ideastack_formats.tables.table import Table
from ideastack_formats.tables.unpacking import measured

MAX_SHEETS = 100
_NOTES = re.compile(r"read ?me|notes?|about|info(rmation)?|instructions?|cover|meta ?data|legend")
_DAMAGE = (CalamineError, ExpatError, zipfile.BadZipFile, zlib.error, ValueError, LookupError, OSError, EOFError)


def read_workbook(data: bytes, sheet: str | None, column_name: str | None) -> Table:
    """The sheet that was asked for, or the only one that can be meant; otherwise the first, with `sheet` unset."""
    try:
        sheets = _filled_sheets(data)
    except IdeastackError:
        raise
    except (*_DAMAGE, RuntimeError, OverflowError):  # zipfile raises RuntimeError for a password.
        raise refusal("The workbook is damaged or protected. Open it and save it again as xlsx or CSV") from None
    if not sheets:
        return Table([])
    names = list(sheets)
    found = matching(sheet, [[name] for name in names]) if sheet else [*map(names.index, _meant(sheets, column_name))]
    chosen = found[0] if len(found) == 1 else None
    return Table(sheets[names[chosen or 0]], sheets=names, sheet=chosen)


def _filled_sheets(data: bytes) -> dict[str, list[Row]]:
    sheets, cells = {}, 0
    with CalamineWorkbook.from_filelike(measured(data)) as workbook:
        if len(workbook.sheets_metadata) > MAX_SHEETS:
            raise refusal(f"The workbook has more than {MAX_SHEETS} sheets. Copy the answers to a new one")
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                cells += sheet.height * sheet.width
                if cells > MAX_CELLS:
                    raise refusal(f"The sheets have more than {MAX_CELLS:,} cells, which is the limit")
                # From A1 on, so that rows and columns have the numbers that Excel shows.
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                sheets[about.name] = bounded(
                    [cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows
                )
    return {name: rows for name, rows in sheets.items() if rows}


def _meant(sheets: dict[str, list[Row]], column_name: str | None) -> list[str]:
    """The sheets with the column that was asked for, leaving aside notes on a longer sheet."""

    def has_column(rows: list[Row]) -> bool:
        return any(folded(text_of(cell)) == folded(column_name or "") for row in rows[:TOP_ROWS] for cell in row)

    names = [name for name, rows in sheets.items() if column_name and has_column(rows)] or list(sheets)
    if names == ["Answers", "Summary"]:  # An export.
        return names[:1]
    longest = max(len(sheets[name]) for name in names)
    return [name for name in names if len(sheets[name]) == longest or not _NOTES.fullmatch(folded(name))]
