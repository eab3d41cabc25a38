"""A large job, and a live room beside it."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.cold import post_and_wait, recipe_seconds
from benchmarks.measuring import Texts, milliseconds, peak_megabytes, spread
from benchmarks.rooms import RUSH_SECONDS, Room, arrivals, session
from benchmarks.stack import Stack, http_client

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
