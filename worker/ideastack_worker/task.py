"""The one Celery task, and a process's preparation for it. A spawned process, as on macOS, imports this anew."""

import gc
import threading
from collections import Counter
from functools import cache
from typing import Any

from celery import shared_task, signals

from ideastack_formats.options import Options
from ideastack_jobs.config.logs import configure_logs
from ideastack_jobs.config.settings import load_settings
from ideastack_jobs.leases import Lease
from ideastack_jobs.scripts import Scripts
from ideastack_worker.broker import SILENT_SECONDS
from ideastack_worker.steps import run_batch

DELIVERY_THREADS = 128
PATIENCE_SECONDS = 30  # With a Redis that is away. After that, the step goes back by its lease.

settings = cache(load_settings)
_running: Counter[str] = Counter()  # This process's steps, by owner.
_claiming = threading.Lock()


@shared_task(name="ideastack.step", bind=True, typing=False)  # type: ignore[untyped-decorator]
def step(task: Any, *_: object) -> None:
    """Run the next step of the queue that the message came by."""
    queue = task.request.delivery_info["routing_key"].rpartition(":")[2]
    with _claiming:
        # Receivers may be slow, so an owner never holds more threads than it leaves free.
        free = DELIVERY_THREADS - _running.total()
        lease = Lease.claim(_scripts(), queue, [owner for owner, held in _running.items() if held >= free])
        owners = [lease.record.state.owner] if lease else []
        _running.update(owners)
    try:
        if lease:
            run_batch(lease.batch(), settings())
    finally:
        with _claiming:
            _running.subtract(owners)


@cache
def _scripts() -> Scripts:
    return Scripts(settings().redis_url, timeout=SILENT_SECONDS, patience=PATIENCE_SECONDS)


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _set_up_logs(**_: object) -> None:
    configure_logs(settings().log_level)


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _warm_up(**_: object) -> None:
    """Load the model, which must not be done before a fork, and do all that is slow the first time."""
    import ideastack_worker.grouping  # noqa: F401
    from ideastack_models.encoders import load_encoder
    from ideastack_models.pipeline import group_texts
    from ideastack_models.text.numbers import spell_out_numbers

    spell_out_numbers()
    encoder = load_encoder(settings().models[0])
    group_texts({str(number): f"warming up {number}" for number in range(20)}, None, Options(), encoder)
    gc.freeze()  # Otherwise a full collection of the libraries' objects may fall on a deadline.
