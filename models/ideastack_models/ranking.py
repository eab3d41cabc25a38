"""The best few of many scores."""

import numpy as np

from ideastack_models.arrays import Floats, Ints


def highest(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, the highest first."""
    if not count:
        return np.empty((len(scores), 0), np.intp)
    columns = np.argpartition(-scores, count - 1, axis=1)[:, :count]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable"), 1)
