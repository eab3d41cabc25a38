"""The small network that turns evidence into chances."""

import numpy as np
from scipy.special import expit

from ideastack_models.agreement.evidence import Evidence
from ideastack_models.agreement.weights import Layers
from ideastack_models.arrays import Floats

BLOCK_PAIRS = 4096  # So that a block's inputs and hidden units stay in the processor's cache.


def chances(evidence: Evidence, layers: Layers) -> Floats:
    """For each two answers, the chance that a person would put them together; 0 on the diagonal."""
    hidden, output = layers
    per_pair = hidden.shape[1] - len(evidence.room) - 1
    weights = np.ascontiguousarray(hidden[:, :per_pair])
    # max(x + bias, 0) is max(x, -bias) + bias, which saves a pass over the hidden units.
    bias = hidden[:, per_pair:-1] @ evidence.room + hidden[:, -1]
    size = evidence.answers.shape[1]
    odds = np.zeros((size, size), np.float32)
    start = 0
    while start < size:
        rows = slice(start, start + max(1, BLOCK_PAIRS // (size - start)))
        units = weights @ evidence.between(rows, slice(start, size))
        odds[rows, start:] = (output[0, :-1] @ np.maximum(units, -bias[:, None], out=units)).reshape(-1, size - start)
        start = rows.stop
    upper: Floats = np.triu(expit(odds + (output[0, :-1] @ bias + output[0, -1])), 1)
    return upper + upper.T
