"""Fits the pair model to pairs of answers that were, or were not, put together."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ideastack_models.arrays import Floats
from ideastack_models.encoders import Encoder
from ideastack_models.fitting.data import LabelledRoom
from ideastack_models.fitting.practice import made_up_rooms, parts_of
from ideastack_models.methods.elbow import SAMPLE_SIZE
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.features import Comparison, Sample
from ideastack_models.methods.elbow.weights import Probes, Weights

# All chosen with suites held out. A wider or longer fit scores higher on its own rooms, and lower on others.
NETWORKS = 4  # Their log-odds are averaged, which makes one wider network.
UNITS = 16
PENALTY = 0.4
BATCH = 1024
SCHEDULE = ((0.01, 900), (0.001, 350))  # Adam's step, and about how many batches it takes at that.
BOLDNESS = 0.15  # Added to the log-odds: the index rewards joining a little more than the chances alone would.
PAIRS_PER_ROOM = 500
PAIRS_PER_UNPROMPTED_ROOM = 75
PAIRS_PER_SMALL_ROOM = 30
PARTS_PER_ROOM = 3
MADE_UP_ROOMS = 3000
# The share of the weight that each kind of room gets. Within a kind, suites weigh the same, and so do a suite's rooms.
GIVEN_WEIGHT, WRITTEN_WEIGHT, PARTS_WEIGHT, MADE_UP_WEIGHT = 1.0, 1.0, 0.03, 0.35
# Each room is also shown without its prompt, at one of these weights, so that a prompt alone does not decide a taste.
# The first is low because words without a prompt are mostly tags, which people sort into broad categories.
UNPROMPTED_WORDS, UNPROMPTED_SENTENCES, SENTENCE_WORDS = 0.04, 0.3, 4
LEAST_JOINED = 0.12  # The share of a room's pairs that is added to its joined ones, to bound a pair's weight.
_LEAST_SPREAD = 0.01  # So that a feature that never varied in a few rooms does not swamp the rest when it does.


@dataclass(frozen=True)
class Examples:
    """Some pairs of one room."""

    suite: str
    names: list[str]
    features: Floats
    together: NDArray[np.bool_]
    weights: Floats


def draw_examples(
    given: Sequence[LabelledRoom], written: Sequence[LabelledRoom], encoder: Encoder, probes: Probes, seed: int
) -> list[Examples]:
    random, generator = Random(seed), np.random.default_rng(seed)
    plan = []
    for rooms, share in (given, GIVEN_WEIGHT), (written, WRITTEN_WEIGHT):
        suites = Counter(room.suite for room in rooms)
        for room in rooms:
            weight = share / len(suites) / suites[room.suite]
            plan.append((room, weight, PAIRS_PER_ROOM))
            if room.prompt:
                sentences = mean(len(text.split()) for text in room.labels) > SENTENCE_WORDS
                weight *= UNPROMPTED_SENTENCES if sentences else UNPROMPTED_WORDS
                plan.append((replace(room, prompt=None), weight, PAIRS_PER_UNPROMPTED_ROOM))
    parts = [part for room in [*given, *written] for part in parts_of(room, PARTS_PER_ROOM, random)]
    for rooms, share in (parts, PARTS_WEIGHT), (list(made_up_rooms(MADE_UP_ROOMS, random)), MADE_UP_WEIGHT):
        plan += [(room, share / len(rooms), PAIRS_PER_SMALL_ROOM) for room in rooms]
    drawn = (_draw(room, weight, count, encoder, probes, generator) for room, weight, count in plan)
    return [examples for examples in drawn if examples]


def train(examples: Sequence[Examples], probes: Probes, seed: int) -> Weights:
    features, together, weights = (
        np.concatenate([getattr(some, part) for some in examples]) for part in ("features", "together", "weights")
    )
    centre, spread = features.mean(axis=0), np.maximum(features.std(axis=0), _LEAST_SPREAD)
    standard = (features - centre) / spread
    networks = [_network(standard, together, weights / weights.mean(), seed * NETWORKS + n) for n in range(NETWORKS)]
    hidden = np.hstack([network.coefs_[0] for network in networks]).T / spread
    biases = np.concatenate([network.intercepts_[0] for network in networks]) - hidden @ centre
    output = np.concatenate([network.coefs_[1][:, 0] for network in networks]) / NETWORKS
    intercept = np.mean([network.intercepts_[1] for network in networks]) + BOLDNESS
    hidden, output = np.column_stack([hidden, biases]), np.append(output, intercept)
    return Weights(probes, examples[0].names, hidden.astype(np.float32), output.astype(np.float32))


def _network(features: Floats, together: NDArray[np.bool_], weights: Floats, seed: int) -> MLPClassifier:
    network = MLPClassifier(UNITS, alpha=PENALTY, batch_size=BATCH, random_state=seed, warm_start=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is the point.
        for step, batches in SCHEDULE:
            network.set_params(learning_rate_init=step, max_iter=max(1, round(batches * BATCH / len(features))))
            network.fit(features, together, sample_weight=weights)
    return network


def _draw(
    room: LabelledRoom, weight: float, count: int, encoder: Encoder, probes: Probes, generator: np.random.Generator
) -> Examples | None:
    corpus = room.corpus(encoder)
    if len(corpus.texts) < 2 or len(answers := Answers(corpus, probes)) < 2:
        return None
    rows = np.arange(min(len(answers), SAMPLE_SIZE))
    comparison = Comparison(Sample(answers, rows))
    labels = np.array([repr(room.labels[corpus.items[row][0].text]) for row in answers.text_rows[rows]])
    left, right = np.triu_indices(len(labels), 1)
    together = labels[left] == labels[right]
    # Most pairs are plainly apart: draw few of those, and weigh them up to match.
    odds = np.where(together, 1, np.clip(3 * comparison.likeness[left, right], 0.06, 1))
    odds = np.minimum(1, odds * count / odds.sum())
    drawn = generator.random(len(odds)) < odds
    pairs = comparison.table(left[drawn], right[drawn]).T
    # As in the adjusted Rand index, a pair counts for more in a room with few joined pairs.
    weights = weight / odds[drawn] / (together.sum() + LEAST_JOINED * len(together) + 1)
    features = np.column_stack([pairs, np.tile(list(comparison.of_room().values()), (len(pairs), 1))])
    return Examples(
        room.suite, comparison.names(), features.astype(np.float32), together[drawn], weights.astype(np.float32)
    )
