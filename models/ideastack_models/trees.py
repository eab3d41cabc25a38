"""Average-linkage trees over a matrix of likenesses, and ways to cut them."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ideastack_models.arrays import Floats, Ints, renumbered

_BETWEEN_CLUSTERS = 1000.0  # Further apart than any likeness puts two rows.
_MOST_ALIKE = 3.0


class Tree:
    """Given `clusters`, the tree completes each of them before it joins any two."""

    def __init__(self, likeness: Floats, clusters: Ints | None = None) -> None:
        self.leaves = len(likeness)
        distances = _MOST_ALIKE - squareform(likeness, checks=False).astype(np.float64)
        self.inner_merges = 0
        if clusters is not None:
            distances += _BETWEEN_CLUSTERS * squareform(clusters != clusters[:, None], checks=False)
            self.inner_merges = self.leaves - len(np.unique(clusters))
        merges = linkage(distances, "average") if self.leaves > 1 else np.empty((0, 4))
        self.children: Ints = merges[:, :2].astype(np.intp)
        self.likeness = _MOST_ALIKE - merges[:, 2] % _BETWEEN_CLUSTERS  # The mean over the pairs that a merge joins.
        self.joined_pairs = np.concatenate([np.ones(self.leaves), merges[:, 3]])[self.children].prod(axis=1)

    def after(self, merges: int) -> Ints:
        """The leaves' clusters after the first so many merges."""
        return self.clusters(np.arange(self.leaves - 1) < merges)

    def clusters(self, made: NDArray[np.bool_]) -> Ints:
        """The leaves' clusters when only these merges are made."""
        parents = np.arange(2 * self.leaves - 1)
        parents[self.children[made]] = self.leaves + np.flatnonzero(made)[:, None]
        for _ in range(self.leaves.bit_length()):
            parents = parents[parents]
        return renumbered(parents[: self.leaves])
