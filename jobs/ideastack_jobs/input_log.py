"""A job's input, as a log of JSON entries: {"texts": […]}, {"items": {id: text}} or {"withdrawn": id}.

A text that was withdrawn or replaced is null.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic_core import from_json, to_json

from ideastack_formats.items import Item

# Chunks are cut between entries, and erasing a text rewrites its entry, so entries are small.
ENTRY_ITEMS, ENTRY_CHARACTERS = 100, 1500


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


def replay(entries: Sequence[bytes], length: int | None = None) -> tuple[dict[str, str], set[str]]:
    """The items of the first `length` entries, each with its newest text; and the ids that any entry withdraws."""
    texts: dict[str, str | None] = {}
    withdrawn = set()
    for place, entry in enumerate(map(from_json, entries)):
        if "withdrawn" in entry:
            withdrawn.add(entry["withdrawn"])
        elif length is None or place < length:
            texts.update(entry.get("items", ()))
            texts.update((str(at), text) for at, text in enumerate(entry.get("texts", ()), len(texts)))
        else:
            texts.update((id, text) for id, text in entry.get("items", {}).items() if id in texts)
    return {id: text for id, text in texts.items() if text is not None}, withdrawn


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
