"""Files that are made once and then shared by every process."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("IDEASTACK_CACHE") or user_cache_path("ideastack"))


def made_once(folder: Path, fill: Callable[[Path], None]) -> Path:
    """A folder that appears whole or not at all, however many processes ask for it at once."""
    if folder.exists():
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            unfinished = folder.with_suffix(".part")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            fill(unfinished)
            unfinished.rename(folder)
    return folder
