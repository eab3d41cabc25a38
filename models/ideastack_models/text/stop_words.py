"""The words of a text, and which of them say nothing."""

import unicodedata
from collections import Counter
from functools import cache

import stopwordsiso

from ideastack_formats.languages import language_codes

DETECTED_LANGUAGES = ("en", "es", "pt", "de", "fr", "nl", "no")
# The share of all words that a further language's stop words have to cover. They are about half of a language's
# running text, so this finds a language that a tenth of the texts are in.
FURTHER_LANGUAGE_SHARE = 0.05
COINCIDENCES = 2  # So many of its stop words may be mere words of the first language.
# The English list was made for searching the web, and holds nouns that people write reviews about.
_TOPICAL = {
    *("area", "bill", "computer", "fire", "help", "home", "information", "keys", "line", "order", "orders", "page"),
    *("place", "problem", "problems", "room", "rooms", "site", "system", "test", "text", "value", "web", "website"),
    "work",
}


def split_words(cleaned: str) -> list[str]:
    """Runs of letters, digits and marks, in lower case. `\\w` would break a word at each combining mark."""
    breaks = {ord(character): " " for character in set(cleaned) if _breaks_words(character)}
    return cleaned.translate(breaks).lower().split()


def stop_words(language: str | None, counts: Counter[str]) -> set[str]:
    """Those of the languages named, as "de,en", or else of the languages that these words seem to be in."""
    if language is None:
        return _detected_stop_words(counts)
    return {word for code in language_codes(language) for word in stop_words_of(code)}


def is_stop_word(word: str) -> bool:
    """In any of the languages that are detected."""
    return any(word in stop_words_of(code) for code in DETECTED_LANGUAGES)


def _detected_stop_words(counts: Counter[str]) -> set[str]:
    # Not simply all lists: one language's stop words are another's topics, as "war", "car" and "bar" are.
    found: set[str] = set()
    while True:
        covered = {code: sum(counts[word] for word in stop_words_of(code) - found) for code in DETECTED_LANGUAGES}
        best = max(covered, key=covered.__getitem__)
        if covered[best] <= (max(FURTHER_LANGUAGE_SHARE * counts.total(), COINCIDENCES) if found else 0):
            return found
        found |= stop_words_of(best)


@cache
def stop_words_of(code: str) -> set[str]:
    words = {word for entry in stopwordsiso.stopwords(code) if " " not in entry for word in split_words(entry)}
    return words - _TOPICAL if code == "en" else words


@cache
def _breaks_words(character: str) -> bool:
    return unicodedata.category(character)[0] not in "LMN"
