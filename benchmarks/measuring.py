"""Fresh texts, clocks and memory readings, for every benchmark."""

import random
import re
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

PAUSE_SECONDS = 0.25  # Before a timing: the threads of torch and onnxruntime spin for a while after their work.


class Texts:
    """Deals out distinct texts in a seeded order. One comes again only long after a worker's cache has lost it."""

    def __init__(self, texts: Iterable[str]) -> None:
        distinct = sorted({text.casefold(): text for text in texts if text.strip()}.values())
        random.Random(0).shuffle(distinct)
        self.size = len(distinct)
        self._dealing = cycle(distinct)

    @classmethod
    def read(cls, path: Path) -> Texts:
        return cls(path.read_text("utf-8").splitlines())

    def take(self, count: int) -> list[str]:
        if count > self.size:
            raise ValueError(f"This needs {count:,} distinct texts, and the file has {self.size:,}")
        return list(islice(self._dealing, count))


def milliseconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    time.sleep(PAUSE_SECONDS)
    start = time.perf_counter()
    work(*arguments, **keywords)
    return 1000 * (time.perf_counter() - start)


def spread(figures: Sequence[float]) -> str:
    middle, high, most = np.percentile(figures, [50, 95, 100])
    return f"median {middle:.0f}, p95 {high:.0f}, most {most:.0f} ms of {len(figures)}"


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def peak_megabytes(process: psutil.Process) -> float:
    """Resident, shared pages included. Only Linux says."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text("ascii"))[0]) * 1024 / 1e6


def row(*cells: object) -> None:
    """A line of a Markdown table."""
    shown = (f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)
