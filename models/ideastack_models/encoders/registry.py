"""From a model's name to an encoder."""

import os
import threading
from functools import lru_cache
from pathlib import Path

from ideastack_formats.models import full_name
from ideastack_models.encoders.encoder import Backend, Encoder
from ideastack_models.encoders.onnx.exported import NotExportableError, exported
from ideastack_models.encoders.sources import version

TORCH_PREFIX = "torch:"

_loading = threading.Lock()
_loaded: dict[tuple[str, bool], tuple[str, Encoder]] = {}  # By name and backend; with the version that was read.


def load_encoder(model: str | None = None) -> Encoder:
    """The process's one encoder for this model, downloaded and exported on first use. A file holds word vectors."""
    name = full_name(model or "default")
    with _loading:
        # os.path's check, unlike Path's, does not raise for a name too long to be a path.
        if os.path.isfile(name):  # noqa: PTH113
            return _load_word_vectors(name, Path(name).stat().st_mtime_ns)
        key = name, with_torch = full_name(name.removeprefix(TORCH_PREFIX)), name.startswith(TORCH_PREFIX)
        current = version(name)
        if key not in _loaded or _loaded[key][0] != current:
            _loaded[key] = current, Encoder(name, _load(name, with_torch))
        return _loaded[key][1]


@lru_cache(maxsize=2)
def _load_word_vectors(name: str, modified: int) -> Encoder:
    """`modified` is only part of the cache's key, so that a file trained anew is read anew."""
    from ideastack_models.encoders.word_vectors import WordVectors

    return Encoder(name, WordVectors(Path(name)))


def _load(name: str, with_torch: bool) -> Backend:
    if with_torch:
        return _torch(name, "It was asked for by name")
    try:
        folder = exported(name)
        from ideastack_models.encoders.onnx.backend import OnnxBackend

        return OnnxBackend(folder)
    except NotExportableError as reason:
        return _torch(name, str(reason))


def _torch(name: str, reason: str) -> Backend:
    from ideastack_models.encoders.torch_backend import TorchBackend

    return TorchBackend(name, reason)
