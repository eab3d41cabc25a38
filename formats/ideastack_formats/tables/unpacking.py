"""Measures a workbook before it is loaded: a few kilobytes of xlsx can ask for gigabytes."""

import io
import zipfile
from functools import cache
from xml.parsers import expat

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import MAX_CELLS, check_size, refusal

MAX_UNPACKED = 8 * MAX_BYTES
MAX_TEXT = 2 * MAX_BYTES  # With a shared string counted at each use, as it is loaded.
MAX_PARTS = 2000
MAX_DEPTH = 100
CHUNK = 2**20


def measured(data: bytes) -> io.BytesIO:
    """The workbook packed again from the parts that were measured, so that the loader meets nothing else."""
    packed, meter = io.BytesIO(), _Meter()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        parts = {part.filename: part for part in source.infolist() if part.filename.endswith((".xml", ".rels"))}
        if not any(name.lower().endswith("workbook.xml") for name in parts):
            raise refusal(
                "This is a zip archive, not an xlsx workbook. Unpack it and choose the file inside; "
                "if it is another program's spreadsheet, save it as xlsx or CSV"
            )
        # zipfile stops at the size that a part declares, so a false one gains nothing.
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts.values()) > MAX_UNPACKED:
            raise _too_large()
        for name in sorted(parts, key=lambda name: "sharedstrings" not in name.lower()):
            parser = meter.parser()
            with source.open(parts[name]) as reading, target.open(name, "w") as writing:
                while chunk := reading.read(CHUNK):
                    parser.Parse(chunk)
                    writing.write(chunk)
    packed.seek(0)
    return packed


def _too_large() -> IdeastackError:
    return refusal("The workbook unpacks to more than can be read. Copy the answers to a new one, or save it as CSV")


@cache
def _column_number(letters: str) -> int:
    if len(letters) > len("XFD") or not (letters.isascii() and letters.isalpha()):
        raise ValueError("No such column")
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _Meter:
    """Follows the cells of each sheet in turn, and stops at the first past a limit."""

    def __init__(self) -> None:
        self.shared: list[int] = []
        self.text = self.earlier_cells = self.height = self.width = self.cells = 0

    def parser(self) -> expat.XMLParserType:
        self.earlier_cells += self.height * self.width
        self.height = self.width = self.row = self.column = self.depth = 0
        self.in_shared = self.refers = False
        self.reference = ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        return parser

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        """Runs for millions of elements, so each limit is checked only where its count grows."""
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_large()
        if tag == "c":
            self.refers, self.reference = attributes.get("t") == "s", ""
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.row, self.column = int(place[len(letters) :]), _column_number(letters)
            else:
                self.column += 1
        elif tag in ("v", "is"):  # A cell that is only coloured takes no room.
            self.cells += 1
            if self.row > self.height or self.column > self.width:
                self._widen()
            if self.cells > MAX_CELLS:
                raise _too_large()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.in_shared = True
            self.shared.append(0)
            if len(self.shared) > MAX_CELLS:
                raise _too_large()
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > MAX_CELLS:
            raise _too_large()

    def _widen(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        check_size(self.height, self.width)
        if self.earlier_cells + self.height * self.width > MAX_CELLS:
            raise _too_large()

    def _characters(self, text: str) -> None:
        if self.refers:
            self.reference += text
        else:
            self._count(len(text))
            if self.in_shared:
                self.shared[-1] += len(text)

    def _end(self, tag: str) -> None:
        self.depth -= 1
        if self.refers and tag.rpartition(":")[2] in ("v", "c"):
            if self.reference.strip():
                self._count(self.shared[int(self.reference)])
            self.refers = False

    def _count(self, characters: int) -> None:
        self.text += characters
        if self.text > MAX_TEXT:
            raise _too_large()
