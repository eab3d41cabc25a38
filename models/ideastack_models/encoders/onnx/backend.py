"""The default backend: an exported sentence encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.encoders.onnx.runtime import Transformer
from ideastack_models.encoders.onnx.saved_model import NotExportableError
from ideastack_models.encoders.onnx.tokeniser import Ids


class OnnxBackend:
    def __init__(self, folder: Path) -> None:
        self._transformer = Transformer(folder)
        if "output_bias" in self._transformer.tables:
            raise NotExportableError("A classifier's export serves only as a judge")
        self.fingerprint: str = self._transformer.manifest["fingerprint"]
        self.dimensions: int = self._transformer.manifest["kept_dimensions"]

    def compute(self, texts: Sequence[str]) -> Floats:
        """A text longer than the model's window is encoded in equal windows, which are averaged."""
        tokeniser, window = self._transformer.tokeniser, self._transformer.manifest["window"]
        rows, windows = [], []
        for row, (prefix, ids) in enumerate(self._tokenise(texts)):
            count = -(-len(ids) // (window - 2 - len(prefix)))
            for number in range(count):
                part = ids[number * len(ids) // count : (number + 1) * len(ids) // count]
                rows.append(row)
                windows.append([tokeniser.begin, *prefix, *part, tokeniser.end])
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for row, state in zip(rows, self._transformer.run(windows), strict=True):
            vectors[row] += state[: self.dimensions]
        return vectors

    def _tokenise(self, texts: Sequence[str]) -> list[tuple[Ids, Ids]]:
        """For each text, the ids of the model's prefix, which every window repeats, and its own."""
        tokenise, prefix = self._transformer.tokenise, self._transformer.manifest["prefix"]
        bare = tokenise(texts)
        if not prefix:
            return [([], ids) for ids in bare]
        [alone] = tokenise([prefix])
        found = []
        # Together, since the prefix's last space or letters may join the text's first token.
        for readable, ids in zip(bare, tokenise([prefix + text for text in texts]), strict=True):
            shared = 0
            while shared < min(len(alone), len(ids) - 1) and ids[shared] == alone[shared]:
                shared += 1
            found.append((ids[:shared], ids[shared:] if readable else []))
        return found
