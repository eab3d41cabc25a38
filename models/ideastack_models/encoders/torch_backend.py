"""sentence-transformers, for GPUs and for models that the exporter cannot read."""

from collections.abc import Sequence

import numpy as np

from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats
from ideastack_models.encoders.threads import thread_limit


class TorchBackend:
    def __init__(self, name: str, reason: str) -> None:
        try:
            import torch
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise IdeastackError(
                f"{name} needs ideastack's sentence-transformers extra, which is not installed. {reason}", field="model"
            ) from None
        torch.set_num_threads(thread_limit())
        self._model = SentenceTransformer(name, trust_remote_code=False)
        self.fingerprint = f"torch:{name}"
        self.dimensions: int = self._model.encode([""]).shape[1]

    def compute(self, texts: Sequence[str]) -> Floats:
        vectors = np.array(self._model.encode(list(texts), show_progress_bar=False), np.float32)
        tokenizer = self._model.tokenizer
        if unknown := getattr(tokenizer, "unk_token_id", None):
            for row, ids in enumerate(tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]):
                if unknown in ids and not any(map(str.isalnum, tokenizer.decode(ids, skip_special_tokens=True))):
                    vectors[row] = 0
        return vectors
