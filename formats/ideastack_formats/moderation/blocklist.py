"""A caller's own words and phrases."""

from collections.abc import Iterable

from ideastack_formats.moderation.disguises import Readings
from ideastack_formats.moderation.letters import visible
from ideastack_formats.moderation.lexicon import Lexicon, key_of

_ENDINGS = "s", "es", "ed", "ing"
_SHORTEST_INFLECTED = 4  # Or "ca" would hide "cas", and "bar" "bares".


class Blocklist:
    def __init__(self, entries: Iterable[str]) -> None:
        self._literals: list[str] = []
        keys: list[str] = []
        for entry in entries:
            key, literal = key_of(entry), visible(entry).casefold().strip()
            # In "C++" or ":(" the signs are the point.
            if len(key) < 3 and key.isascii() and literal.isascii() and key != literal:
                self._literals.append(literal)
                continue
            keys += key, key.replace(" ", "")
            if len(key) >= _SHORTEST_INFLECTED:
                keys += (key + ending for ending in _ENDINGS)
        self._lexicon = Lexicon(keys)

    def is_in(self, text: str, readings: Readings) -> bool:
        for words in readings.written + readings.undisguised:
            spellings = list(map(self._lexicon.spelling, words))
            if not self._lexicon.words.isdisjoint(spellings) or self._lexicon.has_phrase(spellings):
                return True
        shown = visible(text).casefold() if self._literals else ""
        return any(literal in shown for literal in self._literals)
