"""Grows and shrinks a worker's processes by the figure that `/v1/load` gives."""

import time
from contextlib import suppress
from typing import Any

from celery.worker.autoscale import Autoscaler
from redis import RedisError

from ideastack_jobs.capacity import read_load
from ideastack_jobs.scripts import Scripts

LOOK_SECONDS = 0.5
SHRINK_AFTER_SECONDS = 30


class LoadAutoscaler(Autoscaler):  # type: ignore[misc]
    """Celery's own sees only the messages that this worker has taken."""

    scripts: Scripts
    queue: str

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"keepalive": LOOK_SECONDS})
        self._wanted = 0
        self._looked = self._needed = 0.0

    @property
    def qty(self) -> int:
        now = time.monotonic()
        if now - self._looked >= LOOK_SECONDS / 2:
            self._looked = now
            with suppress(RedisError):
                self._wanted = getattr(read_load(self.scripts), self.queue).wanted
        if self._wanted >= self.processes:
            self._needed = now
        return self._wanted

    def scale_down(self, count: int) -> None:
        if time.monotonic() - self._needed > SHRINK_AFTER_SECONDS:
            self._shrink(count)
