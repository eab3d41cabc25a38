"""Runs one step under its lease."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import structlog
from redis import RedisError

from ideastack_formats.problems import IdeastackError
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.leases import Lease
from ideastack_models.cancellation import Cancelled, cancelled_by

ASK_SECONDS = 0.2  # How often a step renews its lease, and so learns whether it is still wanted.

_log = structlog.get_logger("ideastack")


def run_batch(leases: Sequence[Lease], settings: Settings) -> None:
    if len(leases) > 1:
        from ideastack_worker.grouping import encode_together

        with suppress(Exception):  # The step that caused it meets it again, and fails alone.
            encode_together(leases, settings)
    for lease in leases:
        run_claimed(lease, settings)


def run_claimed(lease: Lease, settings: Settings) -> None:
    """If Redis stays away, or this process dies, the lease lapses and the clock makes the step ready again."""
    log = _log.bind(job=lease.job, step=lease.name)
    with _renewing(lease) as lost, cancelled_by(lost):
        try:
            stages = _run(lease, settings)
            log.info("step done", **{f"{name}_ms": round(ms, 1) for name, ms in stages.items()})
        except Cancelled:
            log.info("step stopped")
        except RedisError:
            log.exception("step left to its lease")
        except IdeastackError as error:
            log.warning("job failed", field=error.field)
            lease.fail(error.problem)
        except Exception as error:
            log.exception("job failed")
            detail = f"The worker met an unexpected {type(error).__name__}. Any PATCH tries again"
            lease.fail(IdeastackError(detail, status=500).problem)


def _run(lease: Lease, settings: Settings) -> dict[str, float]:
    # Imported here, so that a worker loads only what its queue needs.
    if lease.name == "deliver":
        from ideastack_worker.webhooks import deliver

        return deliver(lease, settings)
    from ideastack_worker.grouping import GroupingStep

    work = GroupingStep(lease, settings)
    if lease.name.startswith("encode"):
        work.encode()
    else:
        work.group()
    return work.stages


@contextmanager
def _renewing(lease: Lease) -> Iterator[threading.Event]:
    """Gives an event that is set once the lease is gone."""
    over = threading.Event()

    def renew() -> None:
        while not over.wait(ASK_SECONDS):
            with suppress(RedisError):
                if not lease.renew():
                    over.set()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield over
    finally:
        over.set()
