"""Lets a caller stop long work at its next checkpoint."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler on the way takes it for a failure."""


@contextmanager
def cancelled_by(stop: threading.Event) -> Iterator[None]:
    """Once `stop` is set, this thread's next `checkpoint` in the block raises `Cancelled`."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def checkpoint() -> None:
    if (stop := _stop.get()) and stop.is_set():
        raise Cancelled
