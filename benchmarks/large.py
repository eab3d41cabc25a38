"""A large job, and a live room beside it."""

import asyncio
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.changes import Changed, longest_poll
from benchmarks.cold import post_and_wait, recipe_seconds
from benchmarks.measuring import Texts, milliseconds, peak_megabytes, row, spread
from benchmarks.rooms import RUSH_SECONDS, Room, arrivals, session
from benchmarks.stack import Stack, http_client
from ideastack_formats.items import MAX_ITEMS

SIZE = 39_000
WORKERS = "live", "live-2", "bulk", "bulk-2"  # As `serve` has them on two cores.
RECIPE_PATIENCE = 5  # Times our own time.


def measure_large(texts: Texts) -> None:
    seconds = {}
    for size in SIZE // 10, SIZE:
        with Stack() as stack, http_client(stack.start_all(WORKERS).url) as http:
            start, some = time.perf_counter(), texts.take(size)
            groups = post_and_wait(http, some)["result"]["groups"]
            seconds[size] = time.perf_counter() - start
            memory = max(map(peak_megabytes, stack.processes(*WORKERS)))
        print(f"{size:,} texts: {seconds[size]:.1f} s, {len(groups)} groups, {memory:,.0f} MB a worker", flush=True)
    print(f"Ten times the texts took {seconds[SIZE] / seconds[SIZE // 10]:.1f}x the time")
    if published := recipe_seconds(some, RECIPE_PATIENCE * seconds[SIZE]):
        print(f"The recipe took {published:.0f} s, {published / seconds[SIZE]:.1f}x")
    else:
        print(f"The recipe was stopped, unfinished, after {RECIPE_PATIENCE}x our time")


def measure_largest(texts: Texts, answers: Texts) -> None:
    """The most items that a job may have: every text of both files, and repeats of them. Then changes to it."""
    distinct = list(dict.fromkeys(texts.take(texts.size) + answers.take(answers.size)))
    items = (distinct + random.Random(0).choices(distinct, k=MAX_ITEMS))[: MAX_ITEMS - 10]  # Ten come late.
    with Stack() as stack, http_client(stack.start_all(WORKERS).url) as http:
        start, job = time.perf_counter(), post_and_wait(http, items)
        seconds, memory = time.perf_counter() - start, max(map(peak_megabytes, stack.processes(*WORKERS)))
        print(f"{len(items):,} items, {len(distinct):,} distinct: {seconds:.0f} s, {memory:,.0f} MB a worker")
        print(f"{len(job['result']['groups']):,} groups", flush=True)

        def time_of(change: Callable[[], None]) -> tuple[float, float, float]:
            times, written = [], stack.redis.info()["total_net_input_bytes"]
            longest = longest_poll(stack, lambda: times.extend(milliseconds(change) for _ in range(5)))
            return median(times), longest, (stack.redis.info()["total_net_input_bytes"] - written) / 5000

        changed = Changed(stack, http, job, Texts(f"{text} again" for text in answers.take(99)))
        del job  # Or this client's garbage collector would show in the polls.
        row("", "Median, ms", "Another caller's longest poll, ms", "Sent to Redis, kB")
        for name, figures in changed.timings(time_of).items():
            row(name, *figures)


def measure_beside_large(texts: Texts, answers: Texts) -> None:
    """One room of 300 after another, for as long as the large job runs."""

    async def play() -> list[float]:
        waits = []
        async with session(stack.url) as live:
            while not large.done():
                room = await Room(live, time.time() + RUSH_SECONDS).open(answers.take(200))
                answering = room.answer(answers.take(100), arrivals(100, random.Random(len(waits)), in_rush=1))
                waits.append((await asyncio.gather(answering, room.by_long_poll()))[1])
        return waits

    with Stack() as stack, http_client(stack.start_all(WORKERS).url) as http, ThreadPoolExecutor() as pool:
        large = pool.submit(milliseconds, post_and_wait, http, texts.take(SIZE))
        waits = asyncio.run(play())
    print(
        f"Beside {SIZE:,} texts ({large.result() / 1000:.0f} s), from a room's deadline to its result: {spread(waits)}"
    )
