"""Truncated SVD. On centred rows it is PCA."""

import numpy as np

from ideastack_models.arrays import Floats

KEPT_VARIANCE = 0.9  # Loses nothing on labelled rooms; 0.5 does.


def svd(rows: Floats, rank: int | None = None) -> Floats:
    """The rows along their main axes."""
    points: Floats = rows @ main_axes(rows, rank)
    return points


def main_axes(rows: Floats, rank: int | None = None) -> Floats:
    """Orthonormal columns, the most telling first, that keep most of the variance.

    Given a `rank` below the rows' own, there are no more than that, found by one subspace iteration from some of them:
    an exact decomposition takes longer than all the rest of a room's grouping.
    """
    if rank is not None and rank < min(rows.shape):
        sketch = rows[np.linspace(0, len(rows) - 1, rank).astype(np.intp)]
        basis = _exact_axes(sketch @ rows.T @ rows, 1)
        axes: Floats = basis @ _exact_axes(rows @ basis, 1)
        return axes
    return _exact_axes(rows, KEPT_VARIANCE)


def _exact_axes(rows: Floats, kept_variance: float) -> Floats:
    """By the eigenvectors of the smaller Gram matrix, in a third of the time of LAPACK's SVD."""
    wide, precise = len(rows) < rows.shape[1], rows.astype(np.float64)
    variances, directions = np.linalg.eigh(precise @ precise.T if wide else precise.T @ precise)
    explained = np.cumsum(variances[::-1])
    kept = int(np.argmax(explained >= (kept_variance - 1e-9) * explained[-1])) + 1
    variances, directions = variances[::-1][:kept], directions[:, ::-1][:, :kept]
    axes: Floats = precise.T @ (directions / np.sqrt(np.maximum(variances, 1e-12))) if wide else directions
    return axes.astype(np.float32)
