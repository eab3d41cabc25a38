"""Which texts are one answer, typed in different ways."""

import re

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.corpus import Corpus
from ideastack_models.text.cleaning import bare, fold
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.polarity import NOTABLE

MAX_CHARACTERS = 40  # The encoder reads a longer text well enough despite a slip.
LETTERS_FOR_SLIPS = (5, 8)  # The shortest texts in which one slip, and two, leave little doubt; "cat" is not "car".
# In log-odds. From slips made in 1,200 words of the core languages, against near spellings such as "horse", "house".
GARBLED = -0.5
MORE_GARBLED = 1.5

_SOUNDS = str.maketrans("vkqszxj", "bcccccg")  # A slip seldom changes the first sound.
_REPEATS = re.compile(r"(.)(?=\1)")


def originals(corpus: Corpus, garbled: Floats | None) -> Ints:
    """For each text, the row of the best-typed text that it repeats; its own, if it is that.

    `garbled` is the log-odds that the encoder does not know a text. Without it, only punctuation is forgiven.
    """
    keys = [bare(fold(text)) for text in corpus.texts]
    best: dict[str, int] = {}
    for row in np.argsort([len(text) for text in corpus.texts] if garbled is None else garbled, kind="stable").tolist():
        best.setdefault(keys[row], row)
    original = np.array([best[key] for key in keys], np.intp)
    if garbled is not None:
        for wrong, right in _slips(best, garbled):
            # A word that takes a side was meant: "flere prøver" is no slip for "færre prøver", its opposite.
            if NOTABLE.isdisjoint(set(words_of(corpus.texts[wrong])).difference(words_of(corpus.texts[right]))):
                original[original == wrong] = original[right]
    return original


def _slips(rows: dict[str, int], garbled: Floats) -> list[tuple[int, int]]:
    """Each misspelt row and the row that was meant. `rows` come best spelt first, and so do these."""
    plain = ((key if key.isascii() else "".join(words_of(key)), row) for key, row in rows.items())
    spelt = {row: text for text, row in plain if len(text) <= MAX_CHARACTERS and text.isascii() and text.isalpha()}
    meant: dict[int, int] = {}
    undoubled: dict[str, int] = {}
    for row, text in spelt.items():
        if len(text) >= LETTERS_FOR_SLIPS[1]:
            meant[row] = undoubled.setdefault(_undoubled(text), row)
    for wrong, right in _suspects(spelt, garbled) if len(spelt) > 1 else ():
        if meant.get(wrong, wrong) == wrong and _is_slip(spelt[wrong], spelt[right]):
            meant[wrong] = right
    return [(row, meant[row]) for row in spelt if meant.get(row, row) != row]


def _suspects(spelt: dict[int, str], garbled: Floats) -> list[list[int]]:
    """Pairs of a garbled row and a clearly better one with its first sound, and nearly its length and letters."""
    rows, texts = np.array(list(spelt)), list(spelt.values())
    lengths, odds = np.array([len(text) for text in texts]), garbled[rows]
    initials = "".join([(text.removeprefix("h") or text)[0] for text in texts])
    sounds = np.frombuffer(initials.translate(_SOUNDS).encode(), np.uint8)
    bits = 1 << (np.frombuffer("".join(texts).encode(), np.uint8).astype(np.intp) - ord("a"))
    letters = np.bitwise_or.reduceat(bits, np.cumsum(lengths) - lengths)
    doubtful = np.flatnonzero(odds > GARBLED)
    wrong, right = np.nonzero((sounds[doubtful, None] == sounds) & (odds[doubtful, None] - odds >= MORE_GARBLED))
    wrong = doubtful[wrong]
    near = (abs(lengths[wrong] - lengths[right]) <= 2) & (np.bitwise_count(letters[wrong] ^ letters[right]) <= 3)
    pairs: list[list[int]] = np.column_stack([rows[wrong[near]], rows[right[near]]]).tolist()
    return pairs


def _is_slip(wrong: str, right: str) -> bool:
    slips = sum(max(len(wrong), len(right)) >= letters for letters in LETTERS_FOR_SLIPS)
    return _within(slips, wrong, right) or _undoubled(wrong) == _undoubled(right)


def _undoubled(text: str) -> str:
    return _REPEATS.sub("", text)


def _within(slips: int, one: str, other: str) -> bool:
    """Whether so many letters dropped, added, changed or swapped make one text the other."""
    if one == other or not slips:
        return one == other
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    mended = (one[1:], other), (one, other[1:]), (one[1:], other[1:]), (one[1:2] + one[:1] + one[2:], other)
    return any(_within(slips - 1, *pair) for pair in mended)
