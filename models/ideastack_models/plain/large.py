"""The plain elbow in linear time: the axes and k are found on a sample, and k-means then places every text."""

import numpy as np

from ideastack_models.arrays import Floats, Ints, chunks, unit
from ideastack_models.clustering.centring import focus, main_axes
from ideastack_models.clustering.kmeans import centres_of, elbow, kmeans, price
from ideastack_models.corpus import Corpus
from ideastack_models.methods.elbow.detail import GROUPS_PER_STEP
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.polarity import leanings

SAMPLE = 2000
MAX_AXES = 128  # 100 MB for the largest job.
READABLE_GROUPS = 180  # About as many as a person will read through; `detail` scales it.
FEWEST_GROUPS = 8
ROUNDS = 8
LEANING_WEIGHT = 0.4  # Enough to part opposites, where both sides are many.
STRAY = 0.3  # A text with a lower cosine to its centre stays ungrouped.


def large_elbow(corpus: Corpus, detail: int, max_groups: int | None) -> Ints:
    size = len(corpus.texts)
    sample = np.linspace(0, size - 1, min(size, SAMPLE)).astype(np.intp)  # The texts are sorted, so this is stratified.
    points = _points(corpus, sample)
    some = points[sample]
    labels = elbow(some, price(size) * len(sample) / size, FEWEST_GROUPS, READABLE_GROUPS)
    k = min(max(1, round((labels.max() + 1) * GROUPS_PER_STEP**detail)), max_groups or size)
    if k != labels.max() + 1:
        labels = elbow(some, 0, k, k)
    labels = kmeans(points, centres_of(some, labels), ROUNDS)
    centres = unit(centres_of(points, labels))
    fits = np.concatenate([np.einsum("ij,ij->i", points[part], centres[labels[part]]) for part in chunks(size)])
    # A repeated text would be a group of its own, and there may be thousands.
    strays = np.flatnonzero((fits < STRAY) & (corpus.counts == 1))
    labels[strays] = len(centres) + np.arange(len(strays))
    return labels


def _points(corpus: Corpus, sample: Ints) -> Floats:
    """Focused and reduced, with further columns for the way that each text leans."""
    mean = corpus.vectors[sample].mean(axis=0)
    axes = main_axes(focus(corpus.vectors[sample], corpus.prompt_vector, mean))[:, :MAX_AXES]
    points = np.empty((len(corpus.texts), axes.shape[1] + leanings([]).shape[1]), np.float32)
    for part in chunks(len(points)):
        points[part, : axes.shape[1]] = unit(focus(corpus.vectors[part], corpus.prompt_vector, mean) @ axes)
        points[part, axes.shape[1] :] = LEANING_WEIGHT * leanings([words_of(text) for text in corpus.texts[part]])
    return points
