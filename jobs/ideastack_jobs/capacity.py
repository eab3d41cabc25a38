"""How many worker processes the work asks for."""

from collections import Counter
from math import ceil

from ideastack_formats.jobs import Load, QueueLoad
from ideastack_jobs.scripts import Scripts

HORIZON = 120_000  # Milliseconds. An autoscaler needs up to 30 s to notice, and a new machine longer to start.
LIVE_TARGET, BULK_TARGET = 1000, 5000  # Milliseconds in which each queue should be cleared.
OPEN_SHARE = 0.015  # Of one core, for a room of 100 while answers arrive over 20 s.


def read_load(scripts: Scripts) -> Load:
    _, (deadlines, closing_work, live, live_steps, bulk, bulk_steps) = scripts.run("ops/load", horizon=HORIZON)
    rush = max(Counter(deadline // LIVE_TARGET for deadline in deadlines).values(), default=0)
    # One more than the rooms need, so that a final does not wait behind another job's step.
    coming = 1 + ceil(max(rush * closing_work / LIVE_TARGET, len(deadlines) * OPEN_SHARE)) if deadlines else 0
    return Load(
        live=QueueLoad(workers=live, wanted=max(1, coming + _to_clear(live_steps, LIVE_TARGET))),
        bulk=QueueLoad(workers=bulk, wanted=_to_clear(bulk_steps, BULK_TARGET)),
    )


def _to_clear(steps: list[tuple[int, int]], target: int) -> int:
    """No more processes than there are chunks."""
    return min(sum(chunks for _, chunks in steps), ceil(sum(work for work, _ in steps) / target))
