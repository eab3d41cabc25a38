"""Which answers say opposite things. Encoders put "too easy" beside "too hard"; a host would not.

Opposites differ along a few directions, the same in every language. An answer's *leaning* is its place along those.
"""

import numpy as np

from ideastack_models.arrays import Floats, Ints
from ideastack_models.methods.elbow.answers import Answers

# People put a long complaint and a long wish under their one topic. So each word past SHORT lowers the log-odds,
# unless the two sentences are otherwise the same.
SHORT, PER_WORD, NEARLY_THE_SAME = 7, 0.8, 0.75
_LISTED = 5  # The log-odds of a pair that the word lists decide.


def opposition(answers: Answers, left: Ints, right: Ints, cosines: Floats, products: Floats, signs: Floats) -> Floats:
    """The log-odds that pairs are opposed, given their cosines, their leanings' products and their listed `signs`."""
    features = opposition_features(cosines, products, answers.strengths[left], answers.strengths[right])
    beyond = np.maximum(answers.lengths[left], answers.lengths[right]).clip(SHORT) - SHORT
    log_odds = answers.probes.opposed.log_odds(features) - PER_WORD * beyond * (cosines < NEARLY_THE_SAME)
    return np.where(signs, -_LISTED * signs, log_odds).astype(np.float32)


def opposition_features(cosines: Floats, products: Floats, one: Floats, other: Floats) -> Floats:
    apart = one**2 + other**2 - 2 * products
    angles = products / (one * other + np.float32(1e-6))
    return np.array([cosines, apart, apart / (2.02 - 2 * cosines), products, angles, np.minimum(one, other)]).T
