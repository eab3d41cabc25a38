"""Agglomerative trees, and their cuts."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage

from ideastack_models.arrays import Floats, Ints, renumbered
from ideastack_models.encoders.threads import share_out

Method = Literal["average", "ward"]

_ROWS_AT_ONCE = 256


class Tree:
    """Merge i joins two nodes, at a height, into node `leaves` + i. `distances` are in SciPy's condensed form."""

    def __init__(self, distances: NDArray[np.float64], method: Method = "average") -> None:
        merges = linkage(distances, method) if len(distances) else np.empty((0, 4))
        self.leaves = len(merges) + 1
        self.children: Ints = merges[:, :2].astype(np.intp)
        self.heights: NDArray[np.float64] = merges[:, 2]
        self.sizes: Ints = np.concatenate([np.ones(self.leaves), merges[:, 3]]).astype(np.intp)  # Of each node.

    def after(self, merges: int) -> Ints:
        """The leaves' clusters after the first so many merges."""
        parents = np.arange(2 * self.leaves - 1)
        parents[self.children[:merges]] = self.leaves + np.arange(merges)[:, None]
        while not np.array_equal(ancestors := parents[parents], parents):
            parents = ancestors
        return renumbered(parents[: self.leaves])

    def cut(self, height: float) -> Ints:
        """The leaves' clusters after the merges up to this height."""
        return self.after(self.merges_up_to(height))

    def merges_up_to(self, height: float) -> int:
        return int(np.searchsorted(self.heights, height, side="right"))

    def groups_after_each_merge(self, counts: Ints) -> Ints:
        """From no merge to all. A leaf that holds several items is a group from the start."""
        joined = np.concatenate([counts > 1, np.ones(self.leaves - 1, bool)])[self.children].sum(axis=1)
        return np.cumsum([(counts > 1).sum(), *(1 - joined)], dtype=np.intp)


def grow_tree(points: Floats, method: Method) -> Tree:
    """For unit vectors, with no square matrix. Average linkage is on cosine distance, and Ward's on Euclidean."""
    distances = cosine_distances(points)
    if method == "ward":
        np.sqrt(np.multiply(distances, 2, out=distances), out=distances)
    return Tree(distances, method)


def cosine_distances(points: Floats) -> NDArray[np.float64]:
    """SciPy's condensed form, for unit vectors, by matrix products: `pdist` takes one pair at a time."""
    count = len(points)
    distances = np.empty(count * (count - 1) // 2)

    def fill(start: int) -> None:
        block = np.maximum(1 - points[start : start + _ROWS_AT_ONCE] @ points[start:].T, 0)
        for row, line in enumerate(block, start):
            at = condensed_index(count, row, row + 1)
            distances[at : at + count - row - 1] = line[row - start + 1 :]

    share_out(fill, range(0, count, _ROWS_AT_ONCE))
    return distances


def condensed_index[Rows: (int, Ints)](count: int, lower: Rows, higher: Rows) -> Rows:
    """Where the distance between two of `count` rows lies in the condensed form."""
    return lower * count - lower * (lower + 1) // 2 + higher - lower - 1
