"""k-means for many values of k, and the elbow to choose one."""

import numpy as np

from ideastack_models.arrays import Floats, Ints, chunks, renumbered, sums_by
from ideastack_models.trees import Tree

SWEEP_ROUNDS = 2  # From a cut of the tree, further rounds change no score.
K_RATIO = 1.15  # Between one k of the sweep and the next.
PRICE = 1.2  # The inertia that one more cluster has to save, in a room of up to ROOM answers.
ROOM = 300
PRICE_GROWTH = 0.45  # Gives 4 for 4,500 tags, where 3 to 5 came nearest to people's categories.


def price(size: int) -> float:
    return float(PRICE * max(1, size / ROOM) ** PRICE_GROWTH)


def elbow(points: Floats, cluster_price: float, fewest: int, most: int) -> Ints:
    """The clusters at the k past which one more saves less than its price."""
    tree = Tree(points @ points.T)
    steps = int(np.log(most / fewest) / np.log(K_RATIO)) + 2
    ks = np.unique(np.geomspace(fewest, most, steps).round().astype(np.intp))
    sweep = (kmeans(points, centres_of(points, tree.after(len(points) - k)), SWEEP_ROUNDS) for k in ks)
    return max(sweep, key=lambda labels: _explained(points, labels) - cluster_price * (labels.max() + 1))


def kmeans(points: Floats, centres: Floats, rounds: int) -> Ints:
    """Lloyd's rounds. scikit-learn's take a second to import, and longer to start than these take to run."""
    labels = _nearest(points, centres)
    for _ in range(rounds - 1):
        labels = _nearest(points, centres_of(points, labels))
    return labels


def centres_of(points: Floats, labels: Ints) -> Floats:
    return sums_by(labels, points) / np.bincount(labels).astype(np.float32)[:, None]


def _nearest(points: Floats, centres: Floats) -> Ints:
    halves = (centres**2).sum(axis=1) / 2
    return renumbered(
        np.concatenate([(points[part] @ centres.T - halves).argmax(axis=1) for part in chunks(len(points))])
    )


def _explained(points: Floats, labels: Ints) -> float:
    """The points' inertia around the origin, less that around their centres."""
    return float((centres_of(points, labels) ** 2).sum(axis=1) @ np.bincount(labels))
