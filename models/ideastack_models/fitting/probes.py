"""Finds an encoder's probes. They come from model-written words alone, so no labelled room leaks into them."""

import re
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from ideastack_models.arrays import Floats
from ideastack_models.encoders import Encoder
from ideastack_models.fitting import written
from ideastack_models.methods.elbow.weights import Probes

TOPIC_PENALTY = 2.0  # Ridge beat class means, logistic regression and nearest words on labelled rooms.
MANNER_DIRECTIONS = 96
MANNER_FLOOR = 4.0  # Times the mean variance. Fuller whitening (1.0) scored 0.01 lower.


def find_probes(encoder: Encoder, random: Random) -> Probes:
    topics = [encoder.encode(words) for words in written.topics()]
    ideas = [[way for ways in idea for way in ways] for theme in written.themes() for idea in theme]
    words = np.concatenate(topics)
    membership = np.repeat(np.eye(len(topics)), [len(topic) for topic in topics], axis=0)
    membership /= np.sqrt(membership.sum(axis=0))  # So that a long list does not drown a short one.
    manner, damping = _manner([*topics, *map(encoder.encode, ideas)])
    texts = [text for texts in [*written.topics(), *ideas] for text in texts]
    found = Ridge(TOPIC_PENALTY).fit(words, membership).coef_.T, manner, damping
    # Rounded as in the file, so that the network is fitted on what it will see.
    return Probes(*(array.astype(np.float16).astype(np.float32) for array in (*found, _garble(texts, encoder, random))))


def _manner(sets: list[Floats]) -> tuple[Floats, Floats]:
    """The directions that vary most within sets of like texts, and how far whitening would shrink each."""
    variances, directions = np.linalg.eigh(np.cov(np.concatenate([rows - rows.mean(axis=0) for rows in sets]).T))
    largest = variances[-MANNER_DIRECTIONS:]
    return directions[:, -MANNER_DIRECTIONS:], np.sqrt(largest / (largest + MANNER_FLOOR * variances.mean()))


def _garble(texts: list[str], encoder: Encoder, random: Random) -> Floats:
    right = sorted({word for text in texts for word in re.findall(r"\w{5,}", text)})
    wrong = sorted({written.mistype(word, random) for word in right for _ in range(2)} - set(right))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    model.fit(encoder.encode(right + wrong), [False] * len(right) + [True] * len(wrong))
    garble: Floats = np.append(model.coef_, model.intercept_)
    return garble
