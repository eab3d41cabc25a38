"""From a file's bytes to a table."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePath

import webencodings

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import is_blank, quoted, refusal
from ideastack_formats.tables.choices import Choices, ask
from ideastack_formats.tables.columns import find_column, obvious_column
from ideastack_formats.tables.delimited import has_broken_cell, read_delimited, read_lines
from ideastack_formats.tables.headers import find_header, header_within
from ideastack_formats.tables.questions import choose_question
from ideastack_formats.tables.records import parse_json, read_records
from ideastack_formats.tables.separators import find_separator, is_plainly_a_table
from ideastack_formats.tables.table import Table

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_NOT_FOR_FILES = ("punycode", "idna", "utf-7", "unicode-escape", "raw-unicode-escape")


def read_table(data: bytes, name: str = "", choices: Choices | None = None) -> Table:
    """Read lines, CSV, TSV, xlsx, JSON or JSON Lines. `name` is the file's, of which only the suffix counts.

    The table's `texts` and `items` raise an error that lists the columns if none was given and none is obvious.
    """
    choices = choices or Choices()
    table = read_rows(data, name, choices)
    find_answers(table, choices)
    return table


def read_rows(data: bytes, name: str, choices: Choices) -> Table:
    """The first step, after which there are rows to show whatever else is unclear."""
    if len(data) > MAX_BYTES:
        raise IdeastackError(f"It is larger than {MAX_BYTES // 2**20} MB, the limit", field="file", status=413)
    table = _parse(data, PurePath(name).suffix.lower(), choices)
    if all(map(is_blank, table.rows[table.start or 0 :])):
        raise refusal("It is empty")
    return table


def find_answers(table: Table, choices: Choices) -> None:
    """Settle the sheet, the header, the question and the column, in that order."""
    if table.sheets and table.sheet is None:
        reason = f"No sheet is called {quoted(choices.sheet)}" if choices.sheet else "The workbook has several sheets"
        raise ask("sheet", reason, map(quoted, table.sheets), len(table.sheets))
    if table.start is None:  # JSON's objects name their own columns.
        if choices.header_rows is not None:
            table.header, table.start = header_within(table.rows, choices.header_rows), choices.header_rows
        else:
            plain = table.is_list and not choices.column_name
            table.header = [] if plain else find_header(table.rows, choices.column_name)
            table.start = table.header[-1] + 1 if table.header else 0
        _check_widths(table)
    if not table.body:
        raise refusal("There are no answers below the header")
    table.column = find_column(table, choices.column) if choices.column else None
    asking = choose_question(table, choices.question)
    if table.column is None:
        table.column = obvious_column(table, besides=asking)


def read_path(path: str | Path, choices: Choices | None = None) -> Table:
    """Read the file that a command was given, `-` being standard input, and make sure of its answers."""
    with naming_flags():
        table = read_table(read_bytes(path), str(path), choices)
        _ = table.texts
        return table


def read_bytes(path: str | Path) -> bytes:
    """No more than shows that a file is too large."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(f"Cannot read {str(path)!r}: {error.strerror}") from None


@contextmanager
def naming_flags() -> Iterator[None]:
    """Make errors name a command's flag, such as --column, in place of the form's field."""
    try:
        yield
    except IdeastackError as error:
        if error.field is None or error.field not in (*Choices.model_fields, "by"):
            raise
        detail = str(error).removeprefix(f"{error.field}: ")
        raise IdeastackError(detail, field="--" + error.field.replace("_", "-")) from None


def _parse(data: bytes, suffix: str, choices: Choices) -> Table:
    if data.startswith(b"PK\x03\x04"):
        from ideastack_formats.tables.workbooks import read_workbook

        return read_workbook(data, choices.sheet, choices.column_name)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")) or (data and suffix == ".xlsx"):
        raise refusal("This is no text file and no xlsx workbook, or it has a password. Save it as xlsx or CSV")
    text = decode(data, choices.encoding or "UTF-8").replace("\r\n", "\n").replace("\r", "\n")
    fenced = text.startswith("```")  # Copied from a chat.
    if fenced:
        text = text.partition("\n")[2].rstrip().removesuffix("```")
    if not text or text.isspace():
        return Table([])
    if table := _as_json(text, suffix):
        return table
    if declared := re.match(r'"?sep=([^\n" ])"?\n', text):  # Excel's way to name the separator.
        return read_delimited(text[declared.end() :], declared[1], first_line=2 + fenced)
    separator = find_separator(text)
    # Lines have a first column too, so only asking for another says that this is a table.
    said = suffix in _DELIMITED or (separator and choices.column not in (None, "1"))
    if said or (separator and is_plainly_a_table(text, separator, expected=suffix != ".txt" or bool(choices.column))):
        return read_delimited(text, separator, first_line=1 + fenced)
    return read_delimited(text, None) if has_broken_cell(text) else read_lines(text)


def decode(data: bytes, encoding: str) -> str:
    try:
        "".encode(encoding)  # Refuses the codecs that are not for text, such as zip.
        if (codec := codecs.lookup(encoding)).name in _NOT_FOR_FILES:
            raise LookupError
    except LookupError, ValueError:
        raise IdeastackError(f"There is no encoding called {quoted(encoding)}", field="encoding") from None
    try:
        text, _ = webencodings.decode(data, webencodings.Encoding(codec.name, codec), errors="strict")
    except UnicodeDecodeError as error:
        line = len(re.findall(r"\r\n?|\n", error.object[: error.start].decode(error.encoding, "replace"))) + 1
        fault = "is not UTF-8 text" if error.encoding == "utf-8" else "cannot be read in this encoding"
        raise IdeastackError(
            f"Line {line} {fault}. Choose the encoding that the file was saved in, "
            "such as Western (Windows), which is cp1252, or save it again as UTF-8",
            field="encoding",
        ) from None
    if 4 * text.count("\0") > len(text):
        raise IdeastackError(
            "The file is full of zero bytes. Choose the encoding UTF-16, or save it again as UTF-8", field="encoding"
        )
    return text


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
        for at in range(table.start or 0, len(table.rows)):
            if len(row := table.rows[at]) > width and not is_blank(row[width:]):
                raise refusal(
                    f"Row {at + 1} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around a cell that holds {table.separator!r}"
                )
