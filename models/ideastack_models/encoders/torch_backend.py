"""sentence-transformers, for GPUs and for models that the exporter cannot read."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats
from ideastack_models.encoders.notices import notify, quiet_libraries
from ideastack_models.encoders.sources import is_folder, version
from ideastack_models.encoders.threads import thread_limit


def load_with_torch(kind: Literal["SentenceTransformer", "CrossEncoder"], name: str, reason: str) -> Any:
    """A model as sentence-transformers loads it. `reason` says why the exporter would not do."""
    try:
        import sentence_transformers
        import torch
    except ImportError:
        raise IdeastackError(
            f"{name} needs ideastack's sentence-transformers extra, which is not installed. {reason}", field="model"
        ) from None
    torch.set_num_threads(thread_limit())
    notify(f"Loading {name} with sentence-transformers. {reason}")
    revision = None if is_folder(name) else version(name)
    try:
        with quiet_libraries():
            return getattr(sentence_transformers, kind)(name, revision=revision, trust_remote_code=False)
    except Exception as error:  # It passes on whatever the hub, transformers and torch raise.
        raise IdeastackError(f"sentence-transformers could not load {name}: {error}", field="model") from error


class TorchBackend:
    def __init__(self, name: str, reason: str) -> None:
        self._model = load_with_torch("SentenceTransformer", name, reason)
        self.fingerprint = f"torch:{name}:{version(name)}"
        self.dimensions: int = self._model.encode([""], show_progress_bar=False).shape[1]

    def compute(self, texts: Sequence[str]) -> Floats:
        vectors = np.array(self._model.encode(list(texts), show_progress_bar=False), np.float32)
        tokenizer = self._model.tokenizer
        if unknown := getattr(tokenizer, "unk_token_id", None):
            for row, ids in enumerate(tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]):
                if unknown in ids and not any(map(str.isalnum, tokenizer.decode(ids, skip_special_tokens=True))):
                    vectors[row] = 0
        return vectors
