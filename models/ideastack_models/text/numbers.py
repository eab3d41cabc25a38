"""Numbers. To an encoder they all look alike, and "7" looks no more like "seven" than like "8"."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.wording.lexicon import COUNTING, NUMBERS, stem, words_of

MAX_WORDS = 3  # "Twenty two years" is an amount; a longer answer only mentions one.
_MAX_DIGITS = 15

_PARTS = NUMBERS | COUNTING
_TENS = "|".join(word for word, number in _PARTS.items() if number in range(20, 100, 10))
_ONES = "|".join(word for word, number in _PARTS.items() if number in range(1, 10))
# As in "treinta y cinco" and "tjueto", or in "einundzwanzig".
_COMPOUND = re.compile(f"({_TENS})(?:i| | y | e | et )?({_ONES})|({_ONES})(?:und|en)({_TENS})")
_BEGINNINGS = frozenset(word[:3] for word in _PARTS)


def in_digits(text: str) -> str:
    """An answer that is a number in words, as its digits."""
    if text.count(" ") >= MAX_WORDS or (text.isascii() and text[:3].isalpha() and text[:3].lower() not in _BEGINNINGS):
        return text
    number = _spelt(" ".join(words_of(text)), NUMBERS)
    return text if number is None else str(number)


def compare_amounts(words: Sequence[Sequence[str]], signs: Floats) -> None:
    """Among amounts of one unit, or of none, set `signs` to 1 for the same amount and -1 for another."""
    amounts: defaultdict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
    counted = set()
    for row, text in enumerate(words):
        if 0 < len(text) <= MAX_WORDS and (found := _amount(text)):
            number, unit = found
            amounts[unit][row] = number
            if text[0] not in COUNTING:  # "To" and "en" are numbers only beside a plainer one.
                counted.add(unit)
    for unit in counted:
        if len(rows := list(amounts[unit])) > 1:
            numbers = np.array(list(amounts[unit].values()))
            signs[np.ix_(rows, rows)] = np.where(numbers == numbers[:, None], 1, -1)


def _amount(words: Sequence[str]) -> tuple[int, tuple[str, ...]] | None:
    """The number that the words begin with, and the stems of the rest."""
    if words[0].isdecimal() and len(words[0]) <= _MAX_DIGITS:
        return int(words[0]), tuple(map(stem, words[1:]))
    for length in range(len(words), 0, -1) if words[0][:3] in _BEGINNINGS else ():
        if (number := _spelt(" ".join(words[:length]), _PARTS)) is not None:
            return number, tuple(map(stem, words[length:]))
    return None


def _spelt(words: str, known: dict[str, int]) -> int | None:
    if words in known:
        return known[words]
    compound = _COMPOUND.fullmatch(words)
    return sum(_PARTS[part] for part in compound.groups() if part) if compound else None
