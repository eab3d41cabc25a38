"""What the network is told about two answers, and about their room."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ideastack_models.agreement.weights import Probes
from ideastack_models.arrays import Floats, unit
from ideastack_models.focus import focus
from ideastack_models.room import Room
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.overlap import shared_letters, shared_words
from ideastack_models.wording.polarity import polarity

NEIGHBOURS = 3
NAMES = (
    "foc raw top gtop plain letters nb cont_max cont_min lean".split(),
    "dens near garb words central conf sd".split(),
    "n dens near raw spread words garb letters topic prompt".split(),
)


@dataclass(frozen=True)
class Evidence:
    pairs: list[Floats]  # Symmetric matrices.
    answers: Floats  # A row for each measure, a column for each answer.
    room: Floats
    opposed: NDArray[np.bool_]
    likeness: Floats

    def between(self, rows: slice, columns: slice) -> Floats:
        """The inputs for a block of pairs, with a column for each pair."""
        left, right = self.answers[:, rows, None], self.answers[:, None, columns]
        measures, start = len(self.answers), len(self.pairs)
        inputs = np.empty((start + 2 * measures, left.shape[1], right.shape[2]), np.float32)
        for at, matrix in enumerate(self.pairs):
            inputs[at] = matrix[rows, columns]
        np.minimum(left, right, out=inputs[start : start + measures])
        np.maximum(left, right, out=inputs[start + measures :])
        return inputs.reshape(len(inputs), -1)


def weigh_up(room: Room, probes: Probes) -> Evidence:
    """For two answers or more."""
    texts, vectors, prompt_vector = room.texts, room.vectors, room.prompt_vector
    size = len(texts)
    focused = focus(vectors, prompt_vector)
    raw, cosines = vectors @ vectors.T, focused @ focused.T
    topics = vectors @ probes.topics - probes.centre @ probes.topics
    manner = (focused @ probes.manner) * probes.damping
    plain = cosines - manner @ manner.T
    scale = np.maximum(plain.diagonal(), 1e-6) ** -0.5
    plain *= scale * scale[:, None]
    topical = _cosines(topics - topics.mean(axis=0))
    blend = (cosines + plain + topical) / 3
    neighbours = _cosines(np.maximum(blend, 0) ** 2)
    np.fill_diagonal(blend, -1)
    nearest = np.sort(blend, axis=1)[:, -min(NEIGHBOURS, size - 1) :]
    words = [words_of(text) for text in texts]
    letters, shares = shared_letters(words), shared_words(words)
    leanings = polarity(words, shares)
    np.fill_diagonal(blend, 0)
    np.fill_diagonal(letters, 0)
    answers = np.array(
        [
            nearest.mean(axis=1),
            nearest[:, -1],
            probes.garbled(vectors),
            np.log1p([len(text) for text in words]),
            (raw.sum(axis=1) - 1) / (size - 1),
            topics.max(axis=1),
            blend.std(axis=1),
        ],
        np.float32,
    )
    m = answers.mean(axis=1)
    whole = np.array(
        [
            np.log(min(size, 300)),
            m[0],
            m[1],
            m[4],
            m[6],
            m[3],
            m[2],
            letters.max(axis=1).mean(),
            m[5],
            prompt_vector.any(),
        ],
        np.float32,
    )
    pairs = [
        cosines,
        raw,
        topical,
        _cosines(topics),
        plain,
        letters,
        neighbours,
        np.maximum(shares, shares.T),
        np.minimum(shares, shares.T),
        leanings,
    ]
    return Evidence(pairs, answers, whole, leanings < 0, blend)


def _cosines(rows: Floats) -> Floats:
    rows = unit(rows)
    return rows @ rows.T
