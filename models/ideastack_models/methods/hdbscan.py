"""Density clusters: scikit-learn's HDBSCAN on the centred and reduced vectors."""

import numpy as np
from sklearn.cluster import HDBSCAN

from ideastack_formats.options import Options
from ideastack_models.clustering.centring import centre
from ideastack_models.clustering.svd import svd
from ideastack_models.corpus import Corpus, Grouping


def group(corpus: Corpus, options: Options) -> Grouping:
    if len(corpus.texts) <= options.min_group_size:
        return Grouping(np.full(len(corpus.texts), -1, np.intp))
    points = svd(centre(corpus.vectors, corpus.prompt_vector))
    neighbours = max(2, options.min_group_size - 1)  # Labelled rooms score 0.02 less with scikit-learn's default.
    # A k-d tree prunes nothing in so many dimensions, and its search holds the GIL.
    clusterer = HDBSCAN(options.min_group_size, neighbours, algorithm="brute", copy=False)
    return Grouping(clusterer.fit_predict(points).astype(np.intp))
