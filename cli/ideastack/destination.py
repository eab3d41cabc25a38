"""Where the command's result goes, and in which format."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

from ideastack.terminal import draw_table, without_controls
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Result
from ideastack_formats.tables import Format, Table, write_result

FORMATS = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".md": "markdown",
    ".svg": "svg",
}
PICTURES = {"ward": "dendrogram", "topics": "chart"}


@dataclass(frozen=True)
class Destination:
    """A file, or standard output if there is none."""

    path: Path | None
    format: str

    @classmethod
    def checked(
        cls, path: Path | None, format: str | None, source: str, codebook: str | None, method: str | None
    ) -> Self:
        """Refuse now what would fail after the work is done."""
        path = None if path == Path("-") else path
        format = format or (FORMATS.get(path.suffix.lower()) if path else "table")
        if format is None:
            raise IdeastackError(f"End its name in {', '.join(FORMATS)}, or give --format", field="--output")
        if format == "svg" and method not in PICTURES:
            raise IdeastackError(f"Only --method {' and '.join(PICTURES)} draw a picture", field="--format")
        if path is None:
            if format == "xlsx" and sys.stdout.isatty():
                raise IdeastackError("A terminal cannot show xlsx; name a file", field="--output")
        elif _is_source(path, source):
            raise IdeastackError("This is the input file; choose another name", field="--output")
        elif codebook and _is_source(path, codebook):
            raise IdeastackError("This is the codebook; choose another name", field="--output")
        elif not os.access(path if path.exists() else path.parent, os.W_OK):
            raise IdeastackError(f"The folder of {str(path)!r} is missing, or it is read-only", field="--output")
        return cls(path, format)

    def write(self, result: Result, table: Table, by: str | None = None) -> None:
        terminal = self.path is None and sys.stdout.isatty()
        if self.format == "table":
            text = draw_table(result, shutil.get_terminal_size().columns if terminal else None)
            data = text.encode((terminal and sys.stdout.encoding) or "utf-8", "backslashreplace")
        else:
            data = self._picture(result) if self.format == "svg" else self._file(result, table, by)
            if terminal:
                data = without_controls(data.decode("utf-8-sig").replace("\r\n", "\n")).encode()
        if self.path is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        try:
            self.path.write_bytes(data)
        except OSError as error:
            raise IdeastackError(f"Cannot write {str(self.path)!r}: {error.strerror}", field="--output") from None

    def _file(self, result: Result, table: Table, by: str | None) -> bytes:
        tabs = self.path is not None and self.path.suffix.lower() == ".tsv"
        return write_result(result, cast(Format, self.format), table, "\t" if tabs else None, by)

    @staticmethod
    def _picture(result: Result) -> bytes:
        for name in PICTURES.values():
            if result.details.get(name):
                return str(result.details[name]).encode()
        raise IdeastackError("There are too few or too many answers for a picture", field="--format")


def _is_source(path: Path, source: str) -> bool:
    """By any name: a link, or the file that standard input comes from."""
    try:
        read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        return path.is_file() and os.path.samestat(read, path.stat())
    except OSError:
        return False
