"""Kernel ridge regression from a text's vector and its wording to its codes.

Its scores fall towards zero away from the examples, so it needs no counter-examples: one code with one example will do.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import normalize

from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.cancellation import checkpoint
from ideastack_models.codebook.centroids import Space

# By cross-validation on 1,392 coded comments, where a linear SVM on vectors and TF-IDF is about 0.01 behind.
PENALTY = 0.5
WORDING = 0.6  # The weight of shared character n-grams, beside the radial kernel on the vectors.
GAMMA = 0.87  # Of that kernel, for cosines scaled so that unrelated words have 0 with any encoder.
CHARACTERS = 1000  # Of a text, for its n-grams: bounds their time and memory.
AT_ONCE = 1024

# Hashed, so that a word that no example has still counts against a match. IDF gains nothing.
_NGRAMS = HashingVectorizer(
    analyzer="char", ngram_range=(3, 6), n_features=2**18, alternate_sign=False, norm=None, dtype=np.float32
)


@dataclass(frozen=True)
class Kernel:
    space: Space
    baseline: float  # The encoder's.

    def features(self, wordings: Sequence[str], vectors: Floats) -> tuple[Floats, csr_array]:
        ngrams = _NGRAMS.transform([f" {text[:CHARACTERS]} " for text in wordings])
        ngrams.data = 1 + np.log(ngrams.data)
        raw, projected = self._scales
        return np.hstack([raw**0.5 * vectors, projected**0.5 * self.space.points(vectors)]), normalize(ngrams)

    def between(self, ones: tuple[Floats, csr_array], others: tuple[Floats, csr_array]) -> Floats:
        similarity: Floats = np.exp(ones[0] @ others[0].T - sum(self._scales))
        similarity += WORDING * (ones[1] @ others[1].T).toarray()
        return similarity

    @property
    def _scales(self) -> tuple[float, float]:
        return GAMMA / (1 - self.baseline), GAMMA / (1 - self.space.baseline)


class Regression:
    """Exact if every example is a landmark. Otherwise Nyström's approximation, which still learns from them all."""

    def __init__(
        self, kernel: Kernel, wordings: Sequence[str], vectors: Floats, targets: csr_array, landmarks: Ints
    ) -> None:
        self._kernel = kernel
        self._landmarks = kernel.features([wordings[row] for row in landmarks], vectors[landmarks])
        among = kernel.between(self._landmarks, self._landmarks).astype(np.float64)
        if len(landmarks) == len(wordings):
            weights = KernelRidge(PENALTY, kernel="precomputed").fit(among, targets[landmarks].toarray()).dual_coef_
        else:
            # Two texts may have the same features. The ridge on the diagonal keeps the system solvable.
            normal = PENALTY * (among + 0.01 * np.eye(len(among)))
            moments = np.zeros((len(among), targets.shape[1]))
            for part in chunks(len(wordings), AT_ONCE):
                block = self._similarity(wordings[part], vectors[part]).astype(np.float64)
                normal += block.T @ block
                moments += (targets[part].T @ block).T
            weights = solve(normal, moments, assume_a="pos")
        self._weights: Floats = weights.astype(np.float32).reshape(len(landmarks), -1)

    def predict(self, wordings: Sequence[str], vectors: Floats) -> Floats:
        scores: Floats = self._similarity(wordings, vectors) @ self._weights
        return scores

    def _similarity(self, wordings: Sequence[str], vectors: Floats) -> Floats:
        checkpoint()
        return self._kernel.between(self._kernel.features(wordings, vectors), self._landmarks)
