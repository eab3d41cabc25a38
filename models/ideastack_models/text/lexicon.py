"""The lists in lexicon.toml, and how words are looked up in them."""

import tomllib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ideastack_models.text.tokens import without_accents

_LISTS = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
_ENDINGS = ["", *_LISTS["endings"].split()]


def _forms(entries: str) -> frozenset[str]:
    return frozenset(
        entry.removesuffix("-") + ending
        for entry in entries.split()
        for ending in (_ENDINGS if entry[-1] == "-" else [""])
    ).difference(_LISTS["accidents"].split())


NEGATION = _forms(_LISTS["negation"])
DEGREE = _forms(_LISTS["degree"])
EXCESS = _forms(_LISTS["excess"])
COMPARATIVE = _forms(_LISTS["comparative"])
COMPARATIVE_ENDINGS = tuple(_LISTS["comparative_endings"].split())
LESSENING = _forms(_LISTS["lessening"])
FOR = _forms(_LISTS["for"])
AGAINST = _forms(_LISTS["against"])
SCALES = [(_forms(one), _forms(other)) for one, other in _LISTS["scales"]]
OR: dict[str, str] = _LISTS["or"]
COLUMNS = [_forms(names) for names in _LISTS["columns"]]


def terms_of(words: Sequence[str]) -> list[str]:
    """What to look up, in the order of the text: each word, after the pair that it begins."""
    plain = [*map(without_accents, words), ""]
    return [term for word, following in pairwise(plain) for term in (f"{word}_{following}", word)]


def is_negated(words: Sequence[str]) -> bool:
    return not NEGATION.isdisjoint(terms_of(words))
