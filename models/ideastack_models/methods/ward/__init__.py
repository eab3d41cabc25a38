"""Keywords by meaning: Ward's tree, cut by each branch's dispersion, with the odd ones left out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Floats, Ints
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.clustering.linkage import Tree, grow_tree
from ideastack_models.corpus import Corpus, Grouping
from ideastack_models.methods.ward.dendrogram import draw_dendrogram
from ideastack_models.methods.ward.keywords import main_axis, suggest

# From a sweep over labelled rooms. A variance of 0.6 scores 0.015 more there, but joins two unrelated tight pairs.
DEFAULT_THRESHOLDS = {"variance": 0.55, "diameter": 1.45, "radius": 0.95}
DEFAULT_OUTLIER_DISTANCE = 0.9  # Costs those rooms under 0.005; at 0.95, unrelated words stay paired.

# Given a merge's number and the rows of its two branches, whether they may join.
MayMerge = Callable[[int, list[int], list[int]], bool]


def group(corpus: Corpus, options: Options) -> Grouping:
    points = centre(corpus.vectors, corpus.prompt_vector, gentle_mean(corpus.vectors))
    tree = grow_tree(points, "ward")
    threshold = (
        _below_largest_gap(tree) if options.cut == "gap" else options.threshold or DEFAULT_THRESHOLDS[options.cut]
    )
    branches = _grow_branches(tree, _merge_rule(tree, points, options.cut, threshold))
    labels = np.empty(len(points), np.intp)
    for label, rows in enumerate(branches.values()):
        labels[rows] = label
        if options.outliers and len(rows) > 1:
            far = _adjusted_distances(points[rows]) > (options.outlier_distance or DEFAULT_OUTLIER_DISTANCE)
            labels[np.array(rows)[far]] = -1

    def details(groups: Sequence[Group], clusters: Sequence[Ints]) -> dict[str, Any]:
        ids = [group.id for group in groups]
        texts = [min(item.text for item in items) for items in corpus.items]
        axes = [[texts[row] for row in rows[main_axis(points[rows])]] for rows in clusters]
        return {
            "threshold": round(threshold, 4),
            "outliers": int(((labels < 0) & (corpus.counts == 1)).sum()),
            "suggestions": dict(zip(ids, suggest(corpus, clusters, options), strict=True)),
            "axes": dict(zip(ids, axes, strict=True)),
            "dendrogram": draw_dendrogram(tree, texts, branches.keys(), groups, clusters),
        }

    return Grouping(labels, details=details)


def _below_largest_gap(tree: Tree) -> float:
    heights = np.concatenate([[0], tree.heights])
    return float(heights[np.diff(heights).argmax()]) if tree.leaves > 1 else 0.0


def _merge_rule(tree: Tree, points: Floats, cut: str, threshold: float) -> MayMerge:
    # The squared distances to a branch's mean add up to this. It bounds the other dispersions, and so spares
    # measuring them along the chain of merges that texts with one vector make.
    inertias = _inertias(tree)

    def below_gap(merge: int, left: list[int], right: list[int]) -> bool:
        return bool(tree.heights[merge] <= threshold)

    def variance(merge: int, left: list[int], right: list[int]) -> bool:
        return inertias[merge] / (len(left) + len(right)) <= threshold

    def diameter(merge: int, left: list[int], right: list[int]) -> bool:
        if 2 * inertias[merge] <= threshold**2:
            return True
        # Pairs within either branch have passed already.
        return bool(2 - 2 * (points[left] @ points[right].T).min() <= threshold**2)

    def radius(merge: int, left: list[int], right: list[int]) -> bool:
        return inertias[merge] <= threshold**2 or bool(_squared_distances(points[left + right]).max() <= threshold**2)

    return {"gap": below_gap, "variance": variance, "diameter": diameter, "radius": radius}[cut]


def _inertias(tree: Tree) -> list[float]:
    """For each merge, its branch's inertia: a merge at Ward distance d adds d² / 2."""
    leaves = tree.leaves
    inertias = [0.0] * leaves
    for (left, right), distance in zip(tree.children.tolist(), tree.heights.tolist(), strict=True):
        inertias.append(inertias[left] + inertias[right] + distance**2 / 2)
    return inertias[leaves:]


def _grow_branches(tree: Tree, may_merge: MayMerge) -> dict[int, list[int]]:
    """The rows below each node at which growth stopped. A refused merge makes no node, so all above it fail too."""
    leaves = tree.leaves
    branches = {row: [row] for row in range(leaves)}
    for merge, (left, right) in enumerate(tree.children.tolist()):
        if left in branches and right in branches and may_merge(merge, branches[left], branches[right]):
            branches[leaves + merge] = branches.pop(left) + branches.pop(right)
    return branches


def _squared_distances(members: Floats) -> Floats:
    offsets = members - members.mean(axis=0)
    distances: Floats = np.einsum("ij,ij->i", offsets, offsets)
    return distances


def _adjusted_distances(members: Floats) -> Floats:
    """A member pulls the mean of m members towards itself, which lowers its squared distance by (m - 1) / m."""
    return _squared_distances(members) * np.float32(len(members) / (len(members) - 1))
