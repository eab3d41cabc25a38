"""From a file's bytes to a table."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import Field

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input
from ideastack_formats.tables.cells import MAX_ROWS, is_blank, quoted, refusal
from ideastack_formats.tables.columns import as_number, find_column, obvious_column
from ideastack_formats.tables.delimited import find_separator, is_plainly_a_table, read_delimited, read_lines
from ideastack_formats.tables.headers import find_header
from ideastack_formats.tables.records import parse_json, read_records
from ideastack_formats.tables.table import Table

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_NOT_FOR_FILES = ("punycode", "idna", "utf-7", "unicode-escape", "raw-unicode-escape", "undefined")


class Choices(Input):
    """What a file may leave unclear."""

    column: str | None = Field(None, max_length=1000, description="The answers' column, by name or by number from 1")
    encoding: str | None = Field(None, max_length=100, description="A text file's encoding; UTF-8 by default")
    sheet: str | None = Field(None, max_length=100, description="A workbook's sheet, by name or by number from 1")
    header_rows: Annotated[int, Field(ge=0, le=MAX_ROWS)] | None = Field(
        None, description="How many rows lie above the first answer"
    )

    @property
    def column_name(self) -> str | None:
        return self.column if self.column and as_number(self.column) is None else None


def read_table(data: bytes, name: str = "", choices: Choices | None = None) -> Table:
    """Read lines, CSV, TSV, xlsx, JSON or JSON Lines. `name` is the file's, of which only the suffix counts.

    The table's `texts` and `items` raise an error that lists the columns if none was given and none is obvious.
    """
    choices = choices or Choices()
    if len(data) > MAX_BYTES:
        raise IdeastackError(f"It is larger than {MAX_BYTES // 2**20} MB, the limit", field="file", status=413)
    table, may_have_header = _parse(data, PurePath(name).suffix.lower(), choices)
    if all(map(is_blank, table.rows[table.start :])):
        raise refusal("It is empty")
    if may_have_header or (choices.header_rows and not table.header):
        table.header, table.start = find_header(table.rows, choices.column_name, choices.header_rows)
        _check_widths(table)
    if not table.item_rows:
        raise refusal("There are no answers below the header")
    table.column = find_column(table, choices.column) if choices.column else obvious_column(table)
    return table


def read_path(path: str | Path, choices: Choices | None = None) -> Table:
    """Read the file that a command was given, `-` being standard input, and make sure of its answers."""
    with naming_flags():
        try:
            with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise refusal(f"Cannot read {str(path)!r}: {error.strerror}") from None
        table = read_table(data, str(path), choices)
        _ = table.texts
        return table


@contextmanager
def naming_flags() -> Iterator[None]:
    """Make errors name a command's flag, such as --column, in place of the form's field."""
    try:
        yield
    except IdeastackError as error:
        if error.field is None or error.field not in Choices.model_fields:
            raise
        detail = str(error).removeprefix(f"{error.field}: ")
        raise IdeastackError(detail, field="--" + error.field.replace("_", "-")) from None


def _parse(data: bytes, suffix: str, choices: Choices) -> tuple[Table, bool]:
    """The rows, and whether a header has yet to be looked for."""
    if data.startswith(b"PK\x03\x04"):
        from ideastack_formats.tables.workbooks import read_workbook

        return read_workbook(data, choices.sheet, choices.column_name), True
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")) or (data and suffix == ".xlsx"):
        raise refusal("This is no text file and no xlsx workbook, or it has a password. Save it as xlsx or CSV")
    text = _decode(data, choices.encoding)
    if text.startswith("```"):  # Copied from a chat, with its fence.
        text = text.partition("\n")[2].rstrip().removesuffix("```")
    if not text or text.isspace():
        return Table([]), False
    if table := _as_json(text, suffix):
        return table, not table.keeps_blanks
    if declared := re.match(r'"?sep=([^\n" ])"?\n', text):  # Excel's way to name the separator.
        return read_delimited(text[declared.end() :], declared[1]), True
    separator = find_separator(text)
    if suffix in _DELIMITED or (separator and (choices.column or is_plainly_a_table(text, separator, suffix))):
        return read_delimited(text, separator), True
    return read_lines(text), choices.column_name is not None


def _decode(data: bytes, encoding: str | None) -> str:
    advice = "Name its encoding, such as cp1252 or utf-16, or save it as UTF-8"
    try:
        if encoding and codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        named = quoted(encoding) if encoding else "UTF-8"
        raise IdeastackError(f"The file is not {named} text. {advice}", field="encoding") from None
    except (LookupError, ValueError):
        raise IdeastackError(f"There is no encoding called {quoted(encoding or '')}", field="encoding") from None
    if 4 * text.count("\0") > len(text):
        raise IdeastackError(f"The file is full of zero bytes, as UTF-16 is. {advice}", field="encoding")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _as_json(text: str, suffix: str) -> Table | None:
    if suffix not in _JSON and (suffix in _DELIMITED or not re.match(r'\s*(\{\s*"|\[\s*["{\[])', text)):
        return None
    try:
        document = parse_json(text)
    except IdeastackError:
        raise
    except ValueError as error:
        if suffix == ".txt":
            return None
        hint = "; JSON has no comments" if text.lstrip().startswith(("//", "#", "/*")) else ""
        raise refusal(f"This is not valid JSON: {error}{hint}") from None
    lone_record = suffix in _JSON[1:] and isinstance(document, dict) and "items" not in document
    return read_records([document] if lone_record else document)


def _check_widths(table: Table) -> None:
    """A row longer than the header has had an answer cut in two."""
    if table.header:
        width = max(len(table.rows[row]) for row in table.header)
        for at in range(table.start, len(table.rows)):
            if len(row := table.rows[at]) > width and not is_blank(row[width:]):
                raise refusal(
                    f"Row {at + 1} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around a cell that holds {table.separator!r}"
                )
