"""Trees over a job's texts, for the methods that cut one at a fixed distance. No square matrix is ever held."""

from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage

from ideastack_models.arrays import Floats, Ints
from ideastack_models.clustering.centring import focus
from ideastack_models.corpus import Corpus
from ideastack_models.encoders.threads import share_out

# SciPy's linkage matrix: row i joins two nodes, at a height, into node n + i of a size.
Tree = NDArray[np.float64]
Rows = TypeVar("Rows", int, Ints)

# With 0 to 10, labelled rooms score the same; with 0, two synonyms alone in a room become opposites.
IMAGINED_TEXTS = 10
_ROWS_AT_ONCE = 256


def gently_focused(corpus: Corpus) -> Floats:
    """Unit vectors without the prompt's direction and the room's mean, so that one threshold suits any encoder.

    The mean is taken as if the room also held a few unrelated texts, which leaves a tiny room nearly as it was.
    """
    return focus(
        corpus.vectors, corpus.prompt_vector, corpus.vectors.sum(axis=0) / (len(corpus.texts) + IMAGINED_TEXTS)
    )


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


def condensed_index(count: int, lower: Rows, higher: Rows) -> Rows:
    """Where the distance between two of `count` rows lies in the condensed form."""
    return lower * count - lower * (lower + 1) // 2 + higher - lower - 1


def grow_tree(points: Floats, method: Literal["average", "ward"]) -> Tree:
    """Average linkage is on cosine distance, and Ward's on Euclidean."""
    if len(points) < 2:
        return np.empty((0, 4))
    distances = cosine_distances(points)
    if method == "ward":
        np.sqrt(np.multiply(distances, 2, out=distances), out=distances)
    tree: Tree = linkage(distances, method)
    return tree


def children(tree: Tree) -> list[list[int]]:
    pairs: list[list[int]] = tree[:, :2].astype(np.intp).tolist()
    return pairs
