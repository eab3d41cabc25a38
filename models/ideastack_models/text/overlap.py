"""Sparse TF-IDF vectors of texts' stems and of their letters, for how much wording two texts share."""

import numpy as np
from scipy.sparse import csr_array

from ideastack_models.arrays import Floats, Ints
from ideastack_models.text.vocabulary import Vocabulary

HALF_WEIGHT = 6.0  # Smooth inverse frequency (Arora et al., 2017): a word of this Zipf frequency counts half.
_MIXER = 1_114_112  # The number of code points.


class Overlap:
    def __init__(self, vocabulary: Vocabulary) -> None:
        size, words = len(vocabulary.lengths), len(vocabulary.words)
        number = {stem: at for at, stem in enumerate(dict.fromkeys(vocabulary.stems))}
        stem_of = np.fromiter(map(number.__getitem__, vocabulary.stems), np.intp, words)
        weights = np.ones(len(number), np.float32)
        np.minimum.at(weights, stem_of, 1 / (1 + 10 ** (vocabulary.zipf - HALF_WEIGHT)))
        rows, stems = np.divmod(np.unique(vocabulary.rows * words + stem_of[vocabulary.tokens]), words)
        uses = np.bincount(stems, minlength=len(number))
        self._stem_weights = _inverse_frequency(uses, size)
        self._stems = _matrix(weights[stems], rows, stems, size, len(number))
        spellers, trigrams = _trigrams(list(number))
        trigram_weights = _inverse_frequency(np.bincount(trigrams, uses[spellers]).astype(np.intp), size)
        self._trigrams = _matrix(trigram_weights[trigrams], spellers, trigrams, len(number), len(trigram_weights))

    def vectors(self, rows: Ints) -> tuple[csr_array, csr_array]:
        """For these texts, the vectors of their stems and the unit vectors of those stems' letter trigrams."""
        stems = self._stems[rows]
        letters = stems @ self._trigrams
        letters.data /= np.repeat(np.sqrt(squared_lengths(letters)), np.diff(letters.indptr))
        stems.data *= self._stem_weights[stems.indices]
        return stems, letters


def squared_lengths(vectors: csr_array) -> Floats:
    rows = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    return np.bincount(rows, vectors.data**2, vectors.shape[0]).astype(np.float32) + np.float32(1e-6)


def _trigrams(stems: list[str]) -> tuple[Ints, Ints]:
    """For each trigram of each stem, with a space at both ends: the stem's number and its own."""
    letters = np.frombuffer(f" {' '.join(stems)} ".encode("utf-32-le"), np.uint32).astype(np.intp)
    spaces = letters[1:-1] == ord(" ")
    codes = (letters[:-2] * _MIXER + letters[1:-1]) * _MIXER + letters[2:]
    return np.cumsum(spaces)[~spaces], np.unique(codes[~spaces], return_inverse=True)[1]


def _inverse_frequency(uses: Ints, size: int) -> Floats:
    weights: Floats = (1 + np.log((size + 1) / (np.minimum(uses, size) + 1))).astype(np.float32)
    return weights


def _matrix(values: Floats, sorted_rows: Ints, columns: Ints, height: int, width: int) -> csr_array:
    return csr_array((values, columns, np.searchsorted(sorted_rows, np.arange(height + 1))), (height, width))
