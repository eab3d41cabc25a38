"""Which groups and loose answers share a theme: average linkage over their centres, and then moves."""

import zlib

import numpy as np
from numpy.typing import NDArray

from ideastack_formats.results import MAX_THEMES
from ideastack_models.arrays import Floats, Ints, chunks, members_of, renumbered, sums_by, unit
from ideastack_models.clustering.centring import centre
from ideastack_models.clustering.linkage import grow_tree
from ideastack_models.methods.elbow.weights import Probes, weights_for
from ideastack_models.themes.members import Members

FEWEST_THEMES = 3
# The mean centred cosine from which members belong together. From 0.03 to 0.1, agreement with the themes of
# model-labelled rooms is the same to 0.01; this is the middle.
RELATED = 0.06
TREE_LEAVES = 600  # As many as `elbow` compares pairwise. Any further member goes to the nearest theme.
_MOST_ROUNDS = 10
_LEAST_GAIN = 1e-4


def partition(members: Members) -> list[Ints]:
    """Each theme's members. The largest theme comes first, and in a theme the largest and most central member."""
    labels, cosines = _cluster(members)
    # Rounded, so that the two members of a pair tie and keep their order.
    themes = [some[np.lexsort((-cosines[some].round(3), -members.items[some]))] for some in members_of(labels)]
    return sorted(themes, key=lambda some: (-members.items[some].sum(), some.min()))


def _cluster(members: Members) -> tuple[Ints, Floats]:
    """For each member, its theme and its cosine to that theme's centre."""
    leaves, probes = _sample(members), weights_for(members.corpus.encoder).probes
    vectors, weights = members.vectors(leaves), members.texts[leaves].astype(np.float32)
    # Each member counts once in the mean. The answers' mean would take out the subject of the largest groups.
    shared = np.array([vectors.mean(axis=0), members.corpus.prompt_vector])
    points = _centred(vectors, shared, probes)
    placed = _settle(points, weights, _cut(points), members.items[leaves] == 1)
    centres = unit(sums_by(placed, points * weights[:, None]))
    labels, cosines = np.full(len(members), -1), np.empty(len(members), np.float32)
    labels[leaves], cosines[leaves] = placed, np.einsum("ij,ij->i", points, centres[placed])
    others = np.flatnonzero(labels < 0)
    for part in chunks(len(others)):
        to_themes = _centred(members.vectors(others[part]), shared, probes) @ centres.T
        labels[others[part]], cosines[others[part]] = to_themes.argmax(axis=1), to_themes.max(axis=1)
    return labels, cosines


def _sample(members: Members) -> Ints:
    """The largest members, and among equals the lowest hashes, so that more answers hardly change it."""
    hashes = np.array([zlib.crc32(members.corpus.texts[rows[0]].encode()) for rows in members.rows])
    return np.sort(np.lexsort((hashes, -members.items))[:TREE_LEAVES])


def _centred(vectors: Floats, shared: Floats, probes: Probes) -> Floats:
    """Their learned meanings and topics side by side, without what is `shared`: a mean and the prompt."""
    spaces = [(vectors @ projection, shared @ projection) for projection in (probes.meanings, probes.topics)]
    return unit(np.hstack([centre(projected, unit(prompt), mean) for projected, (mean, prompt) in spaces]))


def _cut(points: Floats) -> Ints:
    tree = grow_tree(points, "average")
    themes = max(FEWEST_THEMES, min(MAX_THEMES, len(points) - tree.merges_up_to(1 - RELATED)))
    return tree.after(max(0, len(points) - themes))


def _settle(points: Floats, weights: Floats, labels: Ints, is_lone: NDArray[np.bool_]) -> Ints:
    """Correlation clustering: each member moves to the theme whose texts are, in sum, the most related to it.

    A group that is alone in its theme stays. A lone answer is no theme, unless too few would be left.
    """
    gains = (points @ points.T - np.float32(RELATED)) * weights[:, None]
    np.fill_diagonal(gains, 0)
    labels, pulls, sizes = labels.copy(), sums_by(labels, gains), np.bincount(labels)
    for _ in range(_MOST_ROUNDS):
        earlier = labels.copy()
        for at, own in enumerate(earlier.tolist()):
            if sizes[own] == 1:
                if not is_lone[at] or np.count_nonzero(sizes) <= FEWEST_THEMES:
                    continue
                pulls[own] = -np.inf
            best = pulls[:, at].argmax()
            if pulls[best, at] - pulls[own, at] > _LEAST_GAIN:
                pulls[own] -= gains[at]
                pulls[best] += gains[at]
                sizes[own], sizes[best], labels[at] = sizes[own] - 1, sizes[best] + 1, best
        if np.array_equal(earlier, labels):
            break
    return renumbered(labels)
