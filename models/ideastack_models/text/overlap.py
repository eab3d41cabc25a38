"""How much spelling, and how many words, each two answers share."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ideastack_models.arrays import Floats, Ints
from ideastack_models.wording.lexicon import FILLER, NEGATION, stem

_MIXER = 1_000_003  # Hashes a run of characters into one integer.
_DENSE_CELLS = 100_000  # Up to here BLAS beats a sparse product.


def shared_letters(words: Sequence[Sequence[str]]) -> Floats:
    """The cosines of TF-IDF vectors of character 3- and 4-grams."""
    texts = [f" {' '.join([word for word in text if word not in FILLER] or text)} " for text in words]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32).astype(np.intp)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    threes = (letters[:-2] * _MIXER + letters[1:-1]) * _MIXER + letters[2:]
    fours = threes[:-1] * _MIXER + letters[3:]
    whole_three, whole_four = rows[:-2] == rows[2:], rows[:-3] == rows[3:]
    shared, own = _products(
        np.concatenate([rows[:-2][whole_three], rows[:-3][whole_four]]),
        np.concatenate([threes[whole_three], fours[whole_four]]),
        len(texts),
    )
    scale = own**-0.5
    shared *= scale
    shared *= scale[:, None]
    return shared


def shared_words(words: Sequence[Sequence[str]]) -> Floats:
    """At [i, j], the share of answer i's subject words that j has too, weighted by their rarity in the room."""
    numbers: dict[str, int] = {}
    found = [
        (row, numbers.setdefault(stem(word), len(numbers)))
        for row, text in enumerate(words)
        for word in text
        if word not in FILLER and word not in NEGATION
    ]
    rows, terms = np.array(found, np.intp).reshape(-1, 2).T
    shared, own = _products(rows, terms, len(words))
    shared /= own[:, None]
    return shared


def _products(rows: Ints, terms: Ints, size: int) -> tuple[Floats, Floats]:
    """The dot products of different rows' IDF vectors, and each row's with itself."""
    cells = np.sort(np.unique(terms, return_inverse=True)[1] * size + rows)
    terms, rows = np.divmod(cells[np.diff(cells, prepend=-1) > 0], size)
    users = np.bincount(terms)
    weights = (1 + np.log((size + 1) / (users + 1))).astype(np.float32)[terms]
    own = np.bincount(rows, weights**2, size).astype(np.float32) + np.float32(1e-6)
    common = users[terms] > 1
    columns = (np.cumsum(users > 1) - 1)[terms[common]]
    shape = size, int((users > 1).sum())
    if shape[0] * shape[1] > _DENSE_CELLS:
        sparse = csr_array((weights[common], (rows[common], columns)), shape)
        return (sparse @ sparse.T).toarray(), own
    dense = np.zeros(shape, np.float32)
    dense[rows[common], columns] = weights[common]
    return dense @ dense.T, own
