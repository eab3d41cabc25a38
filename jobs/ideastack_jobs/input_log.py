"""A job's input, as a log of JSON entries: {"texts": […]}, {"items": {id: text}} or {"withdrawn": id}.

A text that was withdrawn or replaced is null.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic_core import from_json, to_json

from ideastack_formats.items import Item

# Chunks are cut between entries, and erasing a text rewrites its entry, so entries are small.
ENTRY_ITEMS, ENTRY_CHARACTERS = 100, 1500
LOG_END = 2**31  # A place beyond any log.
CHECKSUM = 8  # Hex digits.


@dataclass(frozen=True)
class Batch:
    """A request's items, as the scripts take them."""

    entries: list[bytes]
    form: Literal["ids", "positions"]
    authors: dict[str, str]

    @classmethod
    def of(cls, items: Sequence[str | Item]) -> Batch:
        texts = [item if isinstance(item, str) else item.text for item in items]
        ids = [item.id for item in items if isinstance(item, Item)]
        entries = [
            to_json({"items": dict(zip(ids[part], texts[part], strict=True))} if ids else {"texts": texts[part]})
            for part in _parts(texts)
        ]
        authors = {item.id: item.author for item in items if isinstance(item, Item) and item.author}
        return cls(entries, "ids" if ids else "positions", authors)


def withdrawal(id: str) -> bytes:
    return to_json({"withdrawn": id})


class Entry:
    """`position` is how many items came before it in the log. A string's id is its position."""

    def __init__(self, place: int, position: int, json: bytes) -> None:
        fields = from_json(json)
        self.place, self.json = place, json
        self.withdrawn: str | None = fields.get("withdrawn")
        self.sent: dict[str, str | None] = fields.get("items") or {
            str(at): text for at, text in enumerate(fields.get("texts", ()), position)
        }
        self.items = {id: text for id, text in self.sent.items() if text is not None}


def replay(entries: Iterable[Entry], length: int | None = None) -> tuple[dict[str, str], set[str]]:
    """The items that came in the log's first `length` entries, each with its newest text; and all withdrawn ids."""
    texts: dict[str, str] = {}
    on_time, withdrawn = set[str](), set[str]()
    for entry in entries:
        if entry.withdrawn is not None:
            withdrawn.add(entry.withdrawn)
        elif length is None or entry.place < length:
            texts |= entry.items
            on_time.update(entry.sent)
        else:
            texts |= {id: text for id, text in entry.items.items() if id in on_time}
    return texts, withdrawn


def checksum(content: str | bytes) -> bytes:
    """As lua/lib/input_log.lua has it."""
    hashed = hashlib.sha1(content.encode() if isinstance(content, str) else content, usedforsecurity=False)
    return hashed.hexdigest()[:CHECKSUM].encode()


def digest(content: str | bytes) -> str:
    return hashlib.blake2b(content.encode() if isinstance(content, str) else content, digest_size=12).hexdigest()


def _parts(texts: list[str]) -> Iterator[slice]:
    start = characters = 0
    for at, text in enumerate(texts):
        characters += len(text)
        if at > start and (at - start == ENTRY_ITEMS or characters > ENTRY_CHARACTERS):
            yield slice(start, at)
            start, characters = at, len(text)
    if texts:
        yield slice(start, len(texts))
