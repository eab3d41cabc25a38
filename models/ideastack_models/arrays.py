"""The kinds of array that pass between steps."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]


def lengths_of(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return lengths


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one; a zero row stays zero."""
    scaled: Floats = vectors / np.maximum(lengths_of(vectors)[..., None], np.float32(1e-6))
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
    """The same clusters, numbered from 0 without gaps. No label may be negative."""
    numbers: Ints = np.cumsum(np.bincount(labels) > 0) - 1
    return numbers[labels]


def sums_by[Rows: (Floats, NDArray[np.float64])](labels: Ints, rows: Rows) -> Rows:
    """For each label from 0 to the highest, the sum of its rows."""
    size = len(labels)
    membership = csc_array((np.ones(size, np.float32), labels, np.arange(size + 1)), (labels.max() + 1, size))
    sums: Rows = membership @ rows
    return sums


def highest(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, the highest first."""
    if not count:
        return np.empty((len(scores), 0), np.intp)
    columns = np.argpartition(-scores, count - 1, axis=1)[:, :count]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable"), 1)


def logistic(log_odds: Floats) -> Floats:
    """By NumPy's tanh, which is vectorised, unlike SciPy's `expit`."""
    return (0.5 + 0.5 * np.tanh(log_odds / 2)).astype(np.float32, copy=False)
