"""k-means from given clusters."""

import numpy as np

from ideastack_models.arrays import Floats, Ints, chunks, renumbered, sums_by

ROUNDS = 2  # From a cut of a tree, further rounds change no score.


def kmeans(points: Floats, seeds: Ints, rounds: int = ROUNDS) -> Ints:
    """Lloyd's rounds. scikit-learn's take a second to import, and longer to start than these take to run."""
    labels = seeds
    for _ in range(rounds):
        earlier, labels = labels, renumbered(nearest(points, centres_of(points, labels)))
        if np.array_equal(earlier, labels):
            break
    return labels


def centres_of(points: Floats, labels: Ints) -> Floats:
    return sums_by(labels, points) / np.bincount(labels).astype(np.float32)[:, None]


def nearest(points: Floats, centres: Floats) -> Ints:
    """For each point, its nearest centre."""
    halves = np.einsum("ij,ij->i", centres, centres) / 2
    return np.concatenate([(points[part] @ centres.T - halves).argmax(axis=1) for part in chunks(len(points))])
