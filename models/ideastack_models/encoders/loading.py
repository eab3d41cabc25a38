"""From a model's name to an encoder."""

import threading
from functools import cache

from ideastack_formats.models import full_name
from ideastack_models.encoders.base import Backend, Encoder
from ideastack_models.encoders.exports import NotExportableError, exported

TORCH_PREFIX = "torch:"

_loading = threading.Lock()


def load_encoder(model: str | None = None) -> Encoder:
    """The process's one encoder for this model, downloaded and exported on first use."""
    with _loading:
        return _load(full_name(model or "default"))


@cache
def _load(name: str) -> Encoder:
    if name.startswith(TORCH_PREFIX):
        name = full_name(name.removeprefix(TORCH_PREFIX))
        return Encoder(name, _torch(name, "It was asked for by name"))
    try:
        folder = exported(name)
    except NotExportableError as reason:
        return Encoder(name, _torch(name, str(reason)))
    from ideastack_models.encoders.onnx_backend import OnnxBackend

    return Encoder(name, OnnxBackend(folder))


def _torch(name: str, reason: str) -> Backend:
    from ideastack_models.encoders.torch_backend import TorchBackend

    return TorchBackend(name, reason)
