"""A job's distinct answers: its texts, with those that are one answer typed in different ways taken together."""

import zlib
from collections.abc import Hashable, Sequence, Sized

import numpy as np

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_models.arrays import Floats, Ints
from ideastack_models.corpus import Corpus
from ideastack_models.methods.elbow.weights import Probes
from ideastack_models.text import numbers
from ideastack_models.text.cleaning import bare, fold, symbols
from ideastack_models.text.frequencies import RAREST
from ideastack_models.text.lexicon import DEGREE, terms_of
from ideastack_models.text.overlap import Overlap
from ideastack_models.text.polarity import Polarity
from ideastack_models.text.tokens import split_words

NO_AMOUNT = -1
NO_UNIT = 0
UNKNOWN = 0.8  # The chance from which the encoder is taken not to know a text.
SHORT = 4  # Words. A longer answer is no option and no amount, and its spelling as a whole says little.
# "Many people" are two in a room of 20, four in a room of 80, and eight from 320 on.
MANY = (2, 8)
ITEMS_PER_SQUARED_REPEAT = 5


class Answers:
    """Repeated answers come first, and the rest in the order of a hash.

    So the first so many are a sample, which a few more answers hardly change.
    """

    def __init__(self, corpus: Corpus, probes: Probes) -> None:
        self.corpus, self.probes, self.vocabulary = corpus, probes, corpus.vocabulary
        self.overlap = Overlap(self.vocabulary)
        amounts = _amounts(corpus)
        original = _originals(corpus, amounts)
        counts = np.bincount(original, corpus.counts).astype(np.intp)
        rows = np.flatnonzero(counts)
        hashes = np.array([zlib.crc32(fold(corpus.texts[row]).encode()) for row in rows.tolist()])
        self.text_rows: Ints = rows[np.lexsort((hashes, -counts[rows]))]  # Of each answer's best-typed text.
        self.counts: Ints = counts[self.text_rows]
        self.of_text: Ints = np.argsort(self.text_rows)[np.searchsorted(rows, original)]
        self.lengths: Ints = self.vocabulary.lengths[self.text_rows]
        many = np.clip(np.sqrt(counts.sum() / ITEMS_PER_SQUARED_REPEAT), *MANY)
        self.is_short = self.lengths <= SHORT
        self.is_choice = self.is_short & (self.counts >= many)
        spellings = np.array([" ".join(words[:SHORT]) for words in self.vocabulary.words_of], object)
        self.spellings = spellings[self.text_rows]
        self.options, self.grades = self._options()
        self.leanings: Floats = (corpus.vectors @ probes.leanings)[self.text_rows]
        self.strengths: Floats = np.linalg.norm(self.leanings, axis=1)
        self.polarity = Polarity(self.vocabulary, self.text_rows)
        self.unknown = probes.unknown.chance(corpus.vectors)[self.text_rows]
        self.is_known = self.unknown < UNKNOWN
        unlisted = np.isclose(self.vocabulary.rarest[self.text_rows], RAREST)
        self.is_nonsense = ~self.is_known & unlisted & (self.lengths == 1)
        self.non_answer = probes.non_answer.chance(corpus.vectors)[self.text_rows]
        self.are_amounts = _are_most(amounts, corpus)
        self.amounts, self.units = self._numbered(amounts)

    def __len__(self) -> int:
        return len(self.text_rows)

    def vectors(self, rows: Ints | slice) -> Floats:
        return self.corpus.vectors[self.text_rows[rows]]

    def _options(self) -> tuple[Ints, Ints]:
        """Two numbers for each choice: one that only its inflections share, and one for its symbols and any "very"."""
        options, grades = np.zeros((2, len(self)), np.intp)
        seen: dict[Hashable, int] = {}
        for at in np.flatnonzero(self.is_choice).tolist():
            words = self.vocabulary.words_of[self.text_rows[at]]
            grade = symbols(self.corpus.texts[self.text_rows[at]]), DEGREE.isdisjoint(terms_of(words))
            stems = (self.vocabulary.stems[self.vocabulary.number[word]] for word in words)
            options[at], grades[at] = seen.setdefault((grade, *stems), len(seen)), seen.setdefault(grade, len(seen))
        return options, grades

    def _numbered(self, amounts: dict[int, numbers.Amount]) -> tuple[Ints, Ints]:
        """Each answer's amount and its unit, as numbers that are equal where those are."""
        values, units = np.full(len(self), NO_AMOUNT, np.intp), np.full(len(self), NO_UNIT, np.intp)
        seen: dict[Hashable, int] = {frozenset(): NO_UNIT}
        for row, amount in amounts.items():
            values[self.of_text[row]] = seen.setdefault(amount.value, len(seen))
            units[self.of_text[row]] = seen.setdefault(self.vocabulary.subject(split_words(amount.rest)), len(seen))
        return values, units


def _amounts(corpus: Corpus) -> dict[int, numbers.Amount]:
    """By row."""
    amounts = _amounts_in(corpus, corpus.vocabulary.languages)
    if _are_most(amounts, corpus):  # Among numbers, a lone word of another language is likely one too.
        others = _amounts_in(corpus, tuple(CORE_LANGUAGES))
        return {row: amount for row, amount in others.items() if not amount.rest} | amounts
    return amounts


def _are_most(amounts: Sized, corpus: Corpus) -> bool:
    return 2 * len(amounts) > len(corpus.texts)


def _amounts_in(corpus: Corpus, languages: Sequence[str]) -> dict[int, numbers.Amount]:
    vocabulary, words = corpus.vocabulary, corpus.vocabulary.words_of
    marked = vocabulary.texts_with(numbers.may_be_numbers(vocabulary.unaccented, languages))
    rows = np.flatnonzero(marked & (vocabulary.lengths <= SHORT)).tolist()
    return {row: found for row in rows if (found := numbers.find_amount(corpus.wordings[row], words[row], languages))}


def _originals(corpus: Corpus, amounts: dict[int, numbers.Amount]) -> Ints:
    """For each text, the row of the best-typed text that differs from it only in marks, slips or a number's form."""
    vocabulary = corpus.vocabulary
    keys: list[Hashable] = [bare(fold(text)) for text in corpus.texts]
    for row, amount in amounts.items():
        keys[row] = amount.value, symbols(amount.rest), *vocabulary.without_grammar(split_words(amount.rest))
    for row in np.flatnonzero(vocabulary.misspelt).tolist():
        keys[row] = bare(fold(vocabulary.mended(corpus.texts[row], row)))
    lengths = np.array([len(text) for text in corpus.texts])
    worst_first = np.lexsort((lengths, -corpus.counts, vocabulary.misspelt))[::-1].tolist()
    best = {keys[row]: row for row in worst_first}
    return np.array([best[key] for key in keys], np.intp)
