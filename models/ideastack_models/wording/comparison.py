"""All that the wording says about each two answers of a room."""

from dataclasses import dataclass

from ideastack_models.arrays import Floats
from ideastack_models.corpus import Corpus
from ideastack_models.text.numbers import compare_amounts
from ideastack_models.text.overlap import shared_letters, shared_words
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.polarity import polarity


@dataclass(frozen=True)
class Wording:
    lengths: list[int]  # In words.
    letters: Floats
    shares: Floats
    polarity: Floats


def compare_wording(corpus: Corpus) -> Wording:
    words = [words_of(text) for text in corpus.texts]
    read = [
        words_of(corpus.readings[text]) if text in corpus.readings else own
        for text, own in zip(corpus.texts, words, strict=True)
    ]
    shares = shared_words(read)
    signs = polarity(words, shares)
    compare_amounts(read, signs)
    return Wording([len(text) for text in words], shared_letters(words), shares, signs)
