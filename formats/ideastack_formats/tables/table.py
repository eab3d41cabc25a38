"""A file's rows, and which of their cells are the answers."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ideastack_formats.items import MAX_BYTES, MAX_CHARACTERS, MAX_ITEMS, Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import Row, is_blank, quoted, refusal, text_of, too_many_rows
from ideastack_formats.tables.choices import ask

SAMPLED_CELLS = 200


@dataclass
class Table:
    """Every row of a file, the title and the header included."""

    rows: list[Row]
    header: list[int] = field(default_factory=list)  # The rows that name the columns.
    start: int | None = None  # The first row below them; None until that is known.
    column: int | None = None  # The answers', from 0; None if it is not obvious.
    separator: str = ","
    sheets: list[str] = field(default_factory=list)  # A workbook's sheets with data.
    sheet: int | None = None  # Which of them this is; None if it was not obvious.
    questions: dict[str, list[int]] = field(default_factory=dict)  # In long format, each question's rows.
    question: int | None = None
    prompt: str | None = None
    ids: list[str] | None = None
    keeps_blanks: bool = False  # A null in a JSON list is an item; an empty line is not.
    is_list: bool = False  # Plain lines or a JSON list of texts, which has no header unless the user says so.

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows))

    def text(self, row: int, column: int) -> str:
        cells = self.rows[row]
        return text_of(cells[column]) if column < len(cells) else ""

    @cached_property
    def labels(self) -> list[list[str]]:
        """For each column, what the header rows call it."""
        return [
            [text for row in self.header if (text := self.text(row, column)) and not text.startswith("{")]
            for column in range(self.width)
        ]

    @property
    def columns(self) -> list[str]:
        """Each column's name; blank if it has none."""
        return [" / ".join(dict.fromkeys(labels)) for labels in self.labels]

    @cached_property
    def body(self) -> list[int]:
        """The rows below the header, but for empty ones and repeats of the header."""
        below = range(self.start or 0, len(self.rows))
        if self.keeps_blanks:
            return list(below)
        header = [self.rows[at] for at in self.header if sum(cell != "" for cell in self.rows[at]) > 1]
        return [at for at in below if not is_blank(self.rows[at]) and self.rows[at] not in header]

    @property
    def item_rows(self) -> list[int]:
        """The rows that are items."""
        return self.body if self.question is None else list(self.questions.values())[self.question]

    def samples(self, column: int, count: int = SAMPLED_CELLS) -> list[str]:
        """The column's first filled cells."""
        return list(islice(filter(None, (self.text(row, column) for row in self.item_rows)), count))

    def ask_for_column(self, reason: str) -> IdeastackError:
        names = (
            quoted(name) if name else f"(such as {quoted(''.join(self.samples(at, 1)))})"
            for at, name in enumerate(self.columns)
        )
        return ask("column", reason, names, self.width)

    @property
    def chosen(self) -> int:
        """The answers' column; an error that lists the columns if there is none yet."""
        if self.column is None:
            raise self.ask_for_column("It is not clear which column holds the answers")
        return self.column

    @cached_property
    def texts(self) -> list[str]:
        """The answers, in order. An empty cell is a blank answer, so that its row keeps its place."""
        if len(self.item_rows) > MAX_ITEMS:
            raise too_many_rows()
        column = self.chosen
        texts = [self.text(row, column) for row in self.item_rows]
        for row, text in zip(self.item_rows, texts, strict=True):
            if len(text) > MAX_CHARACTERS:
                where = f"Item {row - (self.start or 0) + 1}" if self.keeps_blanks else f"Row {row + 1}"
                raise refusal(f"{where} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
        if not any(texts):
            raise self.ask_for_column(f"Column {self.chosen + 1} is empty")
        if sum(len(text.encode()) for text in texts) > MAX_BYTES:
            raise refusal(f"The answers come to more than {MAX_BYTES // 2**20} MB, which is the limit")
        return texts

    @property
    def items(self) -> list[str] | list[Item]:
        """The answers as a job takes them."""
        if self.ids is None:
            return self.texts
        return [Item(id=id, text=text) for id, text in zip(self.ids, self.texts, strict=True)]

    @property
    def summary(self) -> str:
        """What was read, so that a wrong guess shows."""
        blank, name = self.texts.count(""), self.columns[self.chosen]
        words = f"{len(self.texts):,} answer{'s' * (len(self.texts) != 1)}" + (f" ({blank:,} blank)" if blank else "")
        if name or self.width > 1:
            words += f" from column {self.chosen + 1}" + (f", {quoted(name)}" if name else "")
        if self.question is not None:
            words += f", to the question {quoted(list(self.questions)[self.question])}"
        if len(self.sheets) > 1:
            words += f", in the sheet {quoted(self.sheets[self.sheet or 0])}"
        if not self.keeps_blanks and (self.start or self.width > 1):
            words += f", from row {self.item_rows[0] + 1} on"
        return words
