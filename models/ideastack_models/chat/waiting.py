"""Waits for requests under one time limit, since an HTTP client's own are for each read."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait

from ideastack_models.cancellation import checkpoint

POLL_SECONDS = 0.05


def run_within(seconds: float, work: Callable[[], Coroutine[None, None, None]]) -> None:
    """Raises `TimeoutError` or `Cancelled` if it stops the work. That closes its connections, so the model stops."""
    checkpoint()
    end, abandoned = time.monotonic() + seconds, threading.Event()

    async def watch() -> None:
        task = asyncio.create_task(work())
        while not (task.done() or abandoned.is_set()):
            await asyncio.wait([task], timeout=POLL_SECONDS)
        task.cancel()
        await task

    pool = ThreadPoolExecutor(1)  # A notebook's own thread is already running an event loop.
    outcome = pool.submit(asyncio.run, watch())
    try:
        while not wait([outcome], POLL_SECONDS).done:
            checkpoint()
            if time.monotonic() >= end:
                raise TimeoutError
        outcome.result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False)  # A name lookup cannot be interrupted.
