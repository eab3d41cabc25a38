"""The words of a job's texts: how common each is, in which languages, and which are slips for others."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

import numpy as np
import Stemmer
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints
from ideastack_models.text.frequencies import Frequencies
from ideastack_models.text.lexicon import NEGATION
from ideastack_models.text.stop_words import stop_words
from ideastack_models.text.tokens import is_unspaced, split_words, without_accents
from ideastack_models.text.typos import find_slips

READ_CHARACTERS = 400  # Wording is compared on the start of a long text.
MAIN_LANGUAGE_SHARE = 0.1
PHRASE_WORDS, FEWEST_SHARING = 3, 4  # Fewer shared words than a phrase are the texts' subject.
ORDINARY = 4.0  # The frequency that is assumed for a number, and for a run of an unspaced script.
COMMON = 5.0  # Stop lists also hold rarer words than this, and those may well be a subject.
GRAMMATICAL = 6.5  # Only articles, pronouns and the like are more frequent.


class Vocabulary:
    """A token is one use of a word in a text. Tokens are in the order of the texts."""

    def __init__(self, texts: Sequence[str], prompt: str = "") -> None:
        self.words_of = [split_words(text[:READ_CHARACTERS]) for text in texts]
        self.lengths: Ints = np.fromiter(map(len, self.words_of), np.intp, len(texts))
        used = [*chain.from_iterable(self.words_of), *split_words(prompt[:READ_CHARACTERS])]
        self.words = list(dict.fromkeys(used))
        self.unaccented = list(map(without_accents, self.words))
        self.number = {word: at for at, word in enumerate(self.words)}
        numbers = np.fromiter(map(self.number.__getitem__, used), np.intp, len(used))
        self.tokens: Ints = numbers[: self.lengths.sum()]
        self.rows: Ints = np.repeat(np.arange(len(texts)), self.lengths)  # The text of each token.
        self.uses: Floats = np.bincount(numbers).astype(np.float32)
        frequencies = Frequencies(self.words, self.uses)
        self.languages = frequencies.main_languages(MAIN_LANGUAGE_SHARE)
        unlisted = [word.isdecimal() or is_unspaced(word) for word in self.words]
        self.zipf: Floats = np.where(unlisted, np.float32(ORDINARY), frequencies.zipf)

    @cached_property
    def slips(self) -> dict[str, str]:
        """For each misspelt word, the word that was meant, where some text has that too."""
        return find_slips(self.words, self.unaccented, self.zipf, self.uses)

    @cached_property
    def misspelt(self) -> NDArray[np.bool_]:
        """For each text, whether it has a slip."""
        return self.texts_with([word in self.slips for word in self.words])

    @cached_property
    def stems(self) -> list[str]:
        """For each word, the stem of the word that was meant, in the main language and without accents."""
        return self.stem([self.slips.get(word, word) for word in self.words])

    @cached_property
    def rarest(self) -> Floats:
        """For each text, the frequency of its rarest word."""
        rarest = np.full(len(self.lengths), GRAMMATICAL, np.float32)
        np.minimum.at(rarest, self.rows, self.zipf[self.tokens])
        return rarest

    @cached_property
    def boilerplate(self) -> float:
        """The share of the wording that most texts have in common, as when a host asks all to finish one sentence."""
        users = np.bincount(np.unique(self.tokens * len(self.lengths) + self.rows) // len(self.lengths))
        shared = users >= max(FEWEST_SHARING, len(self.lengths) / 2)
        return float(shared[self.tokens].mean()) if shared.sum() >= PHRASE_WORDS else 0.0

    def texts_with(self, marked: Sequence[bool]) -> NDArray[np.bool_]:
        """For each text, whether it has any of the words that are marked."""
        found = np.zeros(len(self.lengths), bool)
        found[self.rows[np.array(marked, bool)[self.tokens]]] = True
        return found

    def stem(self, words: list[str]) -> list[str]:
        with suppress(IndexError, KeyError):  # No word is known, or Snowball lacks the language.
            words = Stemmer.Stemmer(self.languages[0], 0).stemWords(words)
        return words if "".join(words).isascii() else list(map(without_accents, words))

    def mended(self, text: str, row: int) -> str:
        """Text number `row`, in lower case and with the words that were meant."""
        text = text.lower()
        for word in filter(self.slips.__contains__, self.words_of[row]):
            text = text.replace(word, self.slips[word])
        return text

    def without_grammar(self, words: Sequence[str]) -> list[str]:
        return [word for word in words if word not in self._grammatical]

    def subject(self, words: Sequence[str]) -> frozenset[str]:
        """The stems of the words that say most."""
        telling = [word for word in words if word not in self.function_words] or self.without_grammar(words)
        return frozenset(self.stems[self.number[word]] if word in self.number else word for word in telling)

    @cached_property
    def function_words(self) -> set[str]:
        """The grammatical ones, and the common stop words."""
        return self._grammatical | (self._from(COMMON) & stop_words(self.languages))

    @cached_property
    def _grammatical(self) -> set[str]:
        return self._from(GRAMMATICAL)

    def _from(self, zipf: float) -> set[str]:
        frequent = (self.words[at] for at in np.flatnonzero(self.zipf >= zipf).tolist())
        return {word for word in frequent if without_accents(word) not in NEGATION}
