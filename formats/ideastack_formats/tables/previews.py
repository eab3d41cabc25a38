"""A table's first rows, and how they were read."""

from typing import Self

from pydantic import Field

from ideastack_formats.shape import Output
from ideastack_formats.tables.cells import top_rows
from ideastack_formats.tables.kinds import is_text
from ideastack_formats.tables.names import names_respondents
from ideastack_formats.tables.table import Table

ROWS = 12
ANSWERS = 5
CELL_CHARACTERS = 200
MAX_COLUMNS = 500
MAX_CELLS = 20_000
MAX_QUESTIONS = 1000


class Preview(Output):
    """The first rows and how they were read, for the user to check. Rows, columns and the rest count from 1."""

    rows: list[list[str]] = Field(description="From row 1 on, empty ones included; long cells are cut")
    header_rows: int | None = Field(description="How many rows lie above the first answer; null while unclear")
    header: list[int] = Field(description="The rows that name the columns")
    column: int | None = Field(description="The answers' column")
    column_order: list[int] = Field(description="The columns that are not empty, those of text first")
    sheets: list[str] = Field(description="A workbook's sheets with data")
    sheet: int | None = Field(description="Null while unclear; the rows are then the first sheet's")
    questions: list[str] = Field(description="Those of a table with a row for each question")
    question: int | None
    is_list: bool = Field(description="Plain lines or a JSON list of texts, where there is nothing to choose")

    @classmethod
    def of(cls, table: Table) -> Self:
        width = min(table.width, max(MAX_COLUMNS, _from_one(table.column) or 0))
        # While the header is unclear, any of the first filled rows may be it.
        needed = top_rows(table.rows)[0][:ROWS] if table.start is None else table.header + table.item_rows[:ANSWERS]
        height = min(len(table.rows), max(ROWS, min(max(needed, default=0) + 1, MAX_CELLS // width)))
        cells = {at: samples for at in range(width) if (samples := table.samples(at))}
        aside = {at for at in cells if any(map(names_respondents, table.labels[at]))}
        return cls(
            rows=[[table.text(row, at)[:CELL_CHARACTERS] for at in range(width)] for row in range(height)],
            header_rows=table.start,
            header=[row + 1 for row in table.header],
            column=_from_one(table.column),
            column_order=[at + 1 for at in sorted(cells, key=lambda at: (not is_text(cells[at]), at in aside))],
            sheets=table.sheets,
            sheet=_from_one(table.sheet),
            questions=[question[:CELL_CHARACTERS] for question in list(table.questions)[:MAX_QUESTIONS]],
            question=_from_one(table.question),
            is_list=table.is_list,
        )


def _from_one(position: int | None) -> int | None:
    return None if position is None else position + 1
