"""What tells a room's answers apart."""

import numpy as np

from ideastack_models.arrays import Floats, unit

KEPT_VARIANCE = 0.9  # Loses nothing on labelled rooms; 0.5 does.


def focus(vectors: Floats, prompt_vector: Floats, mean: Floats | None = None) -> Floats:
    """Take out what all answers share: the prompt's direction and the room's mean, if not that of these vectors."""
    offsets = vectors - (vectors.mean(axis=0) if mean is None else mean)
    if prompt_vector.any():
        offsets -= np.outer(offsets @ prompt_vector, prompt_vector)
    return unit(offsets)


def reduce(vectors: Floats) -> Floats:
    """SVD, keeping most of the variance."""
    if len(vectors) > vectors.shape[1]:
        return vectors @ main_axes(vectors)
    variances, directions = _largest(vectors @ vectors.T)
    return directions * np.sqrt(np.maximum(variances, 0))


def main_axes(vectors: Floats) -> Floats:
    """The columns that `reduce` projects on, the most telling first."""
    return _largest(vectors.T @ vectors)[1]


def _largest(products: Floats) -> tuple[Floats, Floats]:
    # The eigenvectors of the smaller product are the SVD's, in a third of the time.
    variances, directions = np.linalg.eigh(products)
    explained = np.cumsum(variances[::-1])
    kept = int(np.argmax(explained >= KEPT_VARIANCE * explained[-1])) + 1
    return variances[::-1][:kept], np.ascontiguousarray(directions[:, ::-1][:, :kept])
