"""A job's input, as a log of JSON entries: {"texts": […]}, {"items": {id: text}} or {"withdrawn": id}."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import from_json, to_json

from ideastack_formats.items import Item

# Milliseconds of one core with the default encoder, from 300 short answers and 300 sentences.
ITEM_WORK, BYTE_WORK = 0.5, 0.07
ENTRY_WORK = 250  # Chunks are cut between entries.


def appended(items: Sequence[str | Item]) -> tuple[list[bytes], dict[str, Any]]:
    """The entries for these items, and what the scripts have to know about them."""
    texts = [item if isinstance(item, str) else item.text for item in items]
    ids = [item.id for item in items if isinstance(item, Item)]
    entries, start, work, size = [], 0, 0.0, 0
    for end, text in enumerate(texts, 1):
        length = len(text.encode())
        size += length
        work += ITEM_WORK + BYTE_WORK * length
        if work >= ENTRY_WORK or end == len(texts):
            part = texts[start:end]
            entries.append(to_json({"items": dict(zip(ids[start:end], part, strict=True))} if ids else {"texts": part}))
            start, work = end, 0
    return entries, {
        "form": "ids" if ids else "positions",
        "count": len(texts),
        "bytes": size,
        "work": ITEM_WORK * len(texts) + BYTE_WORK * size,
        "digests": [part for id, text in zip(ids, texts, strict=False) for part in (id, digest(text))],
    }


def withdrawal(id: str) -> bytes:
    return to_json({"withdrawn": id})


def replay(entries: Iterable[bytes]) -> tuple[dict[str, str], set[str]]:
    """The texts by id after these entries, and the ids that they withdraw."""
    texts: dict[str, str] = {}
    withdrawn = set()
    for entry in map(from_json, entries):
        texts.update(entry.get("items", ()))
        texts.update((str(at), text) for at, text in enumerate(entry.get("texts", ()), len(texts)))
        if "withdrawn" in entry:
            withdrawn.add(entry["withdrawn"])
    return {id: text for id, text in texts.items() if id not in withdrawn}, withdrawn


def digest(content: str | bytes) -> str:
    return hashlib.blake2b(content.encode() if isinstance(content, str) else content, digest_size=12).hexdigest()
