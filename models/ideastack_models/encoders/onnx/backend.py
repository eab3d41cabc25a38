"""The default backend: an exported sentence encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.encoders.onnx.runtime import Transformer


class OnnxBackend:
    def __init__(self, folder: Path) -> None:
        self._transformer = Transformer(folder)
        self.fingerprint: str = self._transformer.manifest["fingerprint"]
        self.dimensions: int = self._transformer.manifest["dimensions"]

    def compute(self, texts: Sequence[str]) -> Floats:
        """A text longer than the model's window is encoded in equal windows, which are averaged."""
        tokeniser, manifest = self._transformer.tokeniser, self._transformer.manifest
        if manifest["lower_case"]:
            texts = [text.lower() for text in texts]
        rows, windows = [], []
        for row, ids in enumerate(tokeniser.tokenise(texts)):
            count = -(-len(ids) // (manifest["window"] - 2))
            for number in range(count):
                part = ids[number * len(ids) // count : (number + 1) * len(ids) // count]
                rows.append(row)
                windows.append([tokeniser.begin, *part, tokeniser.end])
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for row, state in zip(rows, self._transformer.run(windows), strict=True):
            vectors[row] += state
        return vectors
