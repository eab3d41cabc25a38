"""Fits the network to pairs of answers that people did, or did not, put together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats
from ideastack_models.corpus import gather
from ideastack_models.encoders import Encoder
from ideastack_models.fitting.descent import descend
from ideastack_models.fitting.practice import parts_of, written_rooms
from ideastack_models.fitting.rooms import LabelledRoom
from ideastack_models.methods.elbow import MAX_COMPARED, distinct_answers
from ideastack_models.methods.elbow.features import weigh_up
from ideastack_models.methods.elbow.weights import Layers, Probes

# All chosen by cross-validation, where none moves the mean by more than 0.01.
NETWORKS = 4  # Their log-odds are averaged, which makes one wider network.
BOLDNESS = 0.18  # Added to the log-odds: the index rewards joining a little more than the chances alone would.
PAIRS_PER_ROOM = 700
PAIRS_PER_SMALL_ROOM = 25
PARTS_PER_ROOM = 6
WRITTEN_ROOMS = 1500
PARTS_WEIGHT = 0.1  # The labelled rooms weigh 1 together.
WRITTEN_WEIGHT = 0.2
VARIETY = 0.25  # A suite weighs as its number of prompts or sources, to this power.
_LEAST_SPREAD = 0.01  # So that an input that never varied in a few rooms does not swamp the rest when it does.


@dataclass(frozen=True)
class Examples:
    """Some pairs of one room."""

    origin: str
    inputs: Floats
    together: NDArray[np.bool_]
    weights: Floats


def draw_examples(rooms: Sequence[LabelledRoom], encoder: Encoder, probes: Probes, seed: int) -> list[Examples]:
    """Each room in a suite weighs the same."""
    random, generator = Random(seed), np.random.default_rng(seed)
    suites = Counter(room.suite for room in rooms)
    origins = Counter(suite for suite, _ in {(room.suite, room.origin) for room in rooms})
    whole = sum(origins[suite] ** VARIETY for suite in suites)
    parts = [part for room in rooms for part in parts_of(room, PARTS_PER_ROOM, random)]
    plan = [
        *((room, origins[room.suite] ** VARIETY / whole / suites[room.suite], PAIRS_PER_ROOM) for room in rooms),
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
    together = np.concatenate([some.together for some in examples]).astype(np.float32)
    weights = np.concatenate([some.weights for some in examples])
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), _LEAST_SPREAD)
    standard, generator = (inputs - mean) / spread, np.random.default_rng(seed)
    fits = [descend(standard, together, weights / weights.mean(), generator) for _ in range(NETWORKS)]
    hidden, biases, output, intercepts = (np.concatenate(parts, axis=-1) for parts in zip(*fits, strict=True))
    scaled = hidden.T / spread
    return [
        np.column_stack([scaled, biases - scaled @ mean]),
        np.append(output / NETWORKS, intercepts.mean() + BOLDNESS)[None],
    ]


def _draw(
    labelled: LabelledRoom, weight: float, count: int, encoder: Encoder, probes: Probes, generator: np.random.Generator
) -> Examples | None:
    texts = list(labelled.labels)[:MAX_COMPARED]
    room = gather({str(at): text for at, text in enumerate(texts)}, labelled.prompt, Options(), encoder)
    room, _ = distinct_answers(room, probes)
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
    pairs = evidence.between(left[drawn], right[drawn]).T
    # As in the adjusted Rand index, a pair counts for more in a room with few joined pairs.
    weights = weight / odds[drawn] / (together.sum() + 0.05 * len(together) + 1)
    inputs = np.column_stack([pairs, np.tile(evidence.room, (len(pairs), 1))])
    return Examples(labelled.origin, inputs, together[drawn], weights.astype(np.float32))
