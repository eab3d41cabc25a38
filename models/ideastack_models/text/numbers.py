"""Amounts. To an encoder all numbers look alike, and "7" looks no more like "seven" than like "8"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_models.text.tokens import split_words, without_accents

_DIGITS = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,:/ '-]\d+)*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:[., ']\d{3})+")
_MAX_DIGITS = 15
_BEGINNING = 4
_SCALES = (100, 1000, 10**4, 10**6, 10**9)
_SPELT = [*range(100), *range(100, 1000, 100), 1000, 10**4, 10**6, 10**9]


class Amount(NamedTuple):
    value: str  # In digits. Times, dates and ranges keep their marks.
    rest: str  # The text without it.


def find_amount(text: str, words: list[str], languages: Sequence[str]) -> Amount | None:
    """The first number in a short text of these words: in digits, or spelt out in one of these languages."""
    if digits := _DIGITS.search(text):
        value = re.sub(r"[., ']", "", digits[0]) if _THOUSANDS.fullmatch(digits[0]) else digits[0].replace(",", ".")
        before, after = text[: digits.start()], text[digits.end() :]
        if value.isdecimal() and len(value) <= _MAX_DIGITS:
            value = str(int(value))
            following = after.strip().partition(" ")[0]
            for parts in [{"k": 1000}, *(_spelling(language).parts for language in languages)]:  # As in "3 million".
                if (scale := parts.get(_letters(following))) in _SCALES:
                    return Amount(str(int(value) * scale), f"{before} {after.replace(following, '', 1)}")
        return Amount(value, f"{before} {after}")
    for spelling in map(_spelling, languages):
        if found := spelling.find(words):
            return found
    return None


def may_be_numbers(words: Sequence[str], languages: Sequence[str]) -> list[bool]:
    """Whether each unaccented word has a digit, or begins as a number does. It spares most texts the search."""
    beginnings, parts = _beginnings(tuple(languages))
    return [word[:_BEGINNING] in beginnings or word.startswith(parts) or not word.isalpha() for word in words]


def spell_out_numbers() -> None:
    """Do now, for the core languages, what takes longer on first use than a deadline allows."""
    _beginnings(tuple(CORE_LANGUAGES))


@lru_cache(maxsize=32)
def _beginnings(languages: tuple[str, ...]) -> tuple[set[str], tuple[str, ...]]:
    """The first letters of the numbers' names, and the names that are shorter than that."""
    names = {name for language in languages for name in _spelling(language).parts}
    beginnings = {name[:length] for name in names for length in range(1, _BEGINNING + 1)}
    return beginnings, tuple(name for name in names if len(name) < _BEGINNING)


class _Spelling:
    """How one language writes numbers, from Unicode's rules for spelling them out."""

    def __init__(self, language: str) -> None:
        from unicode_rbnf import RbnfEngine

        self.parts: dict[str, int] = {}
        with suppress(ValueError):  # Unicode has no rules for the language.
            engine = RbnfEngine.for_language(language)

            def spelt(number: int) -> list[str]:
                return sorted(map(_letters, engine.format_number(number).text_by_ruleset.values()))

            self.parts = {word: number for number in _SPELT for word in spelt(number)}
            for scale in _SCALES:  # "Million" is what "two million" has after "two".
                for times in 2, 5:
                    ends = (w.removeprefix(t) for w in spelt(times * scale) for t in spelt(times) if w.startswith(t))
                    self.parts = dict.fromkeys(ends, scale) | self.parts
        # "One thousand" is two parts, or it could not end "four hundred one thousand".
        scales = {word: number for word, number in self.parts.items() if number in _SCALES}
        self.parts = {
            word: number
            for word, number in self.parts.items()
            if not any(self.parts.get(word.removesuffix(end), 0) * scale == number > 0 for end, scale in scales.items())
        }
        self._part = re.compile("|".join(sorted(map(re.escape, self.parts), key=len, reverse=True)) or "$^")

    def find(self, words: list[str]) -> Amount | None:
        """The longest run of words that is made of numbers' names, as "two hundred" and "zweihundert" are."""
        letters = [without_accents(word) for word in words]
        for start in range(len(words)):
            for end in range(len(words), start, -1):
                run = "".join(letters[start:end])
                if self._part.match(run) and "".join(parts := self._part.findall(run)) == run:
                    value = _total([self.parts[part] for part in parts])
                    return Amount(str(value), " ".join(words[:start] + words[end:]))
        return None


_spelling = cache(_Spelling)


def _total(parts: list[int]) -> int:
    """A scale multiplies the smaller parts before it; other parts add up."""
    terms: list[int] = []
    for part in parts:
        times = 0
        while part in _SCALES and terms and terms[-1] < part:
            times += terms.pop()
        terms.append(part * (times or 1))
    return sum(terms)


def _letters(text: str) -> str:
    return without_accents("".join(split_words(text))).casefold()
