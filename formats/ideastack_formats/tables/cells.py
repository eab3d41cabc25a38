"""Cells, rows, and the limits on them."""

import unicodedata
from collections.abc import Iterable
from datetime import date, time, timedelta
from itertools import islice

from ideastack_formats.items import MAX_ITEMS
from ideastack_formats.problems import IdeastackError

Cell = str | int | float | bool | date | time | timedelta
Row = list[Cell]
Filled = dict[int, str]  # A row's texts by column, without the blank ones.

MAX_CELLS = 20 * MAX_ITEMS
MAX_COLUMNS = 16_000  # With the four that we add, Excel still holds them.
MAX_ROWS = 5 * MAX_ITEMS  # Empty ones included.
TOP_ROWS = 50  # The title and the header lie within so many filled rows.


class Share(float):
    """A fraction, shown as a percentage."""


def text_of(cell: Cell) -> str:
    """A cell as its spreadsheet shows it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def is_blank(row: Row) -> bool:
    return not any(map(text_of, row))


def top_rows(rows: list[Row]) -> tuple[list[int], list[Filled]]:
    """The first filled rows: their positions, and their texts."""
    numbers = list(islice((at for at, row in enumerate(rows) if not is_blank(row)), TOP_ROWS))
    return numbers, [{at: text for at, cell in enumerate(rows[row]) if (text := text_of(cell))} for row in numbers]


def folded(text: str) -> str:
    """A name, whatever its letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, with no control characters."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def refusal(detail: str) -> IdeastackError:
    return IdeastackError(detail, field="file")


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise refusal(
            f"The table spans {rows:,} rows and {columns:,} columns, or more. The limit is {MAX_CELLS:,} cells in "
            f"{MAX_COLUMNS:,} columns: delete far-away cells and the columns that you do not need"
        )


def too_many_rows() -> IdeastackError:
    return refusal(f"There are more than {MAX_ITEMS:,} rows, which is the limit")


def bounded(rows: Iterable[Row]) -> list[Row]:
    """The rows up to the last filled one. Reading stops at the first row past a limit."""
    kept: list[Row] = []
    filled = width = end = 0
    for row in rows:
        kept.append(row)
        width = max(width, len(row))
        check_size(len(kept), width)
        if not is_blank(row):
            filled, end = filled + 1, len(kept)
            if filled > MAX_ITEMS + TOP_ROWS:
                raise too_many_rows()
    return kept[:end]
