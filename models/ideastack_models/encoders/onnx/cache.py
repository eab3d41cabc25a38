"""Where exported models live, and how one gets there."""

import hashlib
import os
import re
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from ideastack_formats.problems import IdeastackError

EXPORT_FORMAT = 2
_SOURCE_FILES = ["*.json", "model.safetensors", "sentencepiece.bpe.model"]


class NotExportableError(IdeastackError):
    """The model is outside the BERT, RoBERTa and XLM-R family, or has parts that the graph lacks."""


def cache_folder() -> Path:
    return Path(os.environ.get("IDEASTACK_CACHE") or user_cache_path("ideastack"))


def exported(name: str) -> Path:
    """The folder of a model's export, which appears whole or not at all. `name` is on the hub, or is a folder."""
    source = Path(name)
    identity = name
    if source.is_dir():
        identity = repr([source.resolve(), *sorted(path.stat().st_mtime_ns for path in source.glob("*"))])
    digest = hashlib.sha256(f"{EXPORT_FORMAT} {identity}".encode()).hexdigest()[:12]
    folder = cache_folder() / "models" / "-".join([*re.findall(r"\w+", source.name), digest])
    if not folder.exists():
        _export_once(name, folder)
    return folder


def _export_once(name: str, folder: Path) -> None:
    from filelock import FileLock
    from safetensors import SafetensorError

    from ideastack_models.encoders.onnx.export import export

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        source = Path(name) if Path(name).is_dir() else _download(name)
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        print(f"Exporting {name} to ONNX, once", file=sys.stderr)
        try:
            export(source, unfinished)
        except (SafetensorError, FileNotFoundError) as error:
            raise IdeastackError(
                f"The download of {name} is incomplete or damaged ({error}). Delete "
                f"{source if source == Path(name) else source.parents[1]} and try again, with a network",
                status=503,
            ) from None
        unfinished.rename(folder)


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
