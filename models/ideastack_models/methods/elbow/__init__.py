"""The default method: SVD and k-means, with a pair model that seeds the sweep of k and picks its elbow."""

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Ints, chunks
from ideastack_models.clustering.kmeans import kmeans
from ideastack_models.clustering.svd import svd
from ideastack_models.codebook.classifier import IDENTICAL, classifier_for
from ideastack_models.codebook.codes import distinct_seeds
from ideastack_models.corpus import Corpus, Grouping
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.detail import at_level
from ideastack_models.methods.elbow.features import Comparison, Sample
from ideastack_models.methods.elbow.pair_model import predict_pairs
from ideastack_models.methods.elbow.placing import place
from ideastack_models.methods.elbow.seeds import claim_by_examples, claim_by_names
from ideastack_models.methods.elbow.sweep import Agreement
from ideastack_models.methods.elbow.weights import Weights, weights_for

SAMPLE_SIZE = 600  # The most answers of which every pair is compared.
SVD_RANK = 32


def group(corpus: Corpus, options: Options) -> Grouping:
    return group_with(weights_for(corpus.encoder), corpus, options)


def group_with(weights: Weights, corpus: Corpus, options: Options) -> Grouping:
    answers = Answers(corpus, weights.probes)
    seeds = distinct_seeds(options.seeds)
    labels = np.arange(len(answers))
    if not (options.only_seeds and all(seeds.values())):  # A closed codebook has no use for clusters.
        labels = cluster(answers, labels, weights)
    claims = claim_by_names(answers, labels, seeds)
    if classifier := classifier_for(corpus, options, weights.probes.meanings):
        codes, fits = classifier.predict(corpus.texts, corpus.wordings, corpus.vectors)
        claims = claim_by_examples(answers, claims, codes, fits, options.only_seeds)
    labels = (claims if options.only_seeds else at_level(answers, labels, claims, len(seeds), options))[answers.of_text]
    if classifier:  # The host may have parted two texts that are one answer to us.
        labels = np.where(fits == IDENTICAL, codes, labels)
    return Grouping(labels, dict(enumerate(seeds)))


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
