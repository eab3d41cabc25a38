"""Where exported models live, and how one gets there."""

import hashlib
import os
import re
import sys
from pathlib import Path

from ideastack_formats.problems import IdeastackError
from ideastack_models.disk_cache import cache_folder, made_once

EXPORT_FORMAT = 2
_SOURCE_FILES = ["*.json", "model.safetensors", "sentencepiece.bpe.model"]


class NotExportableError(IdeastackError):
    """The model is outside the BERT, RoBERTa and XLM-R family, or has parts that the graph lacks."""


def exported(name: str) -> Path:
    """The folder of a model's export. `name` is on the hub, or is a folder."""
    source = Path(name)
    identity = name
    if source.is_dir():
        identity = repr([source.resolve(), *sorted(path.stat().st_mtime_ns for path in source.glob("*"))])
    digest = hashlib.sha256(f"{EXPORT_FORMAT} {identity}".encode()).hexdigest()[:12]
    folder = cache_folder() / "models" / "-".join([*re.findall(r"\w+", source.name), digest])
    return made_once(folder, lambda unfinished: _export(name, unfinished))


def _export(name: str, folder: Path) -> None:
    from safetensors import SafetensorError

    from ideastack_models.encoders.onnx.export import export

    source = Path(name) if Path(name).is_dir() else _download(name)
    print(f"Exporting {name} to ONNX, once", file=sys.stderr)
    try:
        export(source, folder)
    except (SafetensorError, FileNotFoundError) as error:
        raise IdeastackError(
            f"The download of {name} is incomplete or damaged ({error}). Delete "
            f"{source if source == Path(name) else source.parents[1]} and try again, with a network",
            status=503,
        ) from None


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub import errors

    try:
        return Path(str(hub.snapshot_download(name, allow_patterns=_SOURCE_FILES, ignore_patterns="onnx/*")))
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise IdeastackError(f"{name} is neither a local path nor a model on huggingface.co", field="model") from None
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        raise IdeastackError(
            f"Could not download {name} from huggingface.co ({type(error).__name__}). Check the network and try "
            "again, or name a folder that holds the model",
            status=503,
        ) from error
