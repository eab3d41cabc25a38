"""An encoder of the vectors that the caller has computed."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np

from ideastack_models.arrays import Floats, sums_by, unit
from ideastack_models.encoders.encoder import Encoder

# No unrelated words can be asked for, so the pairs at this percentile stand for them. 25 scores 0.01 less.
UNRELATED_PERCENTILE = 10
SAMPLE = 500
NARROW = 32  # Columns. Centring takes out the prompt's direction, and narrower vectors have none to spare.


class GivenVectors:
    """A backend that looks texts up. Any other text is for `model` to encode, and without one is unreadable."""

    def __init__(self, texts: Sequence[str], vectors: Floats, model: Encoder | None) -> None:
        self.fingerprint = f"given-{uuid4()}"  # Nothing computed from one caller's vectors may be reused for another's.
        self.dimensions: int = vectors.shape[1]
        self._rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        # A repeated text gets the mean, so that the order of the rows makes no difference.
        rows = np.array([self._rows[text] for text in texts], np.intp)
        self.vectors = unit(sums_by(rows, vectors)) if len(rows) else vectors
        self._model = model
        self._stand_ins: dict[str, Floats] = {}

    def stand_in_for(self, prompt: str) -> None:
        """The answers' mean serves as the prompt's vector. Labelled rooms score 0.07 less with none at all."""
        if prompt and prompt not in self._rows and self.dimensions >= NARROW:
            self._stand_ins[prompt] = self.vectors.sum(axis=0)

    def compute(self, texts: Sequence[str]) -> Floats:
        rows = np.array([self._rows.get(text, -1) for text in texts], np.intp)
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        vectors[rows >= 0] = self.vectors[rows[rows >= 0]]
        if self._model and len(others := np.flatnonzero(rows < 0)):
            vectors[others] = self._model.encode([texts[at] for at in others.tolist()])
        for prompt in self._stand_ins.keys() & texts:
            vectors[texts.index(prompt)] = self._stand_ins[prompt]
        return vectors


class GivenEncoder(Encoder):
    """`signature` is that of the model that made the vectors, where it is known."""

    def __init__(self, backend: GivenVectors, signature: Floats | None) -> None:
        super().__init__("embeddings", backend)
        self._signature.append(np.zeros((1, backend.dimensions), np.float32) if signature is None else signature)
        self._baseline = _unrelated(backend.vectors) if signature is None else super().baseline

    @property
    def baseline(self) -> float:
        return self._baseline


def _unrelated(vectors: Floats) -> float:
    rows = np.flatnonzero(vectors.any(axis=1))
    if len(rows) < 3:
        return 0.0
    # Chosen by their values, not by their places.
    rows = rows[np.argsort(vectors.sum(axis=1)[rows], kind="stable")]
    sample = vectors[rows[:: -(-len(rows) // SAMPLE)]]
    cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    return float(np.clip(np.percentile(cosines, UNRELATED_PERCENTILE), 0, 0.95))
