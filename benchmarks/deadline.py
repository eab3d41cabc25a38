"""From a deadline to the result in a client's hands."""

import asyncio
import gc
import random
import time

from benchmarks.cold import post_and_wait
from benchmarks.measuring import Texts, cpu_seconds, milliseconds, spread
from benchmarks.receiver import Receiver
from benchmarks.rooms import ROUND_SECONDS, RUSH_SECONDS, Room, arrivals, session, sleep_until
from benchmarks.stack import Stack, http_client, until

# Answers sent with the job, answers sent singly, rounds, and seconds between their deadlines: the rounds overlap.
SCENES = {
    "300 over 20 s": (0, 300, 20, 3.3),
    "1,000 over 20 s": (0, 1000, 8, 6.3),
    "200 at 3 s before, 100 after them": (200, 100, 60, 3.3),
}
WORKERS = "live", "live-2", "deliver"  # As `serve` has them on two cores while a job is open.


def measure_deadlines(texts: Texts) -> None:
    gc.disable()  # Here, not in the service: a pause of these clients would be counted against it.
    for name, scene in SCENES.items():
        with Stack() as stack, Receiver() as receiver:
            rooms, events, polls = zip(
                *asyncio.run(_play(stack.start_all(WORKERS), receiver, texts, *scene)), strict=True
            )
            until(lambda: all(receiver.of(room.id) for room in rooms))  # noqa: B023
            webhooks = [room.since_deadline(receiver.of(room.id)[0].at) for room in rooms]
        print(f"{name} ({sum(room.slipped for room in rooms)} answers were acknowledged after their deadline)")
        for way, figures in {"events": events, "long poll": polls, "webhook": webhooks}.items():
            print(f"  {way:10}{spread(figures)}", flush=True)
    gc.enable()


def measure_streaming_cost(texts: Texts) -> None:
    with Stack() as stack, Receiver() as receiver, http_client(stack.start_all(WORKERS).url) as http:
        workers = stack.processes("live", "live-2")
        start = cpu_seconds(workers)
        for _ in range(5):
            milliseconds(post_and_wait, http, texts.take(300))
        at_once = (cpu_seconds(workers) - start) / 5
        start = cpu_seconds(workers)
        asyncio.run(_play(stack, receiver, texts, 0, 300, 2, ROUND_SECONDS))
        streamed = (cpu_seconds(workers) - start) / 2
    print(
        f"Workers' CPU for 300 answers: {at_once:.2f} s at once, {streamed:.2f} s streamed, {streamed / at_once:.1f}x"
    )


async def _play(
    stack: Stack, receiver: Receiver, texts: Texts, first: int, singly: int, rounds: int, apart: float
) -> list[tuple[Room, float, float]]:
    lasts = RUSH_SECONDS if first else ROUND_SECONDS

    async def play(number: int) -> tuple[Room, float, float]:
        room = Room(http, start + lasts + number * apart)
        await sleep_until(room.deadline - lasts)
        await room.open(texts.take(first), callback_url=receiver.url)
        answering = room.answer(
            texts.take(singly), arrivals(singly, random.Random(number), in_rush=1 if first else 1 / 3)
        )
        _, events, poll = await asyncio.gather(answering, room.by_events(), room.by_long_poll())
        return room, events, poll

    async with session(stack.url) as http:
        start = time.time()
        return await asyncio.gather(*map(play, range(rounds)))
