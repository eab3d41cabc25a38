"""Tags into categories: average linkage on cosine distance, cut at one height."""

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Ints
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.clustering.linkage import Tree, grow_tree
from ideastack_models.corpus import Corpus, Grouping

DEFAULT_THRESHOLD = 0.82  # Labelled rooms score 0.34 at 0.7, and 0.38 from 0.8 to 0.85.


def group(corpus: Corpus, options: Options) -> Grouping:
    tree = grow_tree(centre(corpus.vectors, corpus.prompt_vector, gentle_mean(corpus.vectors)), "average")
    threshold = _choose_threshold(tree, corpus.counts, options)
    return Grouping(tree.cut(threshold), details=lambda groups, rows: {"threshold": threshold})


def _choose_threshold(tree: Tree, counts: Ints, options: Options) -> float:
    threshold = options.threshold or DEFAULT_THRESHOLD
    if options.max_groups is None:
        return threshold
    # Groups first multiply as lone texts pair up, and then merge: only the way down from the peak is of use.
    too_many = tree.groups_after_each_merge(counts) > options.max_groups
    merges = tree.merges_up_to(threshold)
    if not too_many.any() or (options.threshold and not too_many[merges]):
        return threshold
    return float(tree.heights[np.flatnonzero(too_many)[-1]])
