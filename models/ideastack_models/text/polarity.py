"""Which way a short answer leans, by the word lists. They decide only between two answers on the very same subject."""

from collections.abc import Sequence

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.text import lexicon
from ideastack_models.text.lexicon import terms_of
from ideastack_models.text.vocabulary import Vocabulary

MAX_WORDS = 12  # In a longer answer, a list cannot tell what is being denied.
COMPLAINT, WISH = 1, -1  # "Too cold" and "warmer" take opposite ends of a scale, and yet agree.

_ENDS = {
    word: (scale, sign)
    for scale, ends in enumerate(lexicon.SCALES)
    for sign, end in zip((1, -1), ends, strict=True)
    for word in end
}
_WANTING = len(lexicon.SCALES)  # The last scale: more of a thing, or less.
_FLIPPING = lexicon.NEGATION | lexicon.LESSENING
_TERMS = {*_ENDS, *_FLIPPING, *lexicon.FOR, *lexicon.AGAINST}
_NOTABLE = frozenset(term.partition("_")[0] for term in _TERMS)


class Polarity:
    """Of the texts in these `rows` of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, rows: Ints) -> None:
        self.subjects: Ints = np.full(len(rows), -1, np.intp)  # Numbered, for the texts that the lists say anything of.
        self._signs = np.zeros((len(rows), _WANTING + 1), np.int8)
        self._denies = np.zeros(len(rows), bool)
        self._forms = np.zeros(len(rows), np.int8)
        seen: dict[frozenset[str], int] = {}
        short = vocabulary.lengths[rows] <= MAX_WORDS
        notable = vocabulary.texts_with([word in _NOTABLE for word in vocabulary.unaccented])[rows]
        for at in np.flatnonzero(short & notable).tolist():
            words = vocabulary.words_of[rows[at]]
            terms = terms_of(words)
            if leanings := _leanings(terms):
                for scale, sign in leanings.items():
                    self._signs[at, scale] = sign
                self._forms[at] = _form(terms[1::2])
                self.subjects[at] = seen.setdefault(vocabulary.subject(_subject(words, terms)), len(seen))
                self._denies[at] = leanings == {_WANTING: -1} and not lexicon.NEGATION.isdisjoint(terms)
        # "No homework" also opposes a plain "homework", which leans no way.
        denied_subjects = set(self.subjects[self._denies].tolist())
        denied = {subject: number for subject, number in seen.items() if number in denied_subjects}
        stems = set().union(*denied)
        on_those = vocabulary.texts_with([stem in stems for stem in vocabulary.stems])[rows]
        for at in np.flatnonzero(short & ~notable & on_those).tolist():
            self.subjects[at] = denied.get(vocabulary.subject(vocabulary.words_of[rows[at]]), -1)

    def signs(self, left: Ints, right: Ints) -> Floats:
        """For these pairs: -1 if they are opposed, 1 if they lean the same way, and 0 if the lists cannot say."""
        signs, subjects = np.zeros(len(left), np.float32), self.subjects[left]
        pairs = np.flatnonzero((subjects == self.subjects[right]) & (subjects >= 0))
        if not len(pairs):
            return signs
        left, right = left[pairs], right[pairs]
        one, other = self._signs[left], self._signs[right]
        other[self._forms[left] * self._forms[right] == COMPLAINT * WISH] *= -1
        leans, other_leans = one.any(axis=1), other.any(axis=1)
        opposed = (one * other < 0).any(axis=1) | (self._denies[left] & ~other_leans) | (self._denies[right] & ~leans)
        signs[pairs] = np.where(opposed, -1, leans & (one == other).all(axis=1))
        return signs


def _leanings(terms: Sequence[str]) -> dict[int, int]:
    """-1 or 1 on each scale that the text speaks of."""
    flipped, negated = not _FLIPPING.isdisjoint(terms), not lexicon.NEGATION.isdisjoint(terms)
    found = {scale: -sign if flipped else sign for scale, sign in (_ENDS[term] for term in terms if term in _ENDS)}
    if found and flipped:
        return found
    if not lexicon.FOR.isdisjoint(terms[::2]):  # A pair, such as "not enough".
        found[_WANTING] = 1
    elif not lexicon.AGAINST.isdisjoint(terms):
        found[_WANTING] = 1 if negated else -1
    elif negated:
        found[_WANTING] = -1
    elif terms[-1] not in _ENDS and not lexicon.FOR.isdisjoint(terms):  # In "more difficult", "more" only compares.
        found[_WANTING] = 1
    return found


def _form(words: Sequence[str]) -> int:
    for at, word in enumerate(words):
        if word in _ENDS:
            if not lexicon.EXCESS.isdisjoint(words[max(at - 1, 0) : at + 2]):
                return COMPLAINT
            if word.endswith(lexicon.COMPARATIVE_ENDINGS) and lexicon.DEGREE.isdisjoint(words):
                return WISH
            return WISH if at and words[at - 1] in lexicon.COMPARATIVE else 0
    return 0


def _subject(words: Sequence[str], terms: Sequence[str]) -> list[str]:
    """The words that neither lean nor say how much."""
    paired = [False, *(pair in _TERMS for pair in terms[::2])]
    return [
        word
        for at, (word, plain) in enumerate(zip(words, terms[1::2], strict=True))
        if not (plain in _TERMS or plain in lexicon.DEGREE or plain in lexicon.EXCESS or paired[at] or paired[at + 1])
    ]
