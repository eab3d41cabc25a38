"""Runs one step under its lease."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog
from redis import RedisError

from ideastack_formats.problems import IdeastackError
from ideastack_jobs.leases import RENEW_SECONDS, Lease
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.settings import Settings

_log = structlog.get_logger("ideastack")


def run_step(scripts: Scripts, settings: Settings, job: str, step: str) -> None:
    """If Redis stays away, or this process dies, the lease lapses and the clock sends the step again."""
    if lease := Lease.claim(scripts, job, step):
        run_claimed(lease, settings)


def run_claimed(lease: Lease, settings: Settings) -> None:
    job, step = lease.job, lease.step
    with _renewing(lease):
        try:
            stages = _run(lease, settings)
            _log.info("step done", job=job, step=step, **{f"{name}_ms": round(ms, 1) for name, ms in stages.items()})
        except RedisError:
            _log.exception("step left to its lease", job=job, step=step)
        except IdeastackError as error:
            _log.warning("job failed", job=job, step=step, field=error.field)
            lease.fail(error.problem)
        except Exception as error:
            _log.exception("job failed", job=job, step=step)
            detail = f"The worker met an unexpected {type(error).__name__}. Any PATCH tries again"
            lease.fail(IdeastackError(detail, status=500).problem)


def _run(lease: Lease, settings: Settings) -> dict[str, float]:
    # Imported here, so that a worker loads only what its queue needs.
    if lease.step == "deliver":
        from ideastack_worker.webhooks import deliver

        return deliver(lease, settings)
    from ideastack_worker.grouping import GroupingStep

    work = GroupingStep(lease, settings)
    if lease.step.startswith("encode"):
        work.encode(*map(int, lease.step.split(":")[1:]))
    else:
        work.group()
    return work.stages


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        while not over.wait(RENEW_SECONDS):
            with suppress(RedisError):
                if not lease.renew():
                    return

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()
