"""Words that say nothing of a text's subject."""

from collections.abc import Iterable
from functools import lru_cache

import stopwordsiso

from ideastack_models.text.tokens import split_words

# The English list was made for searching the web, and holds nouns that people write reviews about.
_TOPICAL = {
    *("area", "bill", "computer", "fire", "help", "home", "information", "keys", "line", "order", "orders", "page"),
    *("place", "problem", "problems", "room", "rooms", "site", "system", "test", "text", "value", "web", "website"),
    "work",
}


def stop_words(languages: Iterable[str]) -> frozenset[str]:
    """Only of the languages in use: one language's stop words are another's topics, as "war" and "car" are."""
    return _stop_words(frozenset(languages))


@lru_cache(maxsize=32)
def _stop_words(languages: frozenset[str]) -> frozenset[str]:
    entries = {entry for code in languages for entry in stopwordsiso.stopwords(code) if " " not in entry}
    return frozenset({word for entry in entries for word in split_words(entry)} - _TOPICAL)
