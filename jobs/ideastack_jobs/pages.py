"""A result and its notes are stored in pages, so that a change writes only the pages that differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

PAGE = 2**14  # Bytes, at most.
DRIFT = 8 * PAGE  # An unchanged page is looked for so far from where it was.

Page = tuple[str, bytes]  # Its key, and its content.


@dataclass(frozen=True)
class Rewrite:
    """As lua/lib/pages.lua takes it."""

    keys: dict[str, list[str]]  # Of each document's pages, in order.
    size: int  # Of the result.
    new: list[bytes]  # Key, content, key, content, ...

    @property
    def arguments(self) -> dict[str, object]:
        return {"pages": self.keys, "result_size": self.size}

    @classmethod
    def of(cls, result: bytes, notes: bytes, stored: Mapping[str, Sequence[Page]], revision: int) -> Rewrite:
        """To follow `revision`, of which `stored` has any pages that are known."""
        numbers, keys, new = count(), {}, []
        for name, document in ("result", result), ("notes", notes):
            keys[name] = list[str]()
            for key, content in _paginate(document, stored.get(name, ())):
                if not key:
                    key = f"{revision + 1}.{next(numbers)}"
                    new += [key.encode(), content]
                keys[name].append(key)
        return cls(keys, len(result), new)


def _paginate(document: bytes, stored: Sequence[Page]) -> Iterator[Page]:
    """The stored pages that are still in the document, and new ones, without a key, for what lies between them."""
    done = expected = 0
    for key, content in stored:
        found = expected
        if not document.startswith(content, expected):
            found = document.find(content, max(done, expected - DRIFT), expected + len(content) + DRIFT)
        if found < 0 or not PAGE // 4 <= len(content) <= PAGE:  # Scraps are joined to their neighbours.
            expected += len(content)
        else:
            yield from _cut(document[done:found])
            yield key, content
            done = expected = found + len(content)
    yield from _cut(document[done:])


def _cut(stretch: bytes) -> Iterator[Page]:
    pages = -(-len(stretch) // PAGE)
    for number in range(pages):
        yield "", stretch[number * len(stretch) // pages : (number + 1) * len(stretch) // pages]
