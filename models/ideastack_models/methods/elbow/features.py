"""What the network is told about two answers, and about their room. Any change here needs new weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints, unit
from ideastack_models.clustering.centring import focus
from ideastack_models.corpus import Corpus
from ideastack_models.methods.elbow.weights import Probes
from ideastack_models.wording.comparison import compare_wording

NEIGHBOURHOODS = (1, 3, 10)  # An answer's density is its mean likeness to so many of its nearest.
LARGEST_FITTED_ROOM = 300  # A larger room is told that it has this size, so that the network does not extrapolate.
# In a room of more answers than this, a pair less alike than that has no chance. This spares the network most pairs,
# and moves the mean score on labelled rooms by less than 0.002.
ALL_PAIRS = 100
PLAUSIBLE = 0.05
# Below this cosine, two words of one list are in different languages by chance, as "bra" and "god" are in English.
RELATED = 0.5
_LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Evidence:
    mutual: list[Floats]  # Symmetric matrices.
    directed: list[Floats]  # At [i, j], how j looks from i.
    answers: Floats  # A row for each measure, a column for each answer.
    room: Floats
    likeness: Floats  # The mean of three cosines.
    opposed: NDArray[np.bool_]
    equivalent: NDArray[np.bool_]
    plausible: NDArray[np.bool_]  # The pairs that are worth asking the network about.

    def between(self, left: Ints, right: Ints) -> Floats:
        """The inputs for these pairs, a column each. What depends on the order comes as the lesser and the greater."""
        size = len(self.likeness)
        there, back = left * size + right, right * size + left
        one = np.vstack([*(matrix.take(there) for matrix in self.directed), self.answers.take(left, axis=1)])
        other = np.vstack([*(matrix.take(back) for matrix in self.directed), self.answers.take(right, axis=1)])
        mutual = (matrix.take(there) for matrix in self.mutual)
        return np.vstack([*mutual, np.minimum(one, other), np.maximum(one, other)])


def weigh_up(corpus: Corpus, probes: Probes) -> Evidence:
    """For a room of two texts or more. More measures, above all of the room, fit closer but carry over less."""
    vectors, size = corpus.vectors, len(corpus.texts)
    wording = compare_wording(corpus)
    # One block gets huge pages; apart, these cost 6,000 more page faults at 1,000 answers.
    raw, focused, damped, topical, company, likeness, standing = np.empty((7, size, size), np.float32)
    np.matmul(vectors, vectors.T, out=raw)
    _compare(focus(vectors, corpus.prompt_vector), probes, focused, damped, topical)
    np.add(focused, damped, out=likeness)
    likeness += topical
    likeness /= 3
    _cosines(likeness, company)
    np.fill_diagonal(likeness, 0)
    spread = np.sqrt(np.einsum("ij,ij->i", likeness, likeness) / size)
    densities, lengths = _densities(likeness), np.log1p(wording.lengths)
    whole = [densities[-1].mean(), spread.mean(), lengths.mean(), np.log(min(size, LARGEST_FITTED_ROOM))]
    return Evidence(
        mutual=[raw, focused, damped, topical, company, wording.letters, wording.polarity],
        directed=[np.divide(likeness, spread[:, None] + _LEAST_SPREAD, out=standing), wording.shares],
        answers=np.array([*densities, spread, vectors @ corpus.prompt_vector, lengths], np.float32),
        room=np.array([*whole, corpus.prompt_vector.any()], np.float32),
        likeness=likeness,
        opposed=wording.polarity < 0,
        equivalent=(wording.polarity > 0) & (raw > RELATED),
        plausible=likeness + wording.letters > (PLAUSIBLE if size > ALL_PAIRS else -np.inf),
    )


def _compare(focused: Floats, probes: Probes, cosines: Floats, damped: Floats, topical: Floats) -> None:
    """Fill in the focused vectors' cosines: as they are, with manner and language damped, and by everyday topic."""
    np.matmul(focused, focused.T, out=cosines)
    manner = (focused @ probes.manner) * probes.damping
    np.matmul(manner, manner.T, out=damped)
    np.subtract(cosines, damped, out=damped)
    scale = np.maximum(damped.diagonal(), 1e-6) ** -0.5
    damped *= scale
    damped *= scale[:, None]
    _cosines(focused @ probes.topics, topical)


def _densities(likeness: Floats) -> list[Floats]:
    others = likeness.copy()
    np.fill_diagonal(others, -np.inf)
    others.sort(axis=1)
    nearest = others[:, :0:-1]
    return [nearest[:, :count].mean(axis=1) for count in NEIGHBOURHOODS]


def _cosines(rows: Floats, out: Floats) -> None:
    rows = unit(rows)
    np.matmul(rows, rows.T, out=out)
