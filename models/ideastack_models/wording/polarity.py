"""Which answers say opposite things. Encoders put "too easy" beside "too hard"; a host would not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.text.overlap import shared_words
from ideastack_models.wording.lexicon import (
    AGAINST,
    DEGREE,
    DENYING_PREFIXES,
    FILLER,
    FOR,
    LESSENING,
    NEGATION,
    SCALES,
    terms_of,
)

MAX_WORDS = 6  # Not counting filler. In a longer answer, a word list cannot tell what is being denied,
MAX_SENTENCE = 25  # so up to here it is compared only with one that is nearly the same,
NEARLY_THE_SAME = 0.8  # sharing this much of their subjects.
OPPOSED = -3.0  # The likeness of opposed answers: one such pair outweighs several that belong together.
# Measured on labelled rooms: comparing all leanings parted more pairs that people had joined.
BRIEF = 2  # Subject words, or one more if they share one. "More homework" opposes "ban assignments".
SAME_SUBJECT = 0.6  # The share of one answer's subject that the other has to have.
DENIABLE = 4  # Letters. A shorter word is often the end of another by chance.
_WHOLLY = 0.99

_ENDS = {
    word: (scale, sign)
    for scale, ends in enumerate(SCALES)
    for sign, end in zip((1, -1), ends, strict=True)
    for word in end
}
_WISH = len(SCALES)
_FLIPPING = NEGATION | LESSENING
NOTABLE = frozenset(term.partition("_")[0] for term in [*_ENDS, *_FLIPPING, *FOR, *AGAINST])
_NO_SUBJECT = NOTABLE | FILLER | DEGREE


def polarity(words: Sequence[Sequence[str]], shares: Floats) -> Floats:
    """For each two answers: -1 if they are opposed, 1 if they lean the same way about the same thing, else 0.

    `shares` is their `shared_words`.
    """
    leaning = leanings(words, MAX_SENTENCE)
    signs = np.zeros_like(shares)
    rows = np.flatnonzero(leaning.any(axis=1))
    if len(rows) > 1:
        signs[np.ix_(rows, rows)] = _compare(leaning[rows], [words[row] for row in rows.tolist()])
    # "No homework" denies "homework", but "coffee at no cost" does not deny "free coffee".
    deniers = np.flatnonzero((leaning[:, _WISH] < 0) & [not NEGATION.isdisjoint(text) for text in words])
    if len(deniers):
        unqualified = np.array([_FLIPPING.isdisjoint(text) for text in words]) & (leaning >= 0).all(axis=1)
        denier, denied = np.nonzero((shares[deniers] > _WHOLLY) & unqualified)
        signs[deniers[denier], denied] = signs[denied, deniers[denier]] = -1
    for plain, prefixed in _denied_by_prefix(words):
        both = [*plain, *prefixed]
        side = np.array([_FLIPPING.isdisjoint(words[row]) == (at < len(plain)) for at, row in enumerate(both)])
        signs[np.ix_(both, both)] = np.where(side != side[:, None], -1, signs[np.ix_(both, both)])
    return signs


def _compare(leaning: Floats, words: Sequence[Sequence[str]]) -> Ints:
    """Leanings count only on one subject: "a small corner shop" says nothing against "a big box of old toy cars"."""
    subjects = [[word for word in text if word not in _NO_SUBJECT] for text in words]
    sizes, shares = np.array([len(subject) for subject in subjects]), shared_words(subjects)
    longer, bare = np.maximum(sizes, sizes[:, None]), sizes == 0
    comparable = bare | (longer <= BRIEF + (shares > 0)) | (shares >= SAME_SUBJECT)
    short = np.array([_length(text) <= MAX_WORDS for text in words])
    comparable = np.where(short & short[:, None], comparable, np.minimum(shares, shares.T) >= NEARLY_THE_SAME)
    agreed, compared = leaning @ leaning.T, np.abs(leaning) @ np.abs(leaning).T
    rated = bare & leaning[:, :_WISH].any(axis=1)
    same = (agreed == agreed.diagonal()) & ((shares > _WHOLLY) | (rated & rated[:, None]))
    return np.where((agreed < compared) & (comparable | comparable.T), -1, same & same.T)


def _denied_by_prefix(words: Sequence[Sequence[str]]) -> Iterator[tuple[list[int], list[int]]]:
    """For each word like "relevant", the short answers that have it, and those that have "irrelevant"."""
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(words):
        for word in text if len(text) <= MAX_WORDS else ():
            rows[word].append(row)
    for word in rows:
        for prefix in DENYING_PREFIXES if word.startswith(DENYING_PREFIXES) else ():
            if word.startswith(prefix) and len(plain := word[len(prefix) :]) >= DENIABLE and plain in rows:
                yield rows[plain], rows[word]


def leanings(words: Sequence[Sequence[str]], most_words: int = MAX_WORDS) -> Floats:
    """For each answer, -1, 0 or 1 on each scale, and last on whether it wants more or less."""
    signs = np.zeros((len(words), _WISH + 1), np.float32)
    for row, text in enumerate(words):
        if not NOTABLE.isdisjoint(text) and _length(text) <= most_words:
            for scale, sign in _leanings(text).items():
                signs[row, scale] = sign
    return signs


def _length(words: Sequence[str]) -> int:
    return sum(word not in FILLER for word in words)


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
    elif words[-1] not in _ENDS and not FOR.isdisjoint(terms):  # In "more difficult", "more" only compares.
        found[_WISH] = 1
    return found
