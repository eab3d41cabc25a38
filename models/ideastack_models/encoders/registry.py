"""From a model's name to an encoder."""

import os
import threading
from functools import cache, lru_cache
from pathlib import Path

from ideastack_formats.models import full_name
from ideastack_models.encoders.encoder import Backend, Encoder
from ideastack_models.encoders.onnx.exported import NotExportableError, exported

TORCH_PREFIX = "torch:"

_loading = threading.Lock()


def load_encoder(model: str | None = None) -> Encoder:
    """The process's one encoder for this model, downloaded and exported on first use. A file holds word vectors."""
    name = full_name(model or "default")
    with _loading:
        # os.path's check, unlike Path's, does not raise for a name too long to be a path.
        if os.path.isfile(name):  # noqa: PTH113
            return _load_word_vectors(name, Path(name).stat().st_mtime_ns)
        return _load(name)


@lru_cache(maxsize=2)
def _load_word_vectors(name: str, modified: int) -> Encoder:
    """`modified` is only part of the cache's key, so that a file trained anew is read anew."""
    from ideastack_models.encoders.word_vectors import WordVectors

    return Encoder(name, WordVectors(Path(name)))


@cache
def _load(name: str) -> Encoder:
    if name.startswith(TORCH_PREFIX):
        name = full_name(name.removeprefix(TORCH_PREFIX))
        return Encoder(name, _torch(name, "It was asked for by name"))
    try:
        folder = exported(name)
    except NotExportableError as reason:
        return Encoder(name, _torch(name, str(reason)))
    from ideastack_models.encoders.onnx.backend import OnnxBackend

    return Encoder(name, OnnxBackend(folder))


def _torch(name: str, reason: str) -> Backend:
    from ideastack_models.encoders.torch_backend import TorchBackend

    return TorchBackend(name, reason)
