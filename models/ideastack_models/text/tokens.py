"""The words of a text."""

import re
import unicodedata
from functools import cache

_ACCENTS = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ß": "ss"})
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, and Korean joins particles to its words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def split_words(text: str) -> list[str]:
    """Runs of letters, digits and marks, in lower case. `\\w` would break a word at each combining mark."""
    if not text.replace(" ", "").isalnum():
        text = text.translate({ord(character): " " for character in set(text) if _breaks_words(character)})
    return text.replace("İ", "i").lower().split()


def without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word)).translate(_LIGATURES)


def is_unspaced(word: str) -> bool:
    """Whether it is in a script in which a run of letters may be a whole phrase."""
    return not word.isascii() and bool(_UNSPACED.search(word))


@cache
def _breaks_words(character: str) -> bool:
    return unicodedata.category(character)[0] not in "LMN"
