"""The shapes of an upload and an export."""

from typing import Self

from pydantic import Field

from ideastack_formats.items import Item
from ideastack_formats.shape import Output
from ideastack_formats.tables.reading import Choices
from ideastack_formats.tables.table import Table
from ideastack_formats.tables.writing import Format

SAMPLE_CHARACTERS = 200


class Export(Choices):
    """The other fields say how to read the original file, if it is sent."""

    format: Format = "csv"


class TableContents(Output):
    """What a file holds. If no column was given and none is obvious, send it again with `column`."""

    columns: list[str] = Field(description="Their names; blank for one that has none")
    samples: list[str] = Field(description="The start of each column's first filled cell")
    column: int | None = Field(description="The answers' column, from 1")
    items: list[str] | list[Item] | None = Field(description="The answers, as a job takes them")
    prompt: str | None = Field(description="If a JSON file has one")
    summary: str | None = Field(description="Which cells were read, in words")

    @classmethod
    def of(cls, table: Table) -> Self:
        chosen = table.column is not None
        return cls(
            columns=table.columns,
            samples=[table.sample(column)[:SAMPLE_CHARACTERS] for column in range(table.width)],
            column=table.chosen + 1 if chosen else None,
            items=table.items if chosen else None,
            prompt=table.prompt,
            summary=table.summary if chosen else None,
        )
