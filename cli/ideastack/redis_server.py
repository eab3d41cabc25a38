"""A private, durable Redis for `serve`."""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from ideastack_formats.problems import IdeastackError
from ideastack_models.disk_cache import cache_folder

OLDEST_MAJOR = 7  # The first with flags on scripts.


def redis_command(data: Path, socket: Path) -> list[str]:
    """With these settings, no acknowledged write is lost to a SIGKILL."""
    return [
        *(find_redis(), "--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "600", "--dir", str(data)),
        *("--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction", "--save", ""),
        *("--slowlog-log-slower-than", "-1"),  # It would keep the start of each text.
        *("--loglevel", "warning", "--logfile", str(data / "redis.log")),
    ]


def find_redis() -> str:
    """One on PATH, else conda-forge's, fetched into the cache."""
    for found in filter(None, map(shutil.which, ["redis-server", "valkey-server"])):
        said = subprocess.run([found, "--version"], capture_output=True, text=True, check=False).stdout
        if (major := re.search(r"v=(\d+)", said)) and int(major[1]) >= OLDEST_MAJOR:
            return found
    try:
        return str(from_conda_forge("redis-server", f">={OLDEST_MAJOR}") / "bin" / "redis-server")
    except Exception as error:  # rattler's errors share no base.
        raise IdeastackError(
            f"Could not fetch Redis from conda-forge ({type(error).__name__}). Check the network and try again, "
            f"install redis-server {OLDEST_MAJOR} or later, or set REDIS_URL"
        ) from error


def from_conda_forge(package: str, versions: str = "*") -> Path:
    """The folder in the cache that the package is installed in."""
    prefix = cache_folder() / package
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            print(f"Fetching {package} from conda-forge, once", file=sys.stderr)
            asyncio.run(_fetch(f"{package} {versions}", prefix))
            (prefix / "complete").touch()
    return prefix


async def _fetch(wanted: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], [wanted], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=prefix, show_progress=False)
