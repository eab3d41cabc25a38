"""The sweep of k, and its elbow: the groups that are expected to agree best with a person's.

Agreement is the adjusted Rand index. People differ in how broad they make a group, and nothing in a room says which
kind its host is. So the index is averaged over a range of tastes, from one who splits to one who lumps.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints, logistic, renumbered, sums_by
from ideastack_models.clustering.linkage import Tree, condensed_index
from ideastack_models.methods.elbow.pair_model import Pairs

TASTES = np.array([[-2.5], [-1], [1], [2.5]], np.float32)  # Added to the log-odds.
SMALL_ROOM = 20  # Answers. Below this, less is left to taste.
# Imagined pairs, surely joined and surely apart. Without them the index is undefined for one group, or for none.
SURELY_JOINED = 0.5
SURELY_APART = 60
SWEEP = np.geomspace(0.25, 1.6, 5)  # Each k joins this many pairs, for each that a person is expected to.
VETO = 1e6  # More than any group can gain.
_LEAST_GAIN = 1e-3


@dataclass(frozen=True)
class BreakEven:
    """Joining a pair raises the expected agreement exactly when its mean chance over the tastes is above `chance`."""

    tastes: Floats  # The weight of each in that mean.
    chance: float

    def gains(self, pairs: Pairs) -> NDArray[np.float64]:
        """For every row and column."""
        gains = np.where(pairs.vetoed, -VETO, -self.chance)
        gains[pairs.left, pairs.right] += self.tastes @ _chances(pairs)
        return gains


class Agreement:
    def __init__(self, pairs: Pairs) -> None:
        self._pairs, self._size, self._chances = pairs, len(pairs.vetoed), _chances(pairs)
        self._by_them = SURELY_JOINED + self._chances.sum(axis=1)
        # A small room may well be one idea. A large one as one group would say nothing.
        apart = SURELY_APART * min(1, SMALL_ROOM / self._size) ** 2
        self._luck = self._by_them / (SURELY_JOINED + self._size * (self._size - 1) / 2 + apart)

    def seeds(self) -> list[Ints]:
        """Clusters for k-means to start from: cuts of the average-linkage tree of the chances, for several k."""
        pairs, chances = self._pairs, self._chances.mean(axis=0)
        distances = np.ones(self._size * (self._size - 1) // 2)
        distances[condensed_index(self._size, pairs.left, pairs.right)] -= chances
        left, right = np.divmod(np.flatnonzero(pairs.vetoed), self._size)
        distances[condensed_index(self._size, left[left < right], right[left < right])] = VETO
        tree = Tree(distances)
        joined = np.cumsum(tree.sizes[tree.children[: tree.merges_up_to(1 - 1e-6)]].prod(axis=1))
        merges = np.searchsorted(joined, SWEEP * chances.sum())
        merges[1:] = np.minimum(merges[1:] + 1, len(joined))  # Rounded both ways, so that a tiny room has a choice.
        return [tree.after(count) for count in np.unique(merges).tolist()]

    def elbow(self, sweep: list[Ints]) -> tuple[Ints, BreakEven]:
        """The best of the sweep, after each answer has moved to where it gains most."""
        scores = [self._expected(labels) for labels in sweep]
        best = int(np.argmax([index.mean() for index, _ in scores]))
        index, scale = scores[best]
        tastes = 1 / scale / (1 / scale).sum()
        break_even = BreakEven(tastes.astype(np.float32), float(tastes @ (self._luck + index * (0.5 - self._luck))))
        gains, left, right = break_even.gains(self._pairs), self._pairs.left, self._pairs.right
        gains[right, left] = gains[left, right]
        np.fill_diagonal(gains, 0)
        return _settle(sweep[best], gains), break_even

    def _expected(self, labels: Ints) -> tuple[Floats, Floats]:
        """For each taste, the index and its denominator."""
        sizes = np.bincount(labels)
        by_us = SURELY_JOINED + int(sizes @ (sizes - 1)) / 2
        joined = labels[self._pairs.left] == labels[self._pairs.right]
        by_both = SURELY_JOINED + self._chances @ joined.astype(np.float32)
        scale = (by_us + self._by_them) / 2 - self._luck * by_us
        return (by_both - self._luck * by_us) / scale, scale


def _chances(pairs: Pairs) -> Floats:
    """A row for each taste."""
    return logistic(pairs.log_odds + TASTES * np.float32(min(1, pairs.vetoed.shape[1] / SMALL_ROOM)))


def _settle(labels: Ints, gains: NDArray[np.float64]) -> Ints:
    """k-means with chances for distances: each answer moves to the group where it gains most, or leaves."""
    labels, rows = labels.copy(), np.arange(len(labels))
    pulls = np.zeros_like(gains)  # Of each group, the empty ones too, on each answer.
    pulls[: labels.max() + 1] = sums_by(labels, gains)
    while len(restless := np.flatnonzero(pulls.max(axis=0) - pulls[labels, rows] > _LEAST_GAIN)):
        for row in restless.tolist():
            best = pulls[:, row].argmax()
            if pulls[best, row] - pulls[labels[row], row] > _LEAST_GAIN:
                pulls[labels[row]] -= gains[row]
                pulls[best] += gains[row]
                labels[row] = best
    return renumbered(labels)
