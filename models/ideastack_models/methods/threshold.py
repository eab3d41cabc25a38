"""Tags into categories: average linkage on cosine distance, cut at one height."""

import numpy as np
from scipy.cluster.hierarchy import fcluster

from ideastack_formats.options import Options
from ideastack_models.arrays import Ints
from ideastack_models.clustering.linkage import Tree, children, gently_focused, grow_tree
from ideastack_models.corpus import Corpus, Grouping

DEFAULT_THRESHOLD = 0.82  # Labelled rooms score 0.34 at 0.7, and 0.38 from 0.8 to 0.85.


def group(corpus: Corpus, options: Options) -> Grouping:
    tree = grow_tree(gently_focused(corpus), "average")
    threshold = _choose_threshold(tree, corpus.counts, options)
    labels = fcluster(tree, threshold, "distance") - 1 if len(tree) else np.zeros(1)
    return Grouping(labels.astype(np.intp), details=lambda groups, rows: {"threshold": threshold})


def _choose_threshold(tree: Tree, counts: Ints, options: Options) -> float:
    threshold = options.threshold or DEFAULT_THRESHOLD
    if options.max_groups is None:
        return threshold
    # Groups first multiply as lone texts pair up, and then merge: only the way down from the peak is of use.
    too_many = _groups_after_each_merge(tree, counts) > options.max_groups
    merges = np.searchsorted(tree[:, 2], threshold, side="right")
    if not too_many.any() or (options.threshold and not too_many[merges]):
        return threshold
    return float(tree[np.flatnonzero(too_many)[-1], 2])


def _groups_after_each_merge(tree: Tree, counts: Ints) -> Ints:
    """From no merge to all. A text that several items share is a group from the start."""
    is_group = np.concatenate([counts > 1, np.ones(len(tree), bool)])
    joined = is_group[np.array(children(tree), np.intp).reshape(-1, 2)].sum(axis=1)
    return np.cumsum([(counts > 1).sum(), *(1 - joined)], dtype=np.intp)
