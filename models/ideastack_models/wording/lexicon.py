"""A text's plain words, and the lists in lexicon.toml to look them up in."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

READ_CHARACTERS = 400  # Wording is compared on the start of a long text.
STEM_LETTERS = 5  # Enough to tell words apart, and short of most endings in the core languages.

_LISTS = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
_ENDINGS = ["", *_LISTS["endings"].split()]
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~¡-¿‐-‧、-】]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CONTRACTION = re.compile(r"(?<=\w)['’](?=(?:t|s|d|m|ve|re|ll)\b)")


def words_of(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    text = text[:READ_CHARACTERS].casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text)).replace("ø", "o").replace("æ", "ae")
    if "'" in text or "’" in text:
        text = _CONTRACTION.sub("", text)
    return text.split() if text.replace(" ", "").isalnum() else _WORD.findall(text)


def terms_of(words: Sequence[str]) -> list[str]:
    """What to look up, in the order of the text: each word, after the pair that it begins."""
    return [term for word, following in pairwise([*words, ""]) for term in (f"{word}_{following}", word)]


def stem(word: str) -> str:
    return word[:STEM_LETTERS].removesuffix("s") if len(word) > 3 and not word.isdecimal() else word


def _forms(entries: str) -> frozenset[str]:
    return frozenset(
        entry.removesuffix("-") + ending
        for entry in entries.split()
        for ending in (_ENDINGS if entry[-1] == "-" else [""])
    ).difference(_LISTS["accidents"].split())


FILLER = _forms(_LISTS["filler"])
CHOICE = _forms(_LISTS["choice"])
DUTCH = _forms(_LISTS["dutch"])
NEGATION = _forms(_LISTS["negation"])
DEGREE = _forms(_LISTS["degree"])
LESSENING = _forms(_LISTS["lessening"])
FOR = _forms(_LISTS["for"])
AGAINST = _forms(_LISTS["against"])
SCALES = [(_forms(one), _forms(other)) for one, other in _LISTS["scales"]]
STANCES = [(_forms(names), _forms(hints)) for names, hints in _LISTS["stances"].values()]
AMBIGUOUS = _forms(_LISTS["ambiguous"])
DENYING_PREFIXES = tuple(_LISTS["denying_prefixes"].split())
NUMBERS, COUNTING = (
    {" ".join(words_of(word)): int(digits) for digits, words in _LISTS[name].items() for word in words.split()}
    for name in ("numbers", "counting")
)
