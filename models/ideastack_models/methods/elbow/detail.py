"""Coarser and finer groups than the elbow's own: `detail` and `max_groups`. Each level nests in the next coarser."""

import heapq
import math

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, chunks, members_of, renumbered, unit
from ideastack_models.clustering.kmeans import centres_of, kmeans, nearest
from ideastack_models.clustering.linkage import Tree, condensed_index, cosine_distances
from ideastack_models.clustering.svd import main_axes, svd
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.features import Sample

GROUPS_PER_STEP = 1.5  # Each step of `detail` divides the number of groups by this,
PAIRS_PER_STEP = 0.55  # or leaves this share of the pairs together. Both are the least that shows at a glance.
TREE_LEAVES = 2000  # The largest clusters. A smaller group goes with the nearest of them.
AXES = 128
BLANK = 0.2  # The mean chance of a non-answer from which a cluster is one: those have 0.4, and others under 0.05.
_LAST = 1e6  # Its distance from real answers, so that it is joined to them last.


def at_level(answers: Answers, labels: Ints, claims: Ints, seeds: int, options: Options) -> Ints:
    """Each answer's seed, or its group at the level asked for, numbered after the seeds. Seeded groups stay whole."""
    free = np.flatnonzero(claims < 0)
    labels, merged = renumbered(labels[free]), claims.copy()
    if len(free) and (options.detail or options.max_groups):
        points, seeded = _points(answers), np.unique(claims[claims >= 0])
        most = (options.max_groups or len(answers)) - len(seeded)
        if options.detail > 0:
            labels = _finer(points[free], labels, answers.counts[free], options.detail)
        if options.max_groups and not most:  # The seeds fill every place, so each other group joins the nearest.
            targets = unit(centres_of(points[claims >= 0], renumbered(claims[claims >= 0])))
            grouped = (np.bincount(labels, answers.counts[free]) > 1)[labels]
            merged[free[grouped]] = seeded[nearest(centres_of(points[free], labels), targets)][labels[grouped]]
            free, labels = free[~grouped], labels[~grouped]
        elif options.detail < 0 or options.max_groups:
            labels = _coarser(answers, free, points[free], labels, min(options.detail, 0), most)
    merged[free] = seeds + labels
    return merged


def _points(answers: Answers) -> Floats:
    rows = np.arange(len(answers))
    sample = Sample(answers, rows[:TREE_LEAVES])
    axes = main_axes(sample.profile.centred, AXES)
    return np.concatenate([sample.centre(answers.vectors(part))[1] @ axes for part in chunks(len(rows))])


def _finer(points: Floats, labels: Ints, counts: Ints, steps: int) -> Ints:
    """Bisecting k-means: the group with the most inertia is halved, until few enough pairs are left together."""
    labels, queue = labels.copy(), list[tuple[float, int, Ints]]()

    def consider(rows: Ints) -> None:
        # Parting two lone texts would make a group vanish, not a finer one.
        if len(rows) > 1 and counts[rows].sum() > 2:
            heapq.heappush(queue, (-float(points[rows].var(axis=0).sum()) * len(rows), int(rows[0]), rows))

    for rows in members_of(labels):
        consider(rows)
    sizes = np.bincount(labels)
    to_part, label = sizes @ (sizes - 1) / 2 * (1 - PAIRS_PER_STEP**steps), len(sizes)
    while queue and to_part > 0:
        rows = heapq.heappop(queue)[-1]
        members = points[rows]
        sides = renumbered((svd(members - members.mean(axis=0), 8)[:, 0] > 0).astype(np.intp))
        if (halves := kmeans(members, sides)).any():
            one, other = rows[halves == 0], rows[halves == 1]
            labels[other], label, to_part = label, label + 1, to_part - len(one) * len(other)
            consider(one)
            consider(other)
    return labels


def _coarser(answers: Answers, rows: Ints, points: Floats, labels: Ints, steps: int, most: int) -> Ints:
    """Average linkage over the clusters, until there are few enough groups."""
    sizes = np.bincount(labels, answers.counts[rows]).astype(np.intp)
    groups = int((sizes > 1).sum())
    if not steps and groups <= most:
        return labels
    centres = unit(centres_of(points, labels))
    blank = np.bincount(labels, answers.non_answer[rows] * answers.counts[rows]) > BLANK * sizes
    leaves = np.sort(np.argsort(-sizes, kind="stable")[:TREE_LEAVES])
    distances = cosine_distances(centres[leaves])
    distances[condensed_index(len(leaves), *np.nonzero(np.triu(blank[leaves] != blank[leaves, None])))] = _LAST
    tree = Tree(distances)
    counts = tree.groups_after_each_merge(sizes[leaves])
    # Two groups are not made one: that says less, not the same more broadly.
    most = min(most, max(2, math.floor(counts[0] * GROUPS_PER_STEP**steps + 0.5)))
    merged = len(leaves) + np.arange(len(sizes))
    merged[leaves] = tree.after(int(np.argmax(counts <= most)))
    beyond = np.setdiff1d(np.flatnonzero(sizes > 1), leaves)
    if len(beyond):
        marked = np.column_stack([centres, 2 * blank])
        merged[beyond] = merged[leaves[nearest(marked[beyond], marked[leaves])]]
    return merged[labels]
