"""The service under load, with its clients on the same cores."""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from aiohttp import ClientSession
from threadpoolctl import threadpool_limits

import ideastack
from benchmarks.measuring import Texts, cpu_seconds, row, spread
from benchmarks.recipe import recipe, torch_model
from benchmarks.rooms import PROMPT, ROUND_SECONDS, Room, arrivals, call, session, sleep_until
from benchmarks.stack import Stack
from ideastack_jobs.state import State
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.threads import usable_cores

TWO = "live", "live-2"
RUSH_ROOMS = 50
# The encoder, and how many distinct texts the rooms have between them.
RUSHES = {
    "No text twice": ("default", 5000),
    "One question, 1,500 texts": ("default", 1500),
    "No text twice, `fast` encoder": ("fast", 5000),
}
CLIENTS = 6
POLLERS = 100  # Connections, as a proxy would keep. Waiting for one counts in a poll's time.
STREAMS, WATCHED, POLLS_A_SECOND, POLL_SECONDS = 2000, 20, 1000, 10


def measure_throughput(texts: Texts) -> None:
    """Cold rooms of 100 a second."""
    cores = usable_cores()
    recipes = {
        f"The recipe, one process of {cores} threads": _recipe_rate(texts, 1, cores),
        f"The recipe, {cores} processes of one thread": _recipe_rate(texts, cores, 1),
    }
    for name, rate in recipes.items():
        print(f"{name}: {rate:.2f} rooms a second", flush=True)
    for name, workers, threads in ("One one-thread worker", TWO[:1], 1), ("Two", TWO, 1), ("Two, by default", TWO, ""):
        with Stack(threads=threads) as stack:
            rooms = [texts.take(100) for _ in range(80)]
            rate = len(rooms) / asyncio.run(_push(stack.start_all(workers), rooms))
        print(f"{name}: {rate:.1f} rooms a second, {rate / max(recipes.values()):.1f}x the faster recipe", flush=True)


def measure_rush(texts: Texts) -> None:
    """Rooms of 100 streamed answers with one deadline, and then the same rooms in process."""
    row("Rooms", "Last result, ms", "Late answers", "Service's CPU, s", "In process", "")
    for name, (model, pool) in RUSHES.items():
        drawn, chance = texts.take(pool), random.Random(0)
        rooms = [drawn[at::RUSH_ROOMS] for at in range(RUSH_ROOMS)]
        if pool < 100 * RUSH_ROOMS:
            rooms = [chance.sample(drawn, 100) for _ in range(RUSH_ROOMS)]
        with Stack(models=model) as stack:
            parts = stack.start_all(TWO).processes(*stack.parts)
            start = cpu_seconds(parts)
            waits, late = asyncio.run(_rush(stack, rooms))
            served = cpu_seconds(parts) - start
        ideastack.group(texts.take(20), model=model)
        load_encoder(model).forget()
        start = time.process_time()
        for room in rooms:
            ideastack.group(room, prompt=PROMPT, model=model)
        here = time.process_time() - start
        row(name, max(waits), late, f"{served:.1f}", f"{here:.1f}", f"{served / here:.1f}x")


async def _rush(stack: Stack, texts: Sequence[Sequence[str]]) -> tuple[list[float], int]:
    async with session(stack.url) as http:
        deadline = time.time() + ROUND_SECONDS + 1
        rooms = [await Room(http, deadline).open() for _ in texts]
        answers = [room.answer(texts[at], arrivals(100, random.Random(at))) for at, room in enumerate(rooms)]
        waits, _ = await asyncio.gather(asyncio.gather(*map(Room.by_long_poll, rooms)), asyncio.gather(*answers))
    states = [State.model_validate_json(stack.redis.get(f"ideastack:job:{room.id}")) for room in rooms]
    return waits, sum(state.length - state.basis for state in states)


def measure_listeners(texts: Texts) -> None:
    """Event streams and whole polls of rooms of 100, on one API process. Any error ends the run."""

    async def poll(pollers: ClientSession, room: Room) -> float:
        start = time.perf_counter()
        async with pollers.get(room.path) as reply:
            await reply.read()
        return 1000 * (time.perf_counter() - start)

    async def play() -> None:
        async with session(stack.url) as http, session(stack.url, POLLERS) as pollers, asyncio.TaskGroup() as tasks:
            deadline = time.time() + 6 + POLL_SECONDS + 1
            rooms = [await Room(http, deadline).open(texts.take(100)) for _ in range(WATCHED)]
            streams = [tasks.create_task(rooms[at % WATCHED].by_events()) for at in range(STREAMS)]
            polls = []
            for at in range(POLLS_A_SECOND * POLL_SECONDS):
                await sleep_until(deadline - 1 - POLL_SECONDS + at / POLLS_A_SECOND)
                polls.append(tasks.create_task(poll(pollers, rooms[at % WATCHED])))
            await asyncio.gather(*polls)
            rate = len(polls) / (time.time() - deadline + 1 + POLL_SECONDS)
        print(f"{rate:,.0f} polls a second, with no error: {spread([task.result() for task in polls])}")
        print(f"{STREAMS:,} streams meanwhile; deadline to result: {spread([task.result() for task in streams])}")

    with Stack() as stack:
        stack.start_all(TWO)
        asyncio.run(play())


def measure_memory(texts: Texts) -> None:
    """Resident MB while 5,000 cold jobs of 10 answers pass, each kept for 5 s."""
    with Stack(retention=5) as stack:
        stack.start_all(TWO)
        for thousand in range(1, 6):
            asyncio.run(_push(stack, [texts.take(10) for _ in range(1000)]))
            sizes = {name: [p.memory_info().rss / 1e6 for p in stack.processes(name)] for name in stack.parts}
            shown = "; ".join(f"{name} {' + '.join(f'{size:.0f}' for size in each)}" for name, each in sizes.items())
            print(f"After {thousand},000 jobs: {shown}", flush=True)


async def _push(stack: Stack, rooms: Sequence[Sequence[str]]) -> float:
    """Seconds until all are done, with a few always waiting."""
    waiting = iter(rooms)

    async def client() -> None:
        for room in waiting:
            if (job := await call(http, "POST", "/v1/jobs", {"items": room}, wait=60))["status"] != "done":
                raise RuntimeError(job)

    async with session(stack.url) as http:
        start = time.perf_counter()
        await asyncio.gather(*(client() for _ in range(CLIENTS)))
        return time.perf_counter() - start


def _recipe_rate(texts: Texts, processes: int, threads: int) -> float:
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _load_recipe, (threads,)) as pool:
        list(pool.map(recipe, [texts.take(100) for _ in range(2 * processes)]))
        rooms = [texts.take(100) for _ in range(6 * usable_cores())]
        start = time.perf_counter()
        list(pool.map(recipe, rooms))
        return len(rooms) / (time.perf_counter() - start)


def _load_recipe(threads: int) -> None:
    import torch

    torch.set_num_threads(threads)
    torch_model()
    threadpool_limits(threads)
