"""How near a text is to the centre of a group, on one scale for every encoder."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ideastack_models.arrays import Floats, unit
from ideastack_models.encoders import Encoder


@dataclass(frozen=True)
class Space:
    """Where one concern is one place: an encoder's vectors, through the `meanings` probe."""

    meanings: Floats
    baseline: float  # The cosine of unrelated words there.

    @classmethod
    def of(cls, encoder: Encoder, meanings: Floats) -> Self:
        if len(encoder.signature) < 2:  # The caller's own vectors, which have no probes.
            return cls(meanings, encoder.baseline)
        words = unit(encoder.signature @ meanings)
        return cls(meanings, min(0.95, float(np.median((words @ words.T)[np.triu_indices(len(words), 1)]))))

    def points(self, vectors: Floats) -> Floats:
        return unit(vectors @ self.meanings)

    def nearness(self, points: Floats, centroids: Floats) -> Floats:
        """The cosine of each point to each mean of points, once what unrelated words share is taken out of both."""
        lengths = np.einsum("ij,ij->i", centroids, centroids) - self.baseline
        cosines = (points @ centroids.T - self.baseline) / np.sqrt(np.maximum(lengths, 1e-3) * (1 - self.baseline))
        nearness: Floats = cosines.clip(0, 1)
        return nearness
