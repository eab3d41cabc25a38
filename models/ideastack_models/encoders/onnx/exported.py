"""Where exported models live, and how one gets there."""

import hashlib
import re
from json import JSONDecodeError
from pathlib import Path

from ideastack_formats.models import REVISIONS
from ideastack_formats.problems import IdeastackError
from ideastack_models.disk_cache import cache_folder, made_once
from ideastack_models.encoders.notices import notify
from ideastack_models.encoders.onnx.saved_model import NotExportableError, read_saved_model
from ideastack_models.encoders.sources import download, is_folder, version

__all__ = ["NotExportableError", "exported"]

_EXPORT_FORMAT = 4


def exported(name: str) -> Path:
    """The folder of a model's export. `name` is on the hub, or is a folder."""
    source = Path(name).resolve() if is_folder(name) else Path(name)
    digest = hashlib.sha256(f"{_EXPORT_FORMAT} {source} {version(name)}".encode()).hexdigest()[:12]
    folder = cache_folder() / "models" / "-".join([*re.findall(r"\w+", source.name[:100]), digest])
    return made_once(folder, lambda unfinished: _export(name, unfinished))


def _export(name: str, folder: Path) -> None:
    from safetensors import SafetensorError

    from ideastack_models.encoders.onnx.export import export

    local = is_folder(name)
    source = Path(name) if local else download(name)
    if not any((source / file).exists() for file in ("config.json", "modules.json", "adapter_config.json")):
        raise IdeastackError(f"{name} holds no model: it has no config.json or modules.json", field="model")
    try:
        model = read_saved_model(source)
        notify(f"Exporting {name} to ONNX, once")
        export(model, folder, pinned=not local and name in REVISIONS)
    except (SafetensorError, JSONDecodeError, UnicodeDecodeError, FileNotFoundError) as error:
        if local:
            raise IdeastackError(f"A file in {name} is missing or cannot be read ({error})", field="model") from None
        raise IdeastackError(
            f"The download of {name} is incomplete or damaged ({error}). Delete {source.parents[1]} and try again, "
            "with a network",
            status=503,
        ) from None
    except (KeyError, TypeError, AttributeError) as error:  # Sound JSON, in a shape that the exporter does not know.
        raise NotExportableError(f"The exporter does not understand its settings ({error!r})") from error
