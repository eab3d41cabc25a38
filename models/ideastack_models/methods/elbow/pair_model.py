"""The small network that turns evidence into chances."""

import numpy as np
from scipy.special import expit

from ideastack_models.arrays import Floats, chunks
from ideastack_models.methods.elbow.features import Evidence
from ideastack_models.methods.elbow.weights import Layers
from ideastack_models.wording.polarity import OPPOSED

BLOCK_PAIRS = 2048  # So that a block's inputs and hidden units stay in the processor's cache.


def chances(evidence: Evidence, layers: Layers) -> Floats:
    """For each two answers, the chance that a person would put them together; below 0 if they are opposed."""
    hidden, output = layers
    per_pair = hidden.shape[1] - len(evidence.room) - 1
    weights = np.ascontiguousarray(hidden[:, :per_pair])
    # max(x + bias, 0) is max(x, -bias) + bias, which saves a pass over the hidden units.
    bias = hidden[:, per_pair:-1] @ evidence.room + hidden[:, -1]
    intercept = output[0, :-1] @ bias + output[0, -1]
    together = np.zeros_like(evidence.likeness)
    lefts, rights = np.divmod(np.flatnonzero(np.triu(evidence.plausible, 1)), len(together))
    for block in chunks(len(lefts), BLOCK_PAIRS):
        left, right = lefts[block], rights[block]
        units = weights @ evidence.between(left, right)
        odds = output[0, :-1] @ np.maximum(units, -bias[:, None], out=units) + intercept
        together[left, right] = together[right, left] = expit(odds)
    together[evidence.equivalent] = 1
    together[evidence.opposed] = OPPOSED
    np.fill_diagonal(together, 0)
    return together
