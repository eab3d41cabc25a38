"""Which answers belong in the groups that the host has named."""

from collections.abc import Sequence

import numpy as np

from ideastack_models.arrays import Floats, Ints, chunks, renumbered, unit
from ideastack_models.clustering.kmeans import centres_of
from ideastack_models.corpus import Corpus, as_read
from ideastack_models.text.cleaning import clean, fold
from ideastack_models.wording.lexicon import FILLER, STANCES, terms_of, words_of

# Measured on labelled rooms, with some of each room's labels for seeds.
NEAR_ENOUGH = 0.3
COMPANY = 0.6  # How far an answer goes with the others of its cluster.
ROOM_SHARE = 0.7  # How much of the room's mean to take out. All of it would push away the seed that all answers fit.


def distinct_seeds(seed_groups: Sequence[str]) -> list[str]:
    """The host's names, less blank and repeated ones."""
    names: dict[str, str] = {}
    for name in seed_groups:
        if name.strip():
            names.setdefault(fold(clean(name)) or name, " ".join(name.split()))
    return list(names.values())


def claim(corpus: Corpus, labels: Ints, seeds: Sequence[str]) -> Ints:
    """For each row its seed, or -1: by the stance that it takes, else by a seed that it names, else by meaning."""
    if not seeds:
        return np.full(len(labels), -1, np.intp)
    names = [words_of(clean(seed)) for seed in seeds]
    stances = [_stance_named(name) for name in names]
    if sum(stance is not None for stance in stances) < 2:  # Alone, "Start" may as well be a topic.
        stances = [None] * len(seeds)
    topics = [seed for seed, stance in enumerate(stances) if stance is None]
    claims = np.full(len(labels), -1, np.intp)
    if topics:
        nearness = _nearness(
            corpus,
            renumbered(labels),
            corpus.encoder.encode([as_read(clean(seeds[seed]), "", corpus.encoder.name) for seed in topics]),
        )
        claims = np.where(nearness.max(axis=1) > NEAR_ENOUGH, np.array(topics)[nearness.argmax(axis=1)], -1)
    cues = [
        {term: seed for seed, stance in enumerate(stances) if stance is not None for term in STANCES[stance][level]}
        for level in (0, 1)
    ]
    subjects = {seed: stems for seed in topics if (stems := _subject(names[seed]))}
    for row, text in enumerate(corpus.texts):
        words = words_of(text)
        said = _subject(words)
        named = [seed for seed, stems in subjects.items() if stems <= said]
        found = [cue[term] for cue in cues if cue for term in terms_of(words) if term in cue]
        if found or (named and claims[row] not in named):
            claims[row] = found[0] if found else max(named, key=lambda seed: len(subjects[seed]))
    return claims


def _stance_named(name: Sequence[str]) -> int | None:
    """ "Stop" and "Things to stop doing" name a stance; "Bus stops and stations" does not."""
    said = [word for word in name if word not in FILLER and word not in ("things", "what", "doing")]
    return next((at for at, (names, _) in enumerate(STANCES) if len(said) <= 2 and said[:1] and said[0] in names), None)


def _subject(words: Sequence[str]) -> set[str]:
    return {word.removesuffix("s") for word in words if word not in FILLER}


def _nearness(corpus: Corpus, labels: Ints, seeds: Floats) -> Floats:
    shared = ROOM_SHARE * corpus.vectors.mean(axis=0) * (1 - 1 / len(labels))
    targets = unit(seeds - shared) * seeds.any(axis=1, keepdims=True)
    own = np.concatenate([unit(corpus.vectors[part] - shared) @ targets.T for part in chunks(len(labels))])
    nearness: Floats = (1 - COMPANY) * own + COMPANY * centres_of(own, labels)[labels]
    return nearness
