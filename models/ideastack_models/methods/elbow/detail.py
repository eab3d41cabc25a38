"""Coarser and finer groups than the elbow's own: `detail` and `max_groups`."""

import math

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.trees import Tree

GROUPS_PER_STEP = 1.5  # Each step of `detail` divides the number of groups by this,
PAIRS_PER_STEP = 0.55  # or leaves this share of the pairs together. Both are the least that shows at a glance.


def regrain(labels: Ints, likeness: Floats, counts: Ints, detail: int, max_groups: int | None) -> Ints:
    """All levels are cuts of one tree, so each nests in the next coarser and has no fewer groups."""
    if len(labels) < 2 or (not detail and max_groups is None):
        return labels
    tree = Tree(likeness, labels)
    lone = np.concatenate([counts == 1, np.zeros(tree.leaves - 1, bool)])[tree.children].sum(axis=1)
    groups = np.cumsum([(counts > 1).sum(), *(lone - 1)])  # After each number of merges.
    cut, most = tree.inner_merges, max_groups or len(labels)
    if detail > 0:
        pairs = np.cumsum([0, *tree.joined_pairs])
        cut = int(np.searchsorted(pairs, pairs[cut] * PAIRS_PER_STEP**detail))
    elif detail < 0:
        # Two groups are not made one: that says less, not the same more broadly.
        most = min(most, max(2, math.floor(groups[cut] * GROUPS_PER_STEP**detail + 0.5)))
    merges = np.arange(tree.leaves - 1)
    # Parting two lone texts would make a group vanish, not a finer one.
    couples = (lone == 2) & (merges < tree.inner_merges)
    groups += np.cumsum([0, *couples[::-1]])[::-1]
    cut += int(np.argmax(groups[cut:] <= most))
    return tree.clusters((merges < cut) | couples)
