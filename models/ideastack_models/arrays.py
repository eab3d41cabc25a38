"""The kinds of array that pass between steps."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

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


def chunks(length: int, size: int = 4096) -> list[slice]:
    """Slices that cover `length` rows, so that no step copies a large job's vectors or holds the GIL for long."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def renumbered(labels: Ints) -> Ints:
    """The same clusters, numbered from 0 without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def sums_by(labels: Ints, rows: Floats) -> Floats:
    """For each label from 0 to the highest, the sum of its rows."""
    size = len(labels)
    membership = csc_array((np.ones(size, np.float32), labels, np.arange(size + 1)), (labels.max() + 1, size))
    sums: Floats = membership @ rows
    return sums
