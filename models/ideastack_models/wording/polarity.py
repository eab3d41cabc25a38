"""Which answers say opposite things. Encoders put "too easy" beside "too hard", and a host would vote on both as one."""

from collections.abc import Sequence

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.wording.lexicon import AGAINST, FILLER, FOR, LESSENING, NEGATION, SCALES, terms_of

MAX_WORDS = 6  # Not counting filler. In a longer answer, a word list cannot tell what is being denied.
OPPOSED = -3.0  # The likeness of opposed answers: one such pair outweighs several that belong together.
_WHOLLY = 0.99

_ENDS = {
    word: (scale, sign)
    for scale, ends in enumerate(SCALES)
    for sign, end in zip((1, -1), ends, strict=True)
    for word in end
}
_WISH = len(SCALES)
_FLIPPING = NEGATION | LESSENING
_NOTABLE = frozenset(term.partition("_")[0] for term in [*_ENDS, *_FLIPPING, *FOR, *AGAINST])


def polarity(words: Sequence[Sequence[str]], shares: Floats) -> Floats:
    """For each two answers: -1 if they are opposed, 1 if they lean the same way on a scale, else 0.

    `shares` is their `shared_words`.
    """
    leaning = leanings(words)
    signs = np.zeros_like(shares)
    rows = np.flatnonzero(leaning.any(axis=1))
    some = leaning[rows]
    opposed = some @ some.T < np.abs(some) @ np.abs(some).T
    signs[np.ix_(rows, rows)] = np.where(opposed, -1, some[:, :_WISH] @ some[:, :_WISH].T > 0)
    # "No homework" denies "homework", but "coffee at no cost" does not deny "free coffee".
    deniers = np.array(
        [row for row in np.flatnonzero(leaning[:, _WISH] < 0) if not NEGATION.isdisjoint(words[row])], np.intp
    )
    unqualified = np.array([_FLIPPING.isdisjoint(text) for text in words]) & (leaning >= 0).all(axis=1)
    denier, denied = np.nonzero((shares[deniers] > _WHOLLY) & unqualified)
    signs[deniers[denier], denied] = signs[denied, deniers[denier]] = -1
    return signs


def leanings(words: Sequence[Sequence[str]]) -> Floats:
    """For each answer, -1, 0 or 1 on each scale, and last on whether it wants more or less."""
    signs = np.zeros((len(words), _WISH + 1), np.float32)
    for row, text in enumerate(words):
        if not _NOTABLE.isdisjoint(text) and sum(word not in FILLER for word in text) <= MAX_WORDS:
            for scale, sign in _leanings(text).items():
                signs[row, scale] = sign
    return signs


def _leanings(words: Sequence[str]) -> dict[int, int]:
    terms = terms_of(words)
    flipped = not _FLIPPING.isdisjoint(words)
    found = {scale: -sign if flipped else sign for scale, sign in (_ENDS[term] for term in terms if term in _ENDS)}
    negated = not NEGATION.isdisjoint(words)
    if found and flipped:
        return found
    if any("_" in term and term in FOR for term in terms):
        found[_WISH] = 1
    elif not AGAINST.isdisjoint(terms):
        found[_WISH] = 1 if negated else -1
    elif negated:
        found[_WISH] = -1
    elif not found and not FOR.isdisjoint(terms):  # Beside a scale's word, "more" only compares.
        found[_WISH] = 1
    return found
