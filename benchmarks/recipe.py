"""The baselines: the recipe that Kahoot published, and the same on a stock int8 ONNX model."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from kneed import KneeLocator
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD

from ideastack_formats.models import full_name

DIMENSIONS_ABOVE = {800: 4, 500: 8, 300: 16, 100: 64}
VALUES_OF_K = 40
BATCH = 32  # sentence-transformers' own.


@cache
def torch_model(model: str = "default") -> Any:
    from sentence_transformers import SentenceTransformer

    loaded = SentenceTransformer(full_name(model), device="cpu")
    loaded.encode(["warm up"])
    return loaded


def recipe(texts: Sequence[str]) -> np.ndarray:
    return _cluster(torch_model().encode(list(texts), show_progress_bar=False))


def tuned_stack(texts: Sequence[str]) -> np.ndarray:
    return _cluster(_stock_int8()(texts))


def _cluster(vectors: np.ndarray) -> np.ndarray:
    if dimensions := next((kept for size, kept in DIMENSIONS_ABOVE.items() if len(vectors) > size), None):
        vectors = TruncatedSVD(dimensions, random_state=0).fit_transform(vectors)
    ks = np.unique(np.linspace(2, len(vectors), VALUES_OF_K).astype(int)).tolist()
    with warnings.catch_warnings(action="ignore"):
        fits = {k: KMeans(k, random_state=0).fit(vectors) for k in ks}
        knee = KneeLocator(ks, [fit.inertia_ for fit in fits.values()], curve="convex", direction="decreasing").knee
    return fits[knee or ks[0]].labels_


@cache
def _stock_int8() -> Callable[[Sequence[str]], np.ndarray]:
    """torch's export, onnxruntime's dynamic quantisation with its defaults, and batches of like length."""
    import torch

    from ideastack_models.encoders.onnx.runtime import onnxruntime  # With its telemetry off.

    model = torch_model()

    class Pooled(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: Any, mask: Any) -> Any:
            return self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"]

    def tokens(texts: Sequence[str], kind: str) -> dict[str, Any]:
        found = model.tokenizer(list(texts), padding=True, truncation=True, return_tensors=kind)
        return {"ids": found["input_ids"], "mask": found["attention_mask"]}

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        from onnxruntime.quantization import quantize_dynamic

        example = tokens(["one", "two more words"], "pt")
        axes = dict.fromkeys(example, {0: "texts", 1: "tokens"})  # noqa: RUF024
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(Pooled().eval(), (example,), full, input_names=list(example), dynamic_axes=axes, dynamo=False)
        quantize_dynamic(full, small)
        session = onnxruntime.InferenceSession(small)

    def encode(texts: Sequence[str]) -> np.ndarray:
        order = np.argsort([len(text) for text in texts])
        batches = ([texts[at] for at in order[start : start + BATCH]] for start in range(0, len(texts), BATCH))
        return np.concatenate([session.run(None, tokens(batch, "np"))[0] for batch in batches])[np.argsort(order)]

    return encode
