"""What a group of keywords says about its theme: further keywords, and its main direction."""

from collections.abc import Sequence

import numpy as np

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, chunks, unit
from ideastack_models.cleaning import clean, fold
from ideastack_models.encoders.word_vectors import WordVectors
from ideastack_models.room import Room

# Vector files list the most frequent words first, and end in misspellings.
VOCABULARY_SEARCHED = 50_000
_CENTRES_AT_ONCE = 128


def suggest(room: Room, clusters: Sequence[Ints], options: Options) -> list[list[str]]:
    """For each cluster, the candidates nearest its centre that the room does not hold already."""
    words, vectors = _candidates(room, options)
    count = min(options.suggestions, len(words))
    if not count:
        return [[] for _ in clusters]
    suggestions = []
    for part in chunks(len(clusters), _CENTRES_AT_ONCE):
        for nearness in room.totals(clusters[part]) @ vectors.T:
            nearest = np.argpartition(-nearness, count - 1)[:count]
            suggestions.append([words[at] for at in nearest[np.argsort(-nearness[nearest], kind="stable")]])
    return suggestions


def main_axis(members: Floats) -> Ints:
    """The members' order along their first principal component."""
    offsets = members - members.mean(axis=0)
    if len(offsets) <= offsets.shape[1]:
        positions = np.linalg.eigh(offsets @ offsets.T).eigenvectors[:, -1]
    else:
        positions = offsets @ np.linalg.eigh(offsets.T @ offsets).eigenvectors[:, -1]
    # A component's sign is arbitrary: start from the end that the first member is nearer.
    return np.argsort(-positions if positions[0] > 0 else positions, kind="stable")


def _candidates(room: Room, options: Options) -> tuple[list[str], Floats]:
    backend = room.encoder.backend
    offered = sorted(options.candidates)
    if not offered and isinstance(backend, WordVectors):
        offered = backend.vocabulary[:VOCABULARY_SEARCHED]
    spellings: dict[str, str] = {}
    for word in offered if options.suggestions else []:
        spellings.setdefault(fold(clean(word)), word)
    taken = {"", *map(fold, room.texts), *(fold(clean(text)) for text in options.ignore)}
    words = [word for key, word in spellings.items() if key not in taken]
    # A whole vocabulary would only flush the encoder's cache.
    compute = backend.compute if isinstance(backend, WordVectors) else room.encoder.encode
    vectors = unit(compute([clean(word) for word in words]))
    readable = np.flatnonzero(vectors.any(axis=1))
    return [words[at] for at in readable], vectors[readable]
