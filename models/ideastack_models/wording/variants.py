"""Which texts are one answer, typed in different ways."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.cleaning import bare, fold
from ideastack_models.room import Room
from ideastack_models.wording.lexicon import words_of

MAX_CHARACTERS = 40  # The encoder reads a longer text well enough despite a slip.
LETTERS_FOR_SLIPS = (5, 8)  # The shortest texts in which one slip, and two, leave little doubt; "cat" is not "car".
# In log-odds. From slips made in 1,200 words of the core languages, against near spellings such as "horse", "house".
GARBLED = 0.0
MORE_GARBLED = 1.5

_LATIN = re.compile("[a-z]+")
_REPEATS = re.compile(r"(.)\1+")


def originals(room: Room, garbled: Floats | None) -> Ints:
    """For each text, the row of the best-typed text that it repeats; its own, if it is that.

    `garbled` is the log-odds that the encoder does not know a text. Without it, only punctuation is forgiven.
    """
    keys = [bare(fold(text)) for text in room.texts]
    best: dict[str, int] = {}
    for row in np.argsort([len(text) for text in room.texts] if garbled is None else garbled, kind="stable").tolist():
        best.setdefault(keys[row], row)
    original = np.array([best[key] for key in keys], np.intp)
    if garbled is not None:
        for wrong, right in _slips(best, garbled.tolist()):
            original[original == wrong] = original[right]
    return original


def _slips(rows: dict[str, int], garbled: list[float]) -> Iterator[tuple[int, int]]:
    """Each misspelt row and the row that was meant. `rows` come best spelt first."""
    earlier: defaultdict[str, list[tuple[str, set[str], int]]] = defaultdict(list)  # By first letter, seldom a slip.
    for key, row in rows.items():
        text = key if key.isascii() else "".join(words_of(key))
        if len(text) > MAX_CHARACTERS or not _LATIN.fullmatch(text):
            continue
        letters = set(text)
        for other, other_letters, meant in earlier[text[0]] if garbled[row] > GARBLED else []:
            if garbled[row] - garbled[meant] < MORE_GARBLED:
                break
            if abs(len(text) - len(other)) <= 2 and len(letters ^ other_letters) <= 3 and _is_slip(text, other):
                yield row, meant
                break
        earlier[text[0]].append((text, letters, row))


def _is_slip(wrong: str, right: str) -> bool:
    slips = sum(max(len(wrong), len(right)) >= letters for letters in LETTERS_FOR_SLIPS)
    return _within(slips, wrong, right) or _REPEATS.sub(r"\1", wrong) == _REPEATS.sub(r"\1", right)


def _within(slips: int, one: str, other: str) -> bool:
    """Whether so many letters dropped, added, changed or swapped make one text the other."""
    if one == other or not slips:
        return one == other
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    mended = (one[1:], other), (one, other[1:]), (one[1:], other[1:]), (one[1:2] + one[:1] + one[2:], other)
    return any(_within(slips - 1, *pair) for pair in mended)
