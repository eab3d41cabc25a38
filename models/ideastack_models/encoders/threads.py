"""How a job uses the processor: one core always, and others while nobody else wants them."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import cast

from threadpoolctl import ThreadpoolController

from ideastack_models.cancellation import checkpoint

MAX_THREADS = 8
_RUNNABLE = Path("/proc/loadavg")
_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_MOMENT = 0.001
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0002, 0.004  # Seconds. As a job starts, the parts that passed it on are about to idle.


@cache
def usable_cores() -> int:
    """No more than a container's quota, which the count of cores does not show."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = _QUOTA.read_text("ascii").split() if _QUOTA.exists() else ("max", "")
    return cores if quota == "max" else max(1, min(cores, int(quota) // int(period)))


def thread_limit() -> int:
    return int(os.environ.get("IDEASTACK_THREADS") or min(usable_cores(), MAX_THREADS))


def share_out[Piece, Done](work: Callable[[Piece], Done], pieces: Sequence[Piece]) -> list[Done]:
    """`map`, where further threads take a piece whenever a core is idle. `work` should release the GIL."""
    spare = min(thread_limit(), len(pieces)) - 1

    def checked(piece: Piece) -> Done:
        checkpoint()
        return work(piece)

    if spare < 1:
        return list(map(checked, pieces))
    waiting = deque(enumerate(pieces))
    done: dict[int, Done] = {}
    finished = threading.Event()

    def take(may_work: Callable[[], bool]) -> None:
        pause = _FIRST_PAUSE
        while not finished.is_set():
            if not may_work():
                finished.wait(pause)
                pause = min(1.5 * pause, _LONGEST_PAUSE)
                continue
            try:
                at, piece = waiting.popleft()
            except IndexError:
                return
            done[at] = checked(piece)

    with ThreadPoolExecutor(spare) as pool:
        helpers = [pool.submit(take, _has_a_core) for _ in range(spare)]
        try:
            take(lambda: True)
        finally:
            finished.set()
    for helper in helpers:
        helper.result()
    return [done[at] for at in range(len(pieces))]


def has_a_spare_core() -> bool:
    """Whether a second thread could start now. Another part that is about to idle gets a moment to do so."""
    end = time.perf_counter() + _MOMENT
    while thread_limit() > 1 and time.perf_counter() < end:
        if _has_a_core(wanted=1):
            return True
    return False


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS sums in another order with more threads, and its idle threads spin."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _has_a_core(wanted: int = 0) -> bool:
    """Whether there is a core for every runnable thread, the caller too, and `wanted` more. Only Linux says."""
    if not _RUNNABLE.exists():
        return True
    return int(_RUNNABLE.read_bytes().split()[3].partition(b"/")[0]) + wanted <= (os.cpu_count() or 1)
