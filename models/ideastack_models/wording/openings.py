"""An opening that much of a room shares, as when a host asks everyone to finish one sentence."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ideastack_models.arrays import unit
from ideastack_models.corpus import Corpus
from ideastack_models.wording.lexicon import FILLER, words_of

OPENING_WORDS = range(3, 16)
FEWEST_SHARING = 4  # And half of the room.


def without_shared_opening(corpus: Corpus) -> Corpus:
    """Nothing is encoded again, since no worker could do that before the deadline.

    Instead the vectors lose as much of their mean as the opening had of their words.
    """
    opening = _shared_opening(corpus.texts)
    rows = [row for row, text in enumerate(corpus.texts) if opening and _opens(text)[: len(opening)] == opening]
    if not rows:
        return corpus
    texts, vectors = corpus.texts.copy(), corpus.vectors.copy()
    shares = []
    for row in rows:
        encoded = len(corpus.readings.get(texts[row], texts[row]).split())
        texts[row] = texts[row].split(" ", len(opening))[-1]
        shares.append(max(0, 1 - len(texts[row].split()) / encoded))
    vectors[rows] = unit(vectors[rows] - np.float32(np.mean(shares)) * vectors[rows].mean(axis=0))
    return replace(corpus, texts=texts, vectors=vectors)


def _shared_opening(texts: list[str]) -> tuple[str, ...]:
    """The longest that ends as a lead-in does, on a word like "is" or "to": "no more homework" is the answer itself."""
    needed = max(FEWEST_SHARING, len(texts) / 2)
    long_enough = [text for text in texts if text.count(" ") >= OPENING_WORDS.start]
    if len(long_enough) < needed:
        return ()
    starts = [_opens(text) for text in long_enough]
    found: tuple[str, ...] = ()
    for length in OPENING_WORDS:
        commonest = Counter(start[:length] for start in starts if len(start) >= length).most_common(1)
        if not commonest or commonest[0][1] < needed:
            break
        opening = commonest[0][0]
        if opening[-1].endswith((":", ",")) or FILLER.issuperset(words_of(opening[-1])):
            found = opening
    return found


def _opens(text: str) -> tuple[str, ...]:
    """The words that could be an opening: never the last."""
    return tuple(text.casefold().split(" ", OPENING_WORDS.stop)[:-1])
