"""The answers beyond the sample. Each joins a group by the rule that the sample's own answers did, in linear time."""

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Ints, chunks, members_of, sums_by
from ideastack_models.encoders.threads import share_out
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.features import Comparison
from ideastack_models.methods.elbow.pair_model import predict_pairs
from ideastack_models.methods.elbow.sweep import BreakEven
from ideastack_models.methods.elbow.vetoes import vetoes
from ideastack_models.methods.elbow.weights import Weights

ROWS_AT_ONCE = 200  # A room of 1,000 then has a part for each of two cores.
CHECKED_TOGETHER = 1000  # The newcomers to one group are checked against each other in batches of this many.
_SHARING_A_CHECK = 64  # Small batches share one, since its cost is mostly fixed.


def place(within: Comparison, labels: Ints, break_even: BreakEven, rows: Ints, weights: Weights) -> tuple[Ints, Ints]:
    """The labels of the sample and then of `rows`; and the places of those that fit no group, like beside like."""
    if not len(rows):
        return labels, rows

    def best_groups(part: slice) -> tuple[Ints, NDArray[np.bool_], Ints]:
        gains = break_even.gains(predict_pairs(Comparison(within.sample, rows[part], within), weights))
        pulls = sums_by(labels, gains.T)
        return pulls.argmax(axis=0), pulls.max(axis=0) > 0, labels[gains.argmax(axis=1)]

    homes, fits, nearest = map(
        np.concatenate, zip(*share_out(best_groups, chunks(len(rows), ROWS_AT_ONCE)), strict=True)
    )
    for newcomers in _batches(members_of(np.where(fits, homes, -1))):
        fits[newcomers[_vetoed_by_earlier(within.answers, rows[newcomers], homes[newcomers])]] = False
    strays = np.flatnonzero(~fits)
    return np.concatenate([labels, homes]), len(labels) + strays[np.argsort(nearest[strays], kind="stable")]


def _batches(groups: list[Ints]) -> list[Ints]:
    batches: list[Ints] = []
    for batch in (group[part] for group in groups if len(group) > 1 for part in chunks(len(group), CHECKED_TOGETHER)):
        if batches and len(batches[-1]) + len(batch) <= _SHARING_A_CHECK:
            batch = np.concatenate([batches.pop(), batch])
        batches.append(batch)
    return batches


def _vetoed_by_earlier(answers: Answers, rows: Ints, homes: Ints) -> Ints:
    """Which have to leave, so that no two that stay in one home are vetoed."""
    vectors, leanings = answers.vectors(rows), answers.leanings[rows]
    vetoed = vetoes(answers, rows, rows, vectors @ vectors.T, leanings @ leanings.T)
    vetoed = np.triu(vetoed & (homes[:, None] == homes), 1)
    leaves = np.zeros(len(rows), bool)
    for row in np.flatnonzero(vetoed.any(axis=1)).tolist():
        if not leaves[row]:
            leaves |= vetoed[row]
    return np.flatnonzero(leaves)
