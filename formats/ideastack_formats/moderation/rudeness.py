"""Whether a text is rude: the lists' entries and their forms, less the ordinary words among them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TypedDict

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_formats.moderation.disguises import Readings
from ideastack_formats.moderation.letters import bare
from ideastack_formats.moderation.lexicon import Lexicon, guesses, key_of, squeezed
from ideastack_formats.moderation.lists import broad_list, own_list, strict_list

FREQUENCIES = Path(__file__).with_name("frequencies.json")
_ENDINGS = {
    "en": ("s", "es", "z"), "es": ("s", "es"), "pt": ("s", "es"), "de": ("e", "n", "en", "s"), "fr": ("s", "e", "es"),
    "nl": ("en", "s", "je"), "no": ("r", "n", "er", "en", "ene"),
}  # fmt: skip
_SHORTEST_PART = 3  # Of a compound or an inflected word; shorter ones turn up by chance.
_LONGEST_WORD = 40  # Longer ones are searched only for roots, and not remembered.


class Frequencies(TypedDict):
    """What `derive` takes from wordfreq. A string of several languages or words has spaces between them."""

    source: str
    common: dict[str, list[str]]  # By language, the broad list's entries that are too common to trust.
    ordinary: list[str]  # Words that only look like a form of a rude one.
    ambiguous: dict[str, str]  # Rude words, with the other languages in which they are ordinary.
    frequent: dict[str, str]  # By language, its most frequent words.


class Rudeness:
    def __init__(self, frequencies: Frequencies, own: dict[str, list[str]]) -> None:
        self.languages: dict[str, set[str]] = defaultdict(set)  # In which each entry is rude.
        self.entries: set[str] = set()  # As they are listed, with their accents.
        self._roots: dict[str, set[str]] = {}
        excused = set(own["ordinary"])
        for language in CORE_LANGUAGES:
            trusted = set(broad_list(language)).difference(frequencies["common"].get(language, ()))
            for entry in sorted({*trusted, *strict_list(language), *own["all"], *own[language]} - excused):
                self.entries.add(entry.strip("*").casefold())
                self.languages[key_of(entry)].add(language)
                if entry.endswith("*"):
                    self._roots.setdefault(("" if entry[0] == "*" else "^") + key_of(entry), set()).add(language)
        self._lexicon = Lexicon(self.languages)
        self._root = re.compile("|".join(self._roots))
        self._ordinary = {*frequencies["ordinary"], *excused}
        self._ambiguous = frequencies["ambiguous"]
        self._frequent = {language: set(words.split()) for language, words in frequencies["frequent"].items()}
        self._remembered = lru_cache(50_000)(self._read)

    def is_in(self, readings: Readings) -> bool:
        if any(map(self._is_written, readings.written)):
            return True
        # Nobody disguises an ordinary word, so the language is not asked.
        seen = {word for words in readings.written for word in words} if readings.undisguised else ()
        for words in readings.undisguised:
            read = self._read_all(words)
            if any(rude_in and word not in seen for word, (_, rude_in) in zip(words, read, strict=True)):
                return True
            if self._lexicon.has_phrase([spelling for spelling, _ in read]):
                return True
        return False

    def as_form(self, word: str) -> set[str]:
        """The languages in which a bare word is an entry, has a root, or is an entry with an ending."""
        languages = set(self.languages.get(word, ()))
        if root := self.root_of(word) or self.root_of(squeezed(word)):
            languages |= self._roots[root]
        if stem := self.stem_of(word):
            languages |= {language for language in self.languages[stem] if word[len(stem) :] in _ENDINGS[language]}
        return languages

    def root_of(self, word: str) -> str | None:
        """With "^" before a root that only starts words."""
        found = self._root.search(word)
        return (found[0] if found[0] in self._roots else "^" + found[0]) if found else None

    def stem_of(self, word: str) -> str | None:
        for cut in range(max(_SHORTEST_PART, len(word) - 3), len(word)):
            stem, ending = word[:cut], word[cut:]
            if stem in self._lexicon.words and any(ending in _ENDINGS[language] for language in self.languages[stem]):
                return stem
        return None

    def is_two_entries(self, word: str) -> bool:
        entries = self._lexicon.words
        return any(word[:cut] in entries and word[cut:] in entries for cut in range(_SHORTEST_PART, len(word) - 2))

    def as_compound(self, word: str) -> set[str]:
        """The languages in which a bare word is an entry before or after a frequent word."""
        entries = self._lexicon.words
        for cut in range(_SHORTEST_PART, min(len(word), _LONGEST_WORD) - _SHORTEST_PART + 1):
            if word[:cut] in entries or word[cut:] in entries:
                first, last = word[:cut], word[cut:]
                if found := {*self._joined(first, last), *self._joined(last, first)}:
                    return found
        return set()

    def _joined(self, entry: str, other: str) -> Iterator[str]:
        for language in self.languages.get(entry, ()):
            if other in self._frequent.get(language, ()) or language in self.languages.get(other, ()):
                yield language

    def _read(self, word: str) -> tuple[str, set[str]]:
        """A word's spelling, and the languages in which it is rude."""
        spelling = self._lexicon.spelling(word)
        if word not in self._ordinary:
            for guess in spelling, *(guess for guess in guesses(spelling) if guess not in self._ordinary):
                if rude_in := self.as_form(guess) or self.as_compound(guess):
                    return spelling, rude_in
        return spelling, set()

    def _read_all(self, words: list[str]) -> list[tuple[str, set[str]]]:
        return [self._remembered(word) if len(word) <= _LONGEST_WORD else self._read(word) for word in words]

    def _is_written(self, words: list[str]) -> bool:
        read = self._read_all(words)
        doubtful = {word: rude_in for word, (_, rude_in) in zip(words, read, strict=True) if rude_in}
        if doubtful:
            if not doubtful.keys() <= self._ambiguous.keys():
                return True
            # The other words tell the language, and a tie goes to the ordinary meaning.
            context = {bare(word) for word in words if word not in doubtful}
            best = self._evidence(context, CORE_LANGUAGES)
            for word, rude_in in doubtful.items():
                if self._evidence(context, rude_in) == best > self._evidence(context, self._ambiguous[word].split()):
                    return True
        return self._lexicon.has_phrase([spelling for spelling, _ in read])

    def _evidence(self, words: set[str], languages: Iterable[str]) -> int:
        return max((len(words & self._frequent[language]) for language in languages), default=0)


@cache
def rudeness() -> Rudeness:
    return Rudeness(json.loads(FREQUENCIES.read_bytes()), own_list())
