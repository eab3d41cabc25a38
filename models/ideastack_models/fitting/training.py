"""Fits the network to pairs of answers that people did, or did not, put together."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ideastack_formats.options import Options
from ideastack_models.agreement.evidence import weigh_up
from ideastack_models.agreement.weights import Layers, Probes
from ideastack_models.arrays import Floats
from ideastack_models.encoders import Encoder
from ideastack_models.fitting.practice import parts_of, written_rooms
from ideastack_models.fitting.rooms import LabelledRoom
from ideastack_models.methods.elbow import MAX_COMPARED
from ideastack_models.room import gather
from ideastack_models.wording.variants import originals

# All chosen by cross-validation, where none moves the mean by more than 0.005.
NETWORKS = 4  # Their log-odds are averaged, which makes one wider network.
UNITS = 16
EPOCHS = 20
PENALTY = 0.03
BOLDNESS = 0.18  # Added to the log-odds: the index rewards joining a little more than the chances alone would.
PAIRS_PER_ROOM = 700
PAIRS_PER_SMALL_ROOM = 25
PARTS_PER_ROOM = 6
WRITTEN_ROOMS = 1500
PARTS_WEIGHT = 0.1  # The labelled rooms weigh 1 together.
WRITTEN_WEIGHT = 0.2


@dataclass(frozen=True)
class Examples:
    """Some pairs of one room."""

    origin: str
    inputs: Floats
    together: NDArray[np.bool_]
    weights: Floats


def draw_examples(rooms: Sequence[LabelledRoom], encoder: Encoder, probes: Probes, seed: int) -> list[Examples]:
    """Each suite weighs the same, and so does each room in a suite."""
    random, generator = Random(seed), np.random.default_rng(seed)
    suites = Counter(room.suite for room in rooms)
    parts = [part for room in rooms for part in parts_of(room, PARTS_PER_ROOM, random)]
    plan = [
        *((room, 1 / len(suites) / suites[room.suite], PAIRS_PER_ROOM) for room in rooms),
        *((part, PARTS_WEIGHT / len(parts), PAIRS_PER_SMALL_ROOM) for part in parts),
        *(
            (room, WRITTEN_WEIGHT / WRITTEN_ROOMS, PAIRS_PER_SMALL_ROOM)
            for room in written_rooms(WRITTEN_ROOMS, random)
        ),
    ]
    drawn = (_draw(room, weight, count, encoder, probes, generator) for room, weight, count in plan)
    return [examples for examples in drawn if examples]


def train(examples: Sequence[Examples], seed: int) -> Layers:
    inputs = np.concatenate([some.inputs for some in examples])
    together = np.concatenate([some.together for some in examples])
    weights = np.concatenate([some.weights for some in examples])
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    hidden, output, intercept = [], [], 0.0
    for number in range(NETWORKS):
        network = MLPClassifier(
            UNITS,
            alpha=PENALTY,
            batch_size=1024,
            learning_rate_init=5e-3,
            max_iter=EPOCHS,
            random_state=NETWORKS * seed + number,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit((inputs - mean) / spread, together, sample_weight=weights / weights.mean())
        scaled = network.coefs_[0].T / spread
        hidden.append(np.column_stack([scaled, network.intercepts_[0] - scaled @ mean]))
        output.append(network.coefs_[1][:, 0] / NETWORKS)
        intercept += network.intercepts_[1][0] / NETWORKS
    return [np.concatenate(hidden).astype(np.float32), np.append(output, intercept + BOLDNESS).astype(np.float32)[None]]


def _draw(
    labelled: LabelledRoom, weight: float, count: int, encoder: Encoder, probes: Probes, generator: np.random.Generator
) -> Examples | None:
    texts = list(labelled.labels)[:MAX_COMPARED]
    room = gather({str(at): text for at, text in enumerate(texts)}, labelled.prompt, Options(), encoder)
    room, _ = room.merged(originals(room, probes.garbled(room.vectors)))
    if len(room.texts) < 2:
        return None
    evidence = weigh_up(room, probes)
    labels = np.array([repr(labelled.labels[items[0].text]) for items in room.items])
    left, right = np.triu_indices(len(labels), 1)
    together = labels[left] == labels[right]
    # Most pairs are plainly apart: draw few of those, and weigh them up to match.
    odds = np.where(together, 1, np.clip(3 * evidence.likeness[left, right], 0.06, 1))
    odds = np.minimum(1, odds * count / odds.sum())
    drawn = generator.random(len(odds)) < odds
    pairs = evidence.between(slice(None), slice(None)).T[(left * len(labels) + right)[drawn]]
    # As in the adjusted Rand index, a pair counts for more in a room with few joined pairs.
    weights = weight / odds[drawn] / (together.sum() + 0.05 * len(together) + 1)
    inputs = np.column_stack([pairs, np.tile(evidence.room, (len(pairs), 1))])
    return Examples(labelled.origin, inputs, together[drawn], weights.astype(np.float32))
