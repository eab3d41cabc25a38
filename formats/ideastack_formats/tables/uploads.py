"""The shapes of an upload and an export."""

from pydantic import Field

from ideastack_formats.items import Item
from ideastack_formats.options import Seed
from ideastack_formats.problems import IdeastackError, Problem
from ideastack_formats.shape import Output
from ideastack_formats.tables.choices import Choices
from ideastack_formats.tables.previews import CELL_CHARACTERS, Preview
from ideastack_formats.tables.reading import find_answers, read_rows
from ideastack_formats.tables.writing import Format


class Export(Choices):
    """The other fields say how to read the original file, if it is sent."""

    format: Format = "csv"
    by: str | None = Field(
        None, max_length=1000, description="A column of the file, by name or number, whose values divide the summary"
    )


class SeedGroups(Output):
    """A file's codes, as a job's option takes them."""

    seed_groups: list[Seed]


class TableContents(Output):
    """What a file holds. If no column was given and none is obvious, send it again with `column`."""

    columns: list[str] = Field(description="Their names; blank for one that has none")
    samples: list[str] = Field(description="The start of each column's first filled cell")
    column: int | None = Field(description="The answers' column, from 1")
    items: list[str] | list[Item] | None = Field(description="The answers, as a job takes them")
    prompt: str | None = Field(description="A JSON file's own, or the chosen question")
    summary: str | None = Field(description="Which cells were read, in words")
    preview: Preview


class _TableProblem(Problem):
    preview: Preview


class _TableError(IdeastackError):
    """A refusal of a file whose rows could be read, so that the user can be shown them."""

    def __init__(self, error: IdeastackError, preview: Preview) -> None:
        super().__init__(str(error).removeprefix(f"{error.field}: "), field=error.field, status=error.status)
        self._error, self.preview = error, preview

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._error, self.preview)

    @property
    def problem(self) -> Problem:
        return _TableProblem(**super().problem.model_dump(), preview=self.preview)


def read_upload(data: bytes, name: str, choices: Choices) -> TableContents:
    table = read_rows(data, name, choices)
    try:
        find_answers(table, choices)
        items = None if table.column is None else table.items
    except IdeastackError as error:
        raise _TableError(error, Preview.of(table)) from None
    return TableContents(
        columns=table.columns,
        samples=["".join(table.samples(column, 1))[:CELL_CHARACTERS] for column in range(table.width)],
        column=table.chosen + 1 if items else None,
        items=items,
        prompt=table.prompt,
        summary=table.summary if items else None,
        preview=Preview.of(table),
    )
