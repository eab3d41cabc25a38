"""All that the wording says about each two answers of a room."""

from dataclasses import dataclass

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.room import Room, as_read
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.overlap import shared_letters, shared_words
from ideastack_models.wording.polarity import polarity


@dataclass(frozen=True)
class Wording:
    lengths: list[int]  # In words.
    letters: Floats
    shares: Floats
    polarity: Floats


def compare_wording(room: Room) -> Wording:
    words = [words_of(text) for text in room.texts]
    readings = [as_read(text, room.prompt, room.encoder.name) for text in room.texts]
    read = [
        own if text == same else words_of(text) for text, same, own in zip(readings, room.texts, words, strict=True)
    ]
    shares = shared_words(read)
    signs = polarity(words, shares)
    # To an encoder, all numbers look alike.
    numbers = [row for row, text in enumerate(readings) if text.isdecimal()]
    values = np.array([readings[row].lstrip("0") for row in numbers])
    signs[np.ix_(numbers, numbers)] = np.where(values == values[:, None], 1, -1)
    return Wording([len(text) for text in words], shared_letters(words), shares, signs)
