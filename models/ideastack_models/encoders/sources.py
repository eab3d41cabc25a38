"""Where a model's files come from: a folder, or the hub."""

import hashlib
import os
from pathlib import Path

from ideastack_formats.models import REVISIONS
from ideastack_formats.problems import IdeastackError
from ideastack_models.encoders.notices import notify, quiet_libraries

_DOWNLOADED = ["*.json", "model.safetensors", "sentencepiece.bpe.model"]
_MODEL_SUFFIXES = {".json", ".safetensors", ".bin", ".model", ".txt"}


def is_folder(name: str) -> bool:
    # os.path's check, unlike Path's, does not raise for a name too long to be a path.
    return os.path.isdir(name)  # noqa: PTH112


def version(name: str) -> str:
    """For a folder, a digest that changes whenever a file of its model does; for the hub, the revision to fetch."""
    if not is_folder(name):
        return REVISIONS.get(name, "main")
    folder = Path(name).resolve()
    stamps = []
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.suffix in _MODEL_SUFFIXES and path.is_file():
            status = path.stat()
            # A copy can keep a file's size and time of modification, but not its ctime.
            stamps.append((str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


def download(name: str) -> Path:
    """The folder in the hub's cache that holds what the exporter reads."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, snapshot_download, try_to_load_from_cache

    revision = version(name)
    try:
        if not try_to_load_from_cache(name, "model.safetensors", revision=revision):
            notify(f"Downloading {name} from huggingface.co")
        with quiet_libraries():
            folder = snapshot_download(name, revision=revision, allow_patterns=_DOWNLOADED, ignore_patterns="onnx/*")
    except errors.RepositoryNotFoundError, errors.HFValidationError:
        raise IdeastackError(f"{name} is neither a local path nor a model on huggingface.co", field="model") from None
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        raise IdeastackError(
            f"Could not download {name} from huggingface.co ({type(error).__name__}). Check the network and try "
            "again, or name a folder that holds the model",
            status=503,
        ) from error
    return Path(str(folder))
