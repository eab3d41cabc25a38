"""A file's rows, and which of their cells are the answers."""

from dataclasses import dataclass, field
from functools import cached_property

from ideastack_formats.items import MAX_BYTES, MAX_CHARACTERS, MAX_ITEMS, Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import Row, is_blank, quoted, refusal, text_of, too_many_rows

LISTED_COLUMNS = 40


@dataclass
class Table:
    """Every row of a file, the title and the header included."""

    rows: list[Row]
    header: list[int] = field(default_factory=list)  # The rows that name the columns.
    start: int = 0  # The first row below them.
    column: int | None = None  # The answers', from 0; None if it is not obvious.
    separator: str = ","
    sheet: str | None = None  # Given when the workbook has others.
    prompt: str | None = None
    ids: list[str] | None = None
    keeps_blanks: bool = False  # A null in a JSON list is an item; an empty line is not.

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
    def item_rows(self) -> list[int]:
        """The rows that are items: all below the header, but for empty ones and repeats of the header."""
        below = range(self.start, len(self.rows))
        if self.keeps_blanks:
            return list(below)
        header = [self.rows[at] for at in self.header if sum(cell != "" for cell in self.rows[at]) > 1]
        return [at for at in below if not is_blank(self.rows[at]) and self.rows[at] not in header]

    def sample(self, column: int) -> str:
        """The column's first filled cell."""
        return next(filter(None, (self.text(row, column) for row in self.item_rows)), "")

    def ask_for_column(self, reason: str) -> IdeastackError:
        listed = [
            f"{at + 1} {quoted(name)}" if name else f"{at + 1} (such as {quoted(self.sample(at))})"
            for at, name in enumerate(self.columns[:LISTED_COLUMNS])
        ]
        more = f", and {self.width - len(listed)} more" if self.width > len(listed) else ""
        return IdeastackError(f"{reason}. Choose by name or number: {', '.join(listed)}{more}", field="column")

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
        texts = [self.text(row, self.chosen) for row in self.item_rows]
        for row, text in zip(self.item_rows, texts, strict=True):
            if len(text) > MAX_CHARACTERS:
                where = f"Item {row - self.start + 1}" if self.keeps_blanks else f"Row {row + 1}"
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
        if self.sheet:
            words += f", in the sheet {quoted(self.sheet)}"
        if not self.keeps_blanks and (self.start or self.width > 1):
            words += f", from row {self.item_rows[0] + 1} on"
        return words
