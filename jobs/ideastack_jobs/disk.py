"""Redis's disk: erased text has to leave it, and it must not fill up, since Redis ends when it cannot write."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from redis import RedisError

from ideastack_jobs.scripts import Scripts

LOOK_SECONDS = 0.25
LARGEST_RESERVE = 256 * 2**20  # For work that is already accepted, and for deleting. A quarter of a smaller disk.
AMPLE = 2**30  # With more room than this, nothing is counted.


def purge(scripts: Scripts, erasures: bytes) -> None:
    """Have Redis rewrite its append-only file, which holds every text that it was ever sent. Raises `RedisError`."""
    if _once_idle(scripts)["aof_enabled"]:  # A rewrite that began earlier may hold the text still.
        scripts.command("BGREWRITEAOF")
        if _once_idle(scripts)["aof_last_bgrewrite_status"] != "ok":
            raise RedisError("The rewrite failed")
    scripts.run("ops/purged", erasures=erasures.decode())


def watch_disk(scripts: Scripts, folder: Path) -> None:
    """Tell the scripts, for ever, how much room the folder that Redis writes to has left."""
    while True:
        with suppress(RedisError):
            report_room(scripts, *shutil.disk_usage(folder))
        time.sleep(LOOK_SECONDS)


def report_room(scripts: Scripts, total: int, used: int, free: int) -> None:
    info: Any = scripts.redis.info("memory", "persistence")
    # A rewrite writes the data again before it frees the old file.
    data, file = info["used_memory_dataset"], info.get("aof_current_size", 0)
    room = free - min(total // 4, LARGEST_RESERVE) - data
    wants_rewrite = room <= 0 and file > 2 * data
    scripts.run("ops/disk", room=room if room < AMPLE else None, may_rewrite=free > data, wants_rewrite=wants_rewrite)


def _once_idle(scripts: Scripts) -> dict[str, Any]:
    while True:
        info: Any = scripts.redis.info("persistence")
        if not (info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]):
            return dict(info)
        time.sleep(LOOK_SECONDS)
