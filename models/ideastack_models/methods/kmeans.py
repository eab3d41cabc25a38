"""SVD and elbow k-means on scikit-learn, with nothing learned."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, chunks, unit
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.clustering.kmeans import centres_of
from ideastack_models.clustering.linkage import grow_tree
from ideastack_models.clustering.svd import main_axes
from ideastack_models.corpus import Corpus, Grouping

SAMPLE = 2000  # The axes, k and the first centres are found on so many texts.
RANK = 128  # 100 MB for the largest job.
K_RATIO = 1.2  # Between one k of the sweep and the next.
ROUNDS = 10
# The elbow is the k past which one more cluster saves less inertia than its price. That finds people's groups far
# better than the curve's knee. A job of more than ROOM texts pays more: 4 for 4,500 tags, where 3 to 5 scored best.
PRICE, ROOM, PRICE_GROWTH = 1.2, 300, 0.45
SMALL_ROOM = 2  # Texts. A room of this size pays half, or it would join two that have nothing in common.


def group(corpus: Corpus, options: Options) -> Grouping:
    size = len(corpus.texts)
    sample = np.linspace(0, size - 1, min(size, SAMPLE)).astype(np.intp)  # The texts are sorted, so this is stratified.
    points = _points(corpus, corpus.vectors[sample])
    some = points[sample]
    tree = grow_tree(unit(some), "average")

    def fit(rows: Floats, centres: Floats) -> KMeans:
        return KMeans(len(centres), init=centres, n_init=1, max_iter=ROUNDS).fit(rows)

    price = PRICE * max(1, size / ROOM) ** PRICE_GROWTH * size / (size + SMALL_ROOM) * len(sample) / size
    # One thread, since more sum in another order. Texts with one vector leave clusters empty, which is no fault.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        best, least = None, np.inf
        for k in [min(options.n_groups, len(sample))] if options.n_groups else _sweep(len(sample)):
            if price * k >= least:
                break
            found = fit(some, centres_of(some, tree.after(len(sample) - k)))
            if (cost := found.inertia_ + price * k) < least:
                best, least = found, cost
        assert best
        labels = (best if size == len(sample) else fit(points, best.cluster_centers_)).labels_.astype(np.intp)
    return Grouping(labels, details=lambda groups, rows: {"k": len(np.unique(labels))})


def _points(corpus: Corpus, sample: Floats) -> Floats:
    mean = gentle_mean(sample)
    axes = main_axes(centre(sample, corpus.prompt_vector, mean), RANK)
    parts = chunks(len(corpus.texts))
    return np.concatenate([centre(corpus.vectors[part], corpus.prompt_vector, mean) @ axes for part in parts])


def _sweep(size: int) -> list[int]:
    steps = int(np.log(size) / np.log(K_RATIO)) + 2
    return sorted({round(k) for k in np.geomspace(1, size, steps).tolist()})
