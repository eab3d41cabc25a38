"""The default method: SVD and k-means, with a pair model that seeds the sweep of k and picks its elbow."""

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Ints, chunks
from ideastack_models.clustering.kmeans import kmeans
from ideastack_models.clustering.svd import svd
from ideastack_models.corpus import Corpus, Grouping
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.detail import at_level
from ideastack_models.methods.elbow.features import Comparison, Sample
from ideastack_models.methods.elbow.pair_model import predict_pairs
from ideastack_models.methods.elbow.placing import place
from ideastack_models.methods.elbow.seeds import claim, distinct_seeds
from ideastack_models.methods.elbow.sweep import Agreement
from ideastack_models.methods.elbow.weights import Weights, weights_for

SAMPLE_SIZE = 600  # The most answers of which every pair is compared.
SVD_RANK = 32


def group(corpus: Corpus, options: Options) -> Grouping:
    return group_with(weights_for(corpus.encoder), corpus, options)


def group_with(weights: Weights, corpus: Corpus, options: Options) -> Grouping:
    answers = Answers(corpus, weights.probes)
    labels = cluster(answers, np.arange(len(answers)), weights)
    seeds = distinct_seeds(options.seed_names)
    labels = at_level(answers, labels, claim(answers, labels, seeds), len(seeds), options)
    return Grouping(labels[answers.of_text], dict(enumerate(seeds)))


def cluster(answers: Answers, rows: Ints, weights: Weights) -> Ints:
    """Centre, SVD, k-means for a sweep of k, elbow. `group_texts` cleans and encodes before, and names after."""
    sample = Sample(answers, rows[:SAMPLE_SIZE])  # In a room, all of them.
    points = svd(sample.profile.centred, SVD_RANK)
    comparison = Comparison(sample)
    agreement = Agreement(predict_pairs(comparison, weights))
    sweep = [kmeans(points, seeds) for seeds in agreement.seeds()]
    labels, break_even = agreement.elbow(sweep)
    labels, strays = place(comparison, labels, break_even, rows[SAMPLE_SIZE:], weights)
    for batch in chunks(len(strays), SAMPLE_SIZE):  # What fits no group is a room of its own.
        labels[strays[batch]] = labels.max() + 1 + cluster(answers, rows[strays[batch]], weights)
    return labels
