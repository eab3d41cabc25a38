"""One Celery worker, for one queue."""

import os
import threading
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import structlog
from celery import Celery, signals
from celery.exceptions import SecurityWarning

from ideastack_jobs.config.settings import Settings
from ideastack_jobs.scripts import PREFIX, Scripts
from ideastack_worker import task
from ideastack_worker.autoscaler import LoadAutoscaler
from ideastack_worker.broker import broker_settings
from ideastack_worker.clock import run_clock

NICENESS = {"live": 5, "bulk": 15}  # Where parts share cores, taking in answers goes first, and then rooms.

_log = structlog.get_logger("ideastack")


def run_worker(settings: Settings, queue: str, processes: int, autoscale: bool, alive_file: Path | None) -> int:
    """Work until SIGTERM, finish the steps in hand, and return an exit status."""
    os.environ.setdefault("C_FORCE_ROOT", "1")
    warnings.simplefilter("ignore", SecurityWarning)  # About pickle as root; this worker takes JSON alone.
    watching = Scripts(settings.redis_url, timeout=2)
    # Before the first step, and before a fork, so that processes share it.
    import_module("ideastack_worker.webhooks" if queue == "deliver" else "ideastack_worker.grouping")
    if queue == "deliver":
        pool: dict[str, Any] = {"pool_cls": "threads", "concurrency": task.DELIVERY_THREADS}
    else:
        os.nice(NICENESS[queue])
        LoadAutoscaler.scripts, LoadAutoscaler.queue = watching, queue
        pool = {"pool_cls": "prefork", **({"autoscale": (processes, 1)} if autoscale else {"concurrency": processes})}
    worker = _celery(settings).Worker(
        queues=[f"{PREFIX}queue:{queue}"],
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        **pool,
    )

    def start_clock(**_: object) -> None:
        arguments = watching, queue, lambda: int(worker.pool.num_processes), alive_file
        threading.Thread(target=run_clock, args=arguments, daemon=True).start()
        _log.info("worker ready", queue=queue)

    signals.worker_ready.connect(start_clock, weak=False)
    worker.start()
    return int(worker.exitcode or 0)


def _celery(settings: Settings) -> Celery:
    app = Celery("ideastack", include=[task.__name__])
    app.conf.update(
        broker_settings(settings.redis_url),
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        # A worker takes a message only when a process is free for it. Leases, not the broker, bring back lost ones.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=120,
        worker_autoscaler=LoadAutoscaler,
    )
    return app
