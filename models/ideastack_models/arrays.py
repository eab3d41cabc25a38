"""The kinds of array that pass between steps."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Floats = vectors / np.maximum(lengths, np.float32(1e-6))
    return scaled


def members_of(labels: Ints) -> list[Ints]:
    """The rows of each label from 0 up, in the order of the labels."""
    rows = np.flatnonzero(labels >= 0)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(labels[rows])) + 1) if len(rows) else []
