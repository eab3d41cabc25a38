"""One Celery worker, for one queue."""

import gc
import os
import threading
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import structlog
from celery import Celery, signals
from celery.exceptions import SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_formats.options import Options
from ideastack_jobs.logs import configure_logs
from ideastack_jobs.scripts import PREFIX, RETRY_SECONDS, Scripts
from ideastack_jobs.settings import Settings
from ideastack_worker.autoscaler import LoadAutoscaler
from ideastack_worker.clock import run_clock
from ideastack_worker.steps import run_step

DELIVERY_THREADS = 64
BULK_NICENESS = 10  # Where bulk and live workers share cores, a room goes first.

_log = structlog.get_logger("ideastack")


def run_worker(settings: Settings, queue: str, processes: int, autoscale: bool, alive_file: Path | None) -> int:
    """Work until SIGTERM, finish the steps in hand, and return an exit status."""
    os.environ.setdefault("C_FORCE_ROOT", "1")
    warnings.simplefilter("ignore", SecurityWarning)  # About pickle as root; this worker takes JSON alone.
    configure_logs(settings.log_level)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Tells Celery to leave the logs alone.
    app = _celery(settings)
    watching = Scripts(settings.redis_url, timeout=2)

    @cache
    def scripts() -> Scripts:
        return Scripts(settings.redis_url, timeout=10, patience=30)

    def step(job: str, name: str) -> None:
        run_step(scripts(), settings, job, name)

    app.task(name="ideastack.step")(step)
    if queue == "deliver":
        from ideastack_worker.webhooks import client

        client()
        pool: dict[str, Any] = {"pool_cls": "threads", "concurrency": DELIVERY_THREADS}
    else:
        _prepare_for_models(settings)
        if queue == "bulk":
            os.nice(BULK_NICENESS)
        LoadAutoscaler.scripts, LoadAutoscaler.queue = watching, queue
        pool = {"pool_cls": "prefork", **({"autoscale": (processes, 1)} if autoscale else {"concurrency": processes})}
    worker = app.Worker(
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


class _PromptConsumer(Consumer):  # type: ignore[misc]
    """Celery's own waits up to 30 s between tries at a Redis that was away, while deadlines pass."""

    def ensure_connected(self, connection: Any) -> Any:
        return connection.ensure_connection(interval_start=RETRY_SECONDS, interval_step=0, callback=maybe_shutdown)


def _celery(settings: Settings) -> Celery:
    url = settings.redis_url
    app = Celery("ideastack", broker=url.replace("unix://", "redis+socket://").replace("?db=", "?virtual_host="))
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        # A worker takes a message only when a process is free for it. Leases, not the broker, bring back lost ones.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_transport_options={"priority_steps": [0, 1, 2], "sep": ".", "ack_emulation": False},
        broker_use_ssl={"ssl_cert_reqs": "required"} if url.startswith("rediss://") and "ssl_" not in url else False,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=120,
        worker_consumer=_PromptConsumer,
        worker_autoscaler=LoadAutoscaler,
    )
    return app


def _prepare_for_models(settings: Settings) -> None:
    """Import before the fork; load the model after it."""
    import ideastack_worker.grouping  # noqa: F401
    from ideastack_models.encoders import load_encoder
    from ideastack_models.pipeline import group_texts
    from ideastack_models.text.numbers import may_be_numbers

    may_be_numbers([], CORE_LANGUAGES)  # Spells out each language's numbers, which takes longer than a deadline allows.

    def warm_up(**_: object) -> None:
        encoder = load_encoder(settings.models[0])
        group_texts({str(number): f"warming up {number}" for number in range(20)}, None, Options(), encoder)
        gc.freeze()  # Otherwise a full collection of the libraries' objects may fall on a deadline.

    signals.worker_process_init.connect(warm_up, weak=False)
