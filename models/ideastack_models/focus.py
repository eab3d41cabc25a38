"""What tells a room's answers apart."""

import numpy as np

from ideastack_models.arrays import Floats, unit

KEPT_VARIANCE = 0.9  # Loses nothing on labelled rooms; 0.5 does.


def focus(vectors: Floats, prompt_vector: Floats) -> Floats:
    """Take out what all answers share: the prompt's direction and the room's mean."""
    vectors = vectors - np.outer(vectors @ prompt_vector, prompt_vector)
    return unit(vectors - vectors.mean(axis=0))


def reduce(vectors: Floats) -> Floats:
    """SVD, keeping most of the variance."""
    left, lengths, _ = np.linalg.svd(vectors, full_matrices=False)
    variance = np.cumsum(lengths**2)
    kept = int(np.searchsorted(variance, KEPT_VARIANCE * variance[-1])) + 1
    reduced: Floats = left[:, :kept] * lengths[:kept]
    return reduced
