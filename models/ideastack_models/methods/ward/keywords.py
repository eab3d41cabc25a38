"""What a group of keywords says about its theme: further keywords, and its main direction."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, chunks, highest, unit
from ideastack_models.clustering.svd import svd
from ideastack_models.corpus import Corpus
from ideastack_models.encoders.word_vectors import WordVectors
from ideastack_models.text.cleaning import clean, fold

# Vector files list the most frequent words first, and end in misspellings.
VOCABULARY_SEARCHED = 50_000
_CENTRES_AT_ONCE = 128


def suggest(corpus: Corpus, clusters: Sequence[Ints], options: Options) -> list[list[str]]:
    """For each cluster, the candidates nearest its centre that the room does not hold already."""
    if not options.suggestions:
        return [[] for _ in clusters]
    words, vectors = _candidates(corpus, options)
    suggestions = []
    for part in chunks(len(clusters), _CENTRES_AT_ONCE):
        nearest = highest(corpus.totals(clusters[part]) @ vectors.T, min(options.suggestions, len(words)))
        suggestions += [[words[at] for at in row] for row in nearest]
    return suggestions


def main_axis(members: Floats) -> Ints:
    """The members' order along their first principal component."""
    positions = svd(members - members.mean(axis=0))[:, 0]
    # A component's sign is arbitrary: start from the end that the first member is nearer.
    return np.argsort(-positions if positions[0] > 0 else positions, kind="stable")


def _candidates(corpus: Corpus, options: Options) -> tuple[list[str], Floats]:
    backend = corpus.encoder.backend
    if options.candidates or not isinstance(backend, WordVectors):
        spellings, vectors = _encoded(sorted(options.candidates), corpus.encoder.encode)
    else:
        spellings, vectors = _vocabulary(backend)
    taken = {*map(fold, corpus.texts), *(fold(clean(text)) for text in options.ignore)}
    new = vectors.any(axis=1) & np.array([key not in taken for key in spellings], bool)
    return list(compress(spellings.values(), new)), vectors[new]


@lru_cache(maxsize=1)
def _vocabulary(backend: WordVectors) -> tuple[dict[str, str], Floats]:
    """Kept, since a live job asks at every draft; and not through the encoder, whose cache it would only flush."""
    return _encoded(backend.vocabulary[:VOCABULARY_SEARCHED], backend.compute)


def _encoded(words: Sequence[str], encode: Callable[[Sequence[str]], Floats]) -> tuple[dict[str, str], Floats]:
    """The first spelling of each word, by its fold, and their unit vectors."""
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(fold(clean(word)), word)
    return spellings, unit(encode([clean(word) for word in spellings.values()]))
