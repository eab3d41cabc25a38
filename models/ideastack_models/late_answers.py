"""What a model has to say about late answers, and about groups whose members have changed.

A late answer is grouped afresh with the few answers that are most like it. Those are found by their sketches: the signs
of a vector's first coordinates (SimHash), which are small enough to keep for as long as the job.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ideastack_formats.results import Result
from ideastack_models.arrays import Floats
from ideastack_models.cancellation import checkpoint
from ideastack_models.encoders import Encoder
from ideastack_models.pipeline import cohesion
from ideastack_models.text.cleaning import clean
from ideastack_models.text.wording import wording

SKETCH_BYTES = 32
NEIGHBOURS = 24  # Distinct texts. `benchmarks.late` compares other numbers.
COPIES = 8  # Of one text. From so many on, the default method takes it for an option that people chose.
MEASURED_MEMBERS = 12  # A larger group's cohesion is estimated from so many, from the most typical to the least.

Sketches = NDArray[np.uint8]


def sketch(texts: Iterable[str], prompt: str | None, encoder: Encoder) -> Sketches:
    """Without what all of the encoder's vectors share, which would fix most signs."""
    offsets = _vectors(texts, prompt, encoder) - encoder.signature.mean(axis=0)
    signs = np.packbits(offsets[:, : 8 * SKETCH_BYTES] > 0, axis=1)
    return np.pad(signs, [(0, 0), (0, SKETCH_BYTES - signs.shape[1])])


def neighbours(late: Sketches, earlier: Sketches, most: int = NEIGHBOURS) -> list[int]:
    """The rows of `earlier` that have the `most` nearest sketches to any of `late`. Ties go by the sketch."""
    words = np.ascontiguousarray(np.ascontiguousarray(earlier).view(np.uint64).T)
    rows: set[int] = set()
    for own in np.unique(late.view(np.uint64), axis=0):
        checkpoint()
        distances = np.bitwise_count(words ^ own[:, None]).sum(axis=0, dtype=np.uint16)
        within = np.cumsum(np.bincount(distances))
        copies: dict[tuple[int, bytes], list[int]] = {}
        reach = most
        while len(copies) < most and reach < 4 * len(distances) + most + 1:
            copies, reach = {}, 4 * reach
            for row in np.flatnonzero(distances <= np.searchsorted(within, reach)).tolist():
                copies.setdefault((int(distances[row]), earlier[row].tobytes()), []).append(row)
        rows.update(row for near in sorted(copies)[:most] for row in copies[near][:COPIES])
    return sorted(rows)


def measure_cohesion(result: Result, ids: Iterable[str] | None, prompt: str | None, encoder: Encoder) -> None:
    """Fill in the cohesion that changes have left unknown, of the groups with these items, or of all."""
    wanted = None if ids is None else set(ids)
    for group in result.groups:
        if group.cohesion is None and (wanted is None or any(item.id in wanted for item in group.items)):
            vectors = _vectors((item.text for item in _spread(group.items)), prompt, encoder)
            vectors = vectors[vectors.any(axis=1)]
            if len(vectors) > 1:
                group.cohesion = cohesion(vectors, np.ones(len(vectors), np.intp))


def _spread[Member](members: Sequence[Member]) -> Sequence[Member]:
    size = min(len(members), MEASURED_MEMBERS)
    return [members[(2 * at + 1) * len(members) // (2 * size)] for at in range(size)]


def _vectors(texts: Iterable[str], prompt: str | None, encoder: Encoder) -> Floats:
    """Of the texts as grouping reads them, so that kept vectors serve."""
    question = clean(prompt or "")
    return encoder.encode([wording(clean(text), question) for text in texts])
