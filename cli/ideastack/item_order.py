"""What one handle knows of the order of a job's items, which `Result.labels` follows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ideastack_formats.items import id_order
from ideastack_formats.results import Result, count_positions


class ItemOrder:
    """Strings go by position. Items with ids go as this handle sent them, and those of others follow, by id."""

    def __init__(self) -> None:
        self._sent_ids: dict[str, None] = {}
        self._sent_strings = 0
        # The job has at least this many. A result alone would not show that its last one was withdrawn.
        self._positions = 0

    @contextmanager
    def sending(self, items: Sequence[Any]) -> Iterator[None]:
        """Notes the items if the request within succeeds."""
        earlier = self._positions  # Afterwards, another thread may have counted these items in a result.
        yield
        if items and isinstance(items[0], str):
            self._sent_strings += len(items)
            self._positions = max(self._positions, self._sent_strings, earlier + len(items))
        else:
            self._sent_ids |= dict.fromkeys(item["id"] if isinstance(item, Mapping) else item.id for item in items)

    def note_withdrawn(self, id: str) -> None:
        self._positions = max(self._positions, count_positions([id]) or 0)

    def apply_to(self, result: Result) -> None:
        """Leaves the result without an order if this handle knows none."""
        held = result.group_indexes()
        if sent := self._sent_ids.copy():
            result.in_order_of([*sent, *sorted(held.keys() - sent.keys(), key=id_order)])
        elif (count := count_positions(held)) is not None and (self._sent_strings or not result.is_of_words):
            self._positions = max(self._positions, count)
            result.in_order_of(map(str, range(self._positions)))
