"""The clock sleeps until the next entry of `due`. Every worker runs one, and any of them may act."""

import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path

import structlog
from pydantic_core import to_json
from redis import RedisError

from ideastack_formats.problems import IdeastackError
from ideastack_jobs.connection import RETRY_SECONDS
from ideastack_jobs.disk import purge
from ideastack_jobs.scripts import PREFIX, Scripts
from ideastack_worker.broker import SILENT_SECONDS

REPORT_SECONDS = 0.5
STANDSTILL_SECONDS = 2  # Twice the longest sleep.
PATIENCE = SILENT_SECONDS + 1  # After an outage, before a silent worker counts as dead.

_log = structlog.get_logger("ideastack")
_KILLER = to_json(
    IdeastackError(
        "This job ended its worker three times, most likely by running out of memory. Any PATCH tries again", status=500
    ).problem
)


def tick(scripts: Scripts, **arguments: object) -> float:
    """Do what is due, and return the seconds until more is."""
    _, (microseconds, erasures) = scripts.run("worker/tick", "", _KILLER, **arguments)
    if erasures:
        threading.Thread(target=_purge, args=[scripts, erasures], daemon=True).start()
    return float(microseconds) / 1e6


def _purge(scripts: Scripts, erasures: bytes) -> None:
    try:
        purge(scripts, erasures)
    except RedisError as error:
        _log.warning("erased text is still on Redis's disk: BGREWRITEAOF failed", cause=type(error).__name__)


def run_clock(scripts: Scripts, queue: str, processes: Callable[[], int], alive_file: Path | None) -> None:
    """Tick for ever, and report this worker's processes once a second."""
    node, away = secrets.token_hex(6), False
    show_life: Callable[[], None] = alive_file.touch if alive_file else lambda: None
    while True:
        show_life()
        try:
            with scripts.redis.pubsub() as alarms:
                alarms.subscribe(f"{PREFIX}clock")
                back = last = reported = time.monotonic()
                while True:
                    now = time.monotonic()
                    if now - last > STANDSTILL_SECONDS:  # Redis, or this whole machine, stood still.
                        back = now
                    last, report = now, {}
                    if now >= reported:
                        reported = now + REPORT_SECONDS
                        report = {"node": node, "queue": queue, "processes": processes()}
                        show_life()
                    patient = round(1000 * (back + PATIENCE - now))
                    sleep = tick(scripts, patient=patient if patient > 0 else None, **report)
                    away = False
                    while alarms.get_message(timeout=sleep):
                        sleep = 0
        except RedisError as error:
            if not away:
                _log.warning("Redis is away", cause=type(error).__name__)
            away = True
            time.sleep(RETRY_SECONDS)
