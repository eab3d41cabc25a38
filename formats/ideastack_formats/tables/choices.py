"""What the user can say about a file, and how they are asked."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from pydantic import Field

from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input
from ideastack_formats.tables.cells import MAX_ROWS, folded

LISTED = 40


class Choices(Input):
    """What a file may leave unclear."""

    column: str | None = Field(None, max_length=1000, description="The answers' column, by name or by number from 1")
    encoding: str | None = Field(None, max_length=100, description="A text file's encoding; UTF-8 by default")
    sheet: str | None = Field(None, max_length=100, description="A workbook's sheet, by name or by number from 1")
    header_rows: Annotated[int, Field(ge=0, le=MAX_ROWS)] | None = Field(
        None, description="How many rows lie above the first answer"
    )
    question: str | None = Field(
        None,
        max_length=1000,
        description="In a table with a row for each question: its text, its number from 1, or 0 for all rows",
    )

    @property
    def column_name(self) -> str | None:
        return self.column if self.column and _as_number(self.column) is None else None


def matching(wanted: str, names: list[list[str]]) -> list[int]:
    """The positions with this number from 1, or else with this name. Numbers come first, so each is within reach."""
    number = _as_number(wanted)
    if number is not None and 1 <= number <= len(names):
        return [number - 1]
    exact = [at for at, each in enumerate(names) if wanted in each]
    return exact or [at for at, each in enumerate(names) if folded(wanted) in map(folded, each)]


def ask(field: str, reason: str, names: Iterable[str], count: int) -> IdeastackError:
    listed = ", ".join(f"{number} {name}" for number, name in enumerate(islice(names, LISTED), 1))
    more = f", and {count - LISTED:,} more" if count > LISTED else ""
    return IdeastackError(f"{reason}. Choose the {field}: {listed}{more}", field=field)


def _as_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else None
