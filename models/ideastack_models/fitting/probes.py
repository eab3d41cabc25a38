"""Finds an encoder's probes. They come from the model-written lists alone, so no labelled room leaks into them."""

from collections.abc import Sequence
from itertools import chain, combinations, product
from random import Random

import numpy as np
from scipy.linalg import eigh
from sklearn.linear_model import LogisticRegression, Ridge

from ideastack_models.arrays import Floats, lengths_of, unit
from ideastack_models.clustering.svd import main_axes
from ideastack_models.encoders import Encoder
from ideastack_models.fitting import lists
from ideastack_models.fitting.noise import mistype, nonsense
from ideastack_models.methods.elbow.opposites import opposition_features
from ideastack_models.methods.elbow.weights import Probes
from ideastack_models.text.cleaning import clean
from ideastack_models.text.tokens import split_words

# Each was chosen by the best cut of labelled rooms, which moves by less than 0.01 around these.
MEANINGS, TOPICS, LEANINGS = 160, 128, 32  # Dimensions.
SHRINKAGE = 1.0  # Added to a scatter matrix, times its mean variance.
EMPHASIS = 0.4  # A discriminant is weighted by its eigenvalue, to this power.
EVERYDAY_SHARE = 0.15  # Of the topics, and of the ideas, beside the concerns.
TOPIC_PENALTY = 2.0
NONSENSE_TEXTS = 3000
LIKE_PAIRS = 30  # Of each concern and idea, to show what is not opposed.

TextPairs = Sequence[Sequence[str]]


class _Reader:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def __call__(self, texts: Sequence[str]) -> Floats:
        return self._encoder.encode([clean(text) for text in texts])

    def pairs(self, pairs: TextPairs) -> tuple[Floats, Floats]:
        return self([pair[0] for pair in pairs]), self([pair[1] for pair in pairs])


def find_probes(encoder: Encoder, random: Random) -> Probes:
    read = _Reader(encoder)
    ideas = [list(chain(*idea)) for theme in lists.themes() for idea in theme]
    concerns, topics = lists.concerns(), lists.topics()
    real = list(chain(*concerns, *topics, *ideas))
    sides = [side for pair in lists.opposites() for side in pair]
    made_up = [nonsense(random) for _ in range(NONSENSE_TEXTS)]
    words = sorted({word for text in real for word in split_words(text) if len(word) > 4 and word.isalpha()})
    slips = [mistype(word, random) for word in random.sample(words, NONSENSE_TEXTS // 2)]
    arrays = {
        "meanings": _meanings(*([read(texts) for texts in sets] for sets in (concerns, topics, ideas))),
        "topics": _topics([read(texts) for texts in concerns + topics]),
        **_opposition(read, [*concerns, *ideas, *_framed(random)], random),
        "unknown": _logistic([read([*real, *chain(*sides)]), read(made_up + slips)]),
        "non_answer": _logistic([read([*real, *chain(*sides), *made_up]), read(lists.non_answers())], balanced=False),
        "stance": _logistic([read(cards) for cards in [*lists.stances(), list(chain(*topics))]]),
    }
    # Rounded as in the file, so that the pair model is fitted on what it will see.
    return Probes.of({name: array.astype(np.float16).astype(np.float32) for name, array in arrays.items()})


def _meanings(concerns: list[Floats], topics: list[Floats], ideas: list[Floats]) -> Floats:
    """Linear discriminant analysis with shrinkage: what varies between sets of like texts, and not within them."""
    within, total = _scatters(concerns) + EVERYDAY_SHARE * (_scatters(topics) + _scatters(ideas))
    ratios, directions = _discriminants(total, within, MEANINGS)
    weighted: Floats = directions * ratios**EMPHASIS
    return weighted


def _topics(sets: list[Floats]) -> Floats:
    """Ridge regression on each set's membership, reduced. It beat class means and logistic regression."""
    membership = np.repeat(np.eye(len(sets)), [len(rows) for rows in sets], axis=0)
    membership /= np.sqrt(membership.sum(axis=0))  # So that a long list does not drown a short one.
    vectors = np.concatenate(sets)
    projection: Floats = Ridge(TOPIC_PENALTY).fit(vectors, membership).coef_.T.astype(np.float32)
    topics: Floats = projection @ main_axes((vectors - vectors.mean(axis=0)) @ projection)[:, :TOPICS]
    return topics


def _opposition(read: _Reader, like_sets: list[list[str]], random: Random) -> dict[str, Floats]:
    """The directions in which opposites differ and like texts do not, and the probe that reads a pair along them."""
    opposites = lists.opposites()
    opposed = read.pairs([pair for sides in opposites for pair in product(*sides)])
    same_side = [pair for sides in opposites for side in sides for pair in combinations(side, 2)]
    every_pair = [list(combinations(texts, 2)) for texts in like_sets]
    like = [pair for pairs in every_pair for pair in random.sample(pairs, min(len(pairs), LIKE_PAIRS))]
    alike = read.pairs(same_side + like)
    apart, together = (differences.T @ differences for differences in (unit(a - b) for a, b in (opposed, alike)))
    ratios, directions = _discriminants(apart, together, LEANINGS)
    leanings = (directions * np.sqrt(np.log(np.maximum(ratios, 1)))).astype(np.float32)

    def features(one: Floats, other: Floats) -> Floats:
        left, right = one @ leanings, other @ leanings
        strengths = lengths_of(left), lengths_of(right)
        return opposition_features((one * other).sum(axis=1), (left * right).sum(axis=1), *strengths)

    return {"leanings": leanings, "opposed": _logistic([features(*alike), features(*opposed)], balanced=False)}


def _framed(random: Random) -> list[list[str]]:
    """Ideas, each as it is and wrapped in words that do not change it."""
    ways = [(way, at) for theme in lists.themes() for idea in theme for at, some in enumerate(idea) for way in some[:1]]
    frames = lists.frames()
    return [[way, *(frame[at].format(way) for frame in random.sample(frames, 2))] for way, at in ways]


def _scatters(sets: list[Floats]) -> Floats:
    """The covariance within the sets, and over all of them, as shares of the whole variance."""
    within, total = np.cov(np.concatenate([rows - rows.mean(axis=0) for rows in sets]).T), np.cov(np.vstack(sets).T)
    scatters: Floats = np.array([within, total]) / np.trace(total)
    return scatters


def _discriminants(wanted: Floats, unwanted: Floats, count: int) -> tuple[Floats, Floats]:
    """The highest ratios of one scatter to another, and their directions."""
    size = len(wanted)
    wanted, unwanted = (scatter * size / np.trace(scatter) for scatter in (wanted, unwanted))
    ratios, directions = eigh(wanted, unwanted + SHRINKAGE * np.eye(size))
    return np.maximum(ratios[-count:], 0), directions[:, -count:]


def _logistic(classes: list[Floats], balanced: bool = True) -> Floats:
    model = LogisticRegression(alpha=0.1, class_weight="balanced" if balanced else None, max_iter=1000)
    model.fit(np.concatenate(classes), np.repeat(np.arange(len(classes)), [len(rows) for rows in classes]))
    weights: Floats = np.vstack([model.coef_.T, model.intercept_]).squeeze()
    return weights
