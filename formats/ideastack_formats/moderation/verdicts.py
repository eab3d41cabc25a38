"""Whether a text is hidden, remembered, since every draft asks about the whole room again."""

import threading
from collections.abc import Callable
from functools import lru_cache

from ideastack_formats.moderation.blocklist import Blocklist
from ideastack_formats.moderation.disguises import readings
from ideastack_formats.moderation.rudeness import rudeness

_REMEMBERED_CHARACTERS = 2_000_000  # For each blocklist, so that long texts cannot fill the memory.
_ENTRY_CHARACTERS = 100  # What an entry costs beside its text.


class _Verdicts(dict[str, bool]):
    def __init__(self, moderate: bool, blocklist: tuple[str, ...]) -> None:
        self._rudeness = rudeness() if moderate else None
        self._blocklist = Blocklist(blocklist) if blocklist else None
        self._characters = 0
        self._writing = threading.Lock()

    def __missing__(self, text: str) -> bool:
        read = readings(text)
        is_hidden = bool(
            (self._rudeness and self._rudeness.is_in(read)) or (self._blocklist and self._blocklist.is_in(text, read))
        )
        with self._writing:
            if self._characters > _REMEMBERED_CHARACTERS:
                self.clear()
                self._characters = 0
            self._characters += len(text) + _ENTRY_CHARACTERS
            self[text] = is_hidden
        return is_hidden


@lru_cache(32)
def verdicts(moderate: bool, blocklist: tuple[str, ...]) -> Callable[[str], bool]:
    return _Verdicts(moderate, blocklist).__getitem__
