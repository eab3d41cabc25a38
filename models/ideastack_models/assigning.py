"""Puts new texts into finished groups, by the nearest centroid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from ideastack_models.arrays import Floats, Ints, chunks, lengths_of, members_of, unit
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.methods.elbow.opposites import NEARLY_THE_SAME, SHORT, opposition_features
from ideastack_models.methods.elbow.vetoes import SAME_SUBJECT, SURELY_OPPOSED
from ideastack_models.methods.elbow.weights import weights_of

# On labelled rooms split in halves, 0.3 to 0.4 score alike, and 0.35 leaves out 96% of another room's answers.
NEAR_ENOUGH = 0.35
LETTERS = 0.4  # The weight of shared spelling beside the cosine. It adds 0.015 to the pair F1 there.
READ_CHARACTERS = 300  # In a longer text, shared letters say little.
_TRIGRAMS = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 3), binary=True, n_features=2**18, dtype=np.float32)


class Centroids:
    """A few arrays and no model, so that it pickles small. `wordings` are None where only vectors are known."""

    def __init__(
        self, vectors: Floats, wordings: Sequence[str] | None, labels: Ints, prompt_vector: Floats, signature: Floats
    ) -> None:
        self._signature, self._prompt_vector = signature, prompt_vector
        self._mean = gentle_mean(vectors[vectors.any(axis=1)])
        rows = np.flatnonzero(labels >= 0)
        members = csr_array(
            (np.ones(len(rows), np.float32), (labels[rows], rows)), (labels.max(initial=0) + 1, len(labels))
        )
        with one_blas_thread():
            centred = self._centred(vectors)
            self._centres = unit(members @ centred)
            self._typical = np.zeros((len(self._centres), vectors.shape[1]), np.float16)  # Each group's central member.
            for own in members_of(labels):
                self._typical[labels[own[0]]] = vectors[own[np.argmax(centred[own] @ self._centres[labels[own[0]]])]]
        self._letters = normalize(members @ _letters(wordings)) if wordings else None

    @property
    def dimensions(self) -> int:
        return len(self._mean)

    def assign(self, vectors: Floats, wordings: Sequence[str] | None) -> Ints:
        """Each row's group, or -1 where none is near enough."""
        labels = np.full(len(vectors), -1, np.intp)
        with one_blas_thread():
            for part in chunks(len(vectors), 1024):
                some, read = vectors[part], wordings[part] if wordings else None
                nearness = self._centred(some) @ self._centres.T
                if read and self._letters is not None:
                    nearness += LETTERS * (self._letters @ _letters(read).T).toarray().T
                nearest = nearness.argmax(axis=1)
                fits = (nearness.max(axis=1) > NEAR_ENOUGH) & some.any(axis=1)
                if self._signature.any():
                    fits &= ~self._opposed(some, read, self._typical[nearest].astype(np.float32))
                labels[part] = np.where(fits, nearest, -1)
        return labels

    def _opposed(self, vectors: Floats, wordings: Sequence[str] | None, others: Floats) -> NDArray[np.bool_]:
        """Whether each row says the opposite of its other: "too hard" is near "too easy", and does not belong there."""
        probes = weights_of(self._signature).probes
        one, other, cosines = vectors @ probes.leanings, others @ probes.leanings, (vectors * others).sum(axis=1)
        strengths = lengths_of(one), lengths_of(other)
        log_odds = probes.opposed.log_odds(opposition_features(cosines, (one * other).sum(axis=1), *strengths))
        is_short = np.array([text.count(" ") < SHORT for text in wordings] if wordings else False)
        checked: NDArray[np.bool_] = cosines > np.where(is_short, SAME_SUBJECT, NEARLY_THE_SAME)
        return checked & (log_odds > SURELY_OPPOSED)

    def _centred(self, vectors: Floats) -> Floats:
        """As the default method compares answers: by their meanings and topics, less what the room shares."""
        if not self._signature.any():
            return centre(vectors, self._prompt_vector, self._mean)
        probes = weights_of(self._signature).probes
        spaces = [
            centre(vectors @ projection, unit(self._prompt_vector @ projection), self._mean @ projection)
            for projection in (probes.meanings, probes.topics)
        ]
        return unit(np.hstack(spaces))


def _letters(wordings: Sequence[str]) -> csr_array:
    return csr_array(_TRIGRAMS.transform([text[:READ_CHARACTERS] for text in wordings]))
