"""The plain elbow for a room, with a guard: focusing pushes apart the answers of a tiny or single-minded one."""

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.clustering.centring import focus, reduce
from ideastack_models.clustering.kmeans import elbow, price
from ideastack_models.corpus import UNRELATED_WORDS, Corpus
from ideastack_models.encoders import Encoder
from ideastack_models.trees import Tree
from ideastack_models.wording.comparison import compare_wording
from ideastack_models.wording.polarity import OPPOSED

TINY_ROOM = 12  # Up to here, a room's mean is mostly the answers themselves.
# On a scale from unrelated words, 0, to the same text, 1. Measured on labelled and model-written rooms.
ALIKE_IN_A_TINY_ROOM = 0.35
ALIKE_IN_ANY_ROOM = 0.65
UNRELATED = 0.1


def plain_elbow(corpus: Corpus) -> tuple[Ints, Floats]:
    """Clusters, and the likeness of each two texts."""
    texts, vectors, baseline = corpus.texts, corpus.vectors, _baseline(corpus.encoder)
    raw = vectors @ vectors.T
    raw -= baseline
    raw /= 1 - baseline
    opposed = compare_wording(corpus).polarity < 0
    raw[opposed] = OPPOSED
    if len(texts) <= TINY_ROOM:
        tree = Tree(raw)
        return tree.clusters(tree.likeness > ALIKE_IN_A_TINY_ROOM), raw
    points = reduce(focus(vectors, corpus.prompt_vector))
    tree = Tree(raw, elbow(points, price(len(points)), 1, len(points) // 2))
    tree = Tree(raw, tree.after(int((tree.likeness[: tree.inner_merges] > UNRELATED).sum())))
    labels = tree.after(tree.inner_merges + int((tree.likeness[tree.inner_merges :] > ALIKE_IN_ANY_ROOM).sum()))
    return labels, np.where(opposed, raw, points @ points.T)


def _baseline(encoder: Encoder) -> float:
    """The cosine of unrelated words: near 0 for some encoders, and 0.8 for others."""
    vectors = encoder.encode(UNRELATED_WORDS)
    return min(0.95, float(np.median((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)])))
