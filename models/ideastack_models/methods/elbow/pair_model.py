"""The small network that says how likely a person is to put two answers together."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.methods.elbow.features import Comparison
from ideastack_models.methods.elbow.vetoes import vetoes
from ideastack_models.methods.elbow.weights import Weights

BLOCK_PAIRS = 4096  # So that a block's features and hidden units stay in the processor's cache.
# In a sample of more answers than this, a pair less alike than that has no chance. This spares the network most pairs.
ALL_PAIRS = 100
PLAUSIBLE = 0.12
# Added where the word lists say that two answers lean one way. It matters where the encoder misreads them, which is
# too seldom in the labelled rooms to be learned.
LEANING_ALIKE = np.float32(2)


@dataclass(frozen=True)
class Pairs:
    """Of some answers, the rows, with a sample's, the columns. A pair that is not listed has no chance."""

    left: Ints
    right: Ints
    log_odds: Floats
    vetoed: NDArray[np.bool_]  # For every row and column.


def predict_pairs(comparison: Comparison, weights: Weights) -> Pairs:
    """Within the sample itself, each pair is listed once."""
    sample = comparison.sample
    vetoed = vetoes(sample.answers, comparison.profile.rows, sample.rows, comparison.cosines, comparison.leanings)
    if comparison.is_within:
        weights.check_features(comparison.names())
        vetoed |= vetoed.T  # Rounding could part a pair's two sides, and the moves end only if they agree.
    left, right = np.divmod(np.flatnonzero(_plausible(comparison) & ~vetoed), len(sample.rows))
    if comparison.is_within:
        left, right = left[left < right], right[left < right]
    room = np.array(list(comparison.of_room().values()), np.float32)
    per_pair = np.ascontiguousarray(weights.hidden[:, : -len(room) - 1])
    # max(x + bias, 0) is max(x, -bias) + bias, which saves a pass over the hidden units.
    bias = weights.hidden[:, -len(room) - 1 : -1] @ room + weights.hidden[:, -1]
    log_odds = np.full(len(left), weights.output[:-1] @ bias + weights.output[-1], np.float32)
    for block in chunks(len(left), BLOCK_PAIRS):
        units = per_pair @ comparison.table(left[block], right[block])
        log_odds[block] += weights.output[:-1] @ np.maximum(units, -bias[:, None], out=units)
    log_odds += LEANING_ALIKE * (sample.answers.polarity.signs(comparison.profile.rows[left], sample.rows[right]) > 0)
    return Pairs(left, right, log_odds, vetoed)


def _plausible(comparison: Comparison) -> NDArray[np.bool_]:
    """A word that neither the encoder nor any dictionary knows can only go with what is spelt like it."""
    rows, columns, nonsense = comparison.profile.rows, comparison.sample.rows, comparison.answers.is_nonsense
    plausible: NDArray[np.bool_] = comparison.likeness > (PLAUSIBLE if len(columns) > ALL_PAIRS else -np.inf)
    for part in nonsense[rows], np.s_[:, nonsense[columns]]:
        plausible[part] &= comparison.letters[part] > 0
    return plausible
