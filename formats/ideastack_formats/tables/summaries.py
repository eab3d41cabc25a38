"""A summary as rows, which xlsx and Markdown both show."""

from dataclasses import dataclass
from typing import Self

from ideastack_formats.items import duplicate_key
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Result
from ideastack_formats.summary import summarise
from ideastack_formats.tables.cells import Cell, Row, Share, quoted
from ideastack_formats.tables.columns import find_column
from ideastack_formats.tables.joining import Sheet, ids_by_row
from ideastack_formats.tables.table import Table

MAX_SEGMENTS = 60  # Room for a country's states, or a year's weeks.
LABEL_CHARACTERS = 60


@dataclass(frozen=True)
class Segments:
    """A column that divides the respondents."""

    name: str
    by_row: dict[int, str]

    @classmethod
    def of(cls, table: Table, wanted: str) -> Self:
        """Values that differ only in letter case or spacing are one segment."""
        try:
            column = find_column(table, wanted)
        except IdeastackError as error:
            raise IdeastackError(str(error).removeprefix("column: "), field="by") from None
        name = table.columns[column] or f"Column {column + 1}"
        cells = {row: table.text(row, column) for row, text in zip(table.item_rows, table.texts, strict=True) if text}
        first: dict[str, str] = {}
        spellings = {cell: first.setdefault(duplicate_key(cell), cell) for cell in dict.fromkeys(cells.values())}
        if (count := len(first.keys() - {""})) > MAX_SEGMENTS:
            raise IdeastackError(
                f"{quoted(name)} has {count:,} different values, and each would be a column; the limit is "
                f"{MAX_SEGMENTS}. Choose a column of categories, or add one that puts these values into bands",
                field="by",
            )
        return cls(name, {row: spellings[cell] for row, cell in cells.items()})


def summary_sheet(result: Result, table: Table | None, by: str | None) -> Sheet:
    """A column that would say nothing is left out."""
    name, segments = "", None
    if table and by:
        column = Segments.of(table, by)
        name, segments = column.name, {id: column.by_row.get(row, "") for row, id in ids_by_row(result, table).items()}
    summary = summarise(result, segments)
    base, lines = summary.base, summary.lines
    columns: list[Row] = []
    if result.themes:
        columns.append(["Theme", *(line.theme for line in lines)])
    columns.append(["Group", *(line.group or "" for line in lines)])
    if base.answers != base.respondents:
        columns.append(["Answers", *(line.tally.answers for line in lines)])
    columns.append(["Respondents", *(line.tally.respondents for line in lines)])
    columns.append(_shares("Share", [line.tally.respondents for line in lines], base.respondents))
    for segment in summary.segments:
        counts = [line.tally.segments[segment] for line in lines]
        columns.append(_shares(f"{_cut(name)}: {_cut(segment)}", counts, base.segments[segment]))
    if any(line.votes is not None for line in lines):
        columns.append(["Votes", *(line.votes or 0 for line in lines)])
    columns.append(["Typical answer", *(line.quote for line in lines)])
    themes = frozenset(at for at, line in enumerate(lines, 1) if line.group is None)
    return Sheet("Summary", [list(row) for row in zip(*columns, strict=True)], [0], len(columns) - 1, bold=themes)


def _shares(name: str, counts: list[int], base: int) -> list[Cell]:
    return [f"{name} (n={base:,})", *(Share(count / base) if base else "" for count in counts)]


def _cut(label: str) -> str:
    return label if len(label) <= LABEL_CHARACTERS else label[: LABEL_CHARACTERS - 1] + "…"
