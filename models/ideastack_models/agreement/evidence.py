"""What the network is told about two answers, and about their room. Any change here needs new weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ideastack_models.agreement.weights import Probes
from ideastack_models.arrays import Floats, unit
from ideastack_models.focus import focus
from ideastack_models.room import Room
from ideastack_models.wording.comparison import compare_wording

NEIGHBOURHOODS = (1, 3, 10)  # An answer's density is its mean likeness to so many of its nearest.
LARGEST_FITTED_ROOM = 300  # A larger room is told that it has this size, so that the network does not extrapolate.


@dataclass(frozen=True)
class Evidence:
    pairs: list[Floats]  # Symmetric matrices.
    answers: Floats  # A row for each measure, a column for each answer.
    room: Floats
    likeness: Floats  # The mean of three cosines.
    opposed: NDArray[np.bool_]

    def between(self, rows: slice, columns: slice) -> Floats:
        """The inputs for a block of pairs, a column each: the pair's measures, and the lesser and greater answer's."""
        left, right = self.answers[:, rows, None], self.answers[:, None, columns]
        measures, start = len(self.answers), len(self.pairs)
        inputs = np.empty((start + 2 * measures, left.shape[1], right.shape[2]), np.float32)
        for at, matrix in enumerate(self.pairs):
            inputs[at] = matrix[rows, columns]
        np.minimum(left, right, out=inputs[start : start + measures])
        np.maximum(left, right, out=inputs[start + measures :])
        return inputs.reshape(len(inputs), -1)


def weigh_up(room: Room, probes: Probes) -> Evidence:
    """For a room of two texts or more."""
    vectors, size = room.vectors, len(room.texts)
    wording = compare_wording(room)
    raw = vectors @ vectors.T
    topics = vectors @ probes.topics - probes.centre @ probes.topics
    views = _views(focus(vectors, room.prompt_vector), probes)
    likeness = (views[0] + views[1] + views[2]) / 3
    company = [_cosines(likeness), _cosines(np.maximum(likeness, 0) ** 2)]
    ranks, densities = _neighbours(likeness)
    np.fill_diagonal(likeness, 0)
    spread = np.sqrt(np.einsum("ij,ij->i", likeness, likeness) / size)
    pairs = [raw, _cosines(topics), *views, *company, wording.letters, wording.polarity]
    for directed in ranks, likeness / (spread[:, None] + 0.02), wording.shares:
        mirrored = np.ascontiguousarray(directed.T)
        pairs += [np.minimum(directed, mirrored), np.maximum(directed, mirrored)]
    answers = np.array(
        [
            *densities,
            spread,
            (raw.sum(axis=1) - 1) / (size - 1),
            vectors @ room.prompt_vector,
            topics.max(axis=1),
            probes.garbled(vectors),
            np.log1p(wording.lengths),
        ],
        np.float32,
    )
    whole = [*answers.mean(axis=1), np.log(min(size, LARGEST_FITTED_ROOM)), room.prompt_vector.any()]
    return Evidence(pairs, answers, np.array(whole, np.float32), likeness, wording.polarity < 0)


def _views(focused: Floats, probes: Probes) -> list[Floats]:
    """Cosines of the focused vectors: as they are, with manner and language damped, and by everyday topic."""
    cosines = focused @ focused.T
    manner = (focused @ probes.manner) * probes.damping
    damped = cosines - manner @ manner.T
    scale = np.maximum(damped.diagonal(), 1e-6) ** -0.5
    return [cosines, damped * scale * scale[:, None], _cosines(focused @ probes.topics)]


def _neighbours(likeness: Floats) -> tuple[Floats, list[Floats]]:
    """At [i, j], the log of j's rank among i's nearest; and each answer's densities."""
    size = len(likeness)
    rows, order = np.arange(size)[:, None], np.argsort(-likeness, axis=1)[:, :LARGEST_FITTED_ROOM]
    ranks = np.full_like(likeness, np.log(LARGEST_FITTED_ROOM))
    ranks[rows, order] = np.log1p(np.arange(order.shape[1], dtype=np.float32))
    nearest = likeness[rows, order[:, 1 : max(NEIGHBOURHOODS) + 1]]
    return ranks, [nearest[:, :count].mean(axis=1) for count in NEIGHBOURHOODS]


def _cosines(rows: Floats) -> Floats:
    rows = unit(rows)
    return rows @ rows.T
