"""The default method: sweep from many groups to one, and stop at the elbow."""

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, renumbered
from ideastack_models.corpus import Corpus, Grouping
from ideastack_models.methods.elbow.detail import regrain
from ideastack_models.methods.elbow.features import weigh_up
from ideastack_models.methods.elbow.pair_model import chances
from ideastack_models.methods.elbow.seeds import claim, distinct_seeds
from ideastack_models.methods.elbow.sweep import best_agreement
from ideastack_models.methods.elbow.weights import Probes, Weights, weights_for
from ideastack_models.plain.large import large_elbow
from ideastack_models.plain.small import plain_elbow
from ideastack_models.text.typos import originals
from ideastack_models.wording.openings import without_shared_opening

MAX_COMPARED = 1200  # Up to this many distinct texts, every pair is compared.


def group(corpus: Corpus, options: Options) -> Grouping:
    return group_with(weights_for(corpus.encoder), corpus, options)


def group_with(weights: Weights | None, corpus: Corpus, options: Options) -> Grouping:
    seeds = distinct_seeds(options.seed_groups)
    retyped = []
    if len(corpus.texts) > MAX_COMPARED:
        labels = large_elbow(corpus, options.detail, _beside(len(seeds), options.max_groups))
        claims = claim(corpus, labels, seeds)
    else:
        distinct, original = distinct_answers(corpus, weights.probes if weights else None)
        labels, likeness = _elbow(distinct, weights)
        claims = claim(distinct, labels, seeds)
        if options.detail or options.max_groups:
            free = np.flatnonzero(claims < 0)
            filled = int((np.bincount(claims + 1, distinct.counts)[1:] > 1).sum())
            most = _beside(filled, options.max_groups)
            labels[free] = regrain(labels[free], likeness[free][:, free], distinct.counts[free], options.detail, most)
        copy_of = renumbered(original)
        labels, claims = labels[copy_of], claims[copy_of]
        retyped = np.flatnonzero(original != np.arange(len(original))).tolist()
    return Grouping(np.where(claims < 0, len(seeds) + labels, claims), dict(enumerate(seeds)), retyped=retyped)


def distinct_answers(corpus: Corpus, probes: Probes | None) -> tuple[Corpus, Ints]:
    """The room without a shared opening or retyped answers, and for each row the one that it repeats."""
    corpus = without_shared_opening(corpus)
    original = originals(corpus, probes.garbled(corpus.vectors) if probes else None)
    return corpus.merged(original), original


def _elbow(corpus: Corpus, weights: Weights | None) -> tuple[Ints, Floats]:
    """Clusters, and a likeness of each two texts by which to make them coarser or finer."""
    if len(corpus.texts) == 1:
        return np.zeros(1, np.intp), np.ones((1, 1), np.float32)
    if weights is None:
        return plain_elbow(corpus)
    evidence = weigh_up(corpus, weights.probes)
    together = chances(evidence, weights.layers)
    likeness = together + evidence.likeness  # Between groups the chances are near 0; only the cosines rank them.
    del evidence  # Its matrices are most of the memory, and the search can use theirs again.
    return best_agreement(together), likeness


def _beside(seeded: int, max_groups: int | None) -> int | None:
    """How many more groups there may be. If none, the one that is made is dropped when the result is assembled."""
    return None if max_groups is None else max(1, max_groups - seeded)
