"""The agreement elbow: the groups with the highest expected adjusted Rand index."""

import numpy as np

from ideastack_models.arrays import Floats, Ints, sums_by
from ideastack_models.trees import Tree

# Imagined pairs, surely joined and surely apart. Without them the index is undefined for one group, or for none.
SURELY_JOINED = 3
SURELY_APART = 60
_LEAST_GAIN = 1e-3


def best_agreement(chances: Floats) -> Ints:
    """Sweep every cut of the tree, take the best, and let answers move. A negative chance keeps a pair apart."""
    tree = Tree(chances)
    by_us = SURELY_JOINED + np.concatenate([[0], np.cumsum(tree.joined_pairs)])
    by_both = SURELY_JOINED + np.concatenate([[0], np.cumsum(tree.joined_pairs * tree.likeness)])
    by_them = SURELY_JOINED + float(np.maximum(chances, 0).sum()) / 2
    luck = by_them / (by_us[-1] + SURELY_APART)
    index = (by_both - luck * by_us) / ((by_us + by_them) / 2 - luck * by_us)
    best = int(index.argmax())
    # Joining one more pair raises the index exactly when its chance is above this.
    break_even = luck + float(index[best]) * (0.5 - luck)
    return _settle(tree.after(best), chances - np.float32(break_even))


def _settle(labels: Ints, gains: Floats) -> Ints:
    """k-means with chances for distances: each answer moves to the group where it gains most, or leaves."""
    np.fill_diagonal(gains, 0)
    rows = np.arange(len(labels))
    pulls = np.zeros_like(gains)  # Of each group, the empty ones too, on each answer.
    pulls[: labels.max() + 1] = sums_by(labels, gains)
    while len(restless := np.flatnonzero(pulls.max(axis=0) - pulls[labels, rows] > _LEAST_GAIN)):
        for row in restless.tolist():
            best = pulls[:, row].argmax()
            if pulls[best, row] - pulls[labels[row], row] > _LEAST_GAIN:
                pulls[labels[row]] -= gains[row]
                pulls[best] += gains[row]
                labels[row] = best
    return labels
