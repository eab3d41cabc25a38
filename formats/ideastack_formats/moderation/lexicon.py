"""Finds listed words and phrases, also stretched or masked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from ideastack_formats.moderation.letters import MASK, bare, visible, words_of

_STRETCHED = re.compile(r"(\D)\1\1+")  # Two are not enough: "good" is not "god".
_REPEAT = re.compile(r"(.)\1+")


def key_of(entry: str) -> str:
    """The form in which a word or a phrase is looked up."""
    if entry.isascii() and entry.isalpha():
        return entry.lower()
    return " ".join(filter(None, map(bare, words_of(visible(entry)))))


def squeezed(word: str) -> str:
    return _REPEAT.sub(_first, word)


def guesses(word: str) -> list[str]:
    """What a stretched word, or one with a single vowel masked, may stand for."""
    if word.count(MASK) == 1:
        return [word.replace(MASK, vowel) for vowel in "aeiou"]
    return [_STRETCHED.sub(kept, word) for kept in (r"\1", r"\1\1")] if _STRETCHED.search(word) else []


def _first(repeat: re.Match[str]) -> str:
    return repeat[1]


def _runs(word: str) -> Iterator[int]:
    return (len(list(run)) for _, run in groupby(word))


class Lexicon:
    def __init__(self, keys: Iterable[str]) -> None:
        self.words: set[str] = set()
        self._phrases: dict[str, list[str]] = defaultdict(list)  # By their first words.
        self._vocabulary: set[str] = set()
        for key in keys:
            words = key.split()
            self._vocabulary.update(words)
            if len(words) > 1:
                self._phrases[words[0]].append(f" {key} ")
            else:
                self.words.update(words)

    def spelling(self, word: str) -> str:
        """The listed word that this one stretches or masks; failing that, itself, bare."""
        word = bare(word)
        if word in self._vocabulary:
            return word
        if MASK in word:
            for listed in self._by_outline.get((word[0], len(word)), ()):
                if all(ours in (MASK, theirs) for ours, theirs in zip(word, listed, strict=True)):
                    return listed
        elif _STRETCHED.search(word):
            for listed in self._by_squeezed.get(squeezed(word), ()):
                if all(ours >= theirs for ours, theirs in zip(_runs(word), _runs(listed), strict=True)):
                    return listed
        return word

    def has_phrase(self, spellings: list[str]) -> bool:
        if self._phrases.keys().isdisjoint(spellings):
            return False
        line = f" {' '.join(spellings)} "
        return any(phrase in line for word in set(spellings) for phrase in self._phrases.get(word, ()))

    @cached_property
    def _by_squeezed(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._whole_words_first():
            index[squeezed(word)].append(word)
        return index

    @cached_property
    def _by_outline(self) -> dict[tuple[str, int], list[str]]:
        index = defaultdict(list)
        for word in self._whole_words_first():
            index[word[0], len(word)].append(word)
        return index

    def _whole_words_first(self) -> list[str]:
        return sorted(self.words) + sorted(self._vocabulary - self.words)
