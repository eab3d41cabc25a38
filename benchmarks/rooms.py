"""Simulated rooms, whose players each send their own answer."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, Self

import aiohttp

ROUND_SECONDS, RUSH_SECONDS, LAST_SECONDS = 20, 3, 0.1
PROMPT = "Name something"
LAST_ANSWERS = 3
LATEST = 0.01  # Seconds before the deadline; any later, and the answer could arrive after it.


@asynccontextmanager
async def session(url: str, most_connections: int = 0) -> AsyncIterator[aiohttp.ClientSession]:
    connections, patience = aiohttp.TCPConnector(limit=most_connections), aiohttp.ClientTimeout(total=None)
    async with aiohttp.ClientSession(
        url, connector=connections, timeout=patience, raise_for_status=True, read_bufsize=2**22
    ) as http:
        yield http


async def call(http: aiohttp.ClientSession, method: str, path: str, body: object = None, wait: int = 0) -> Any:
    async with http.request(method, path, json=body, headers={"Prefer": f"wait={wait}"}) as reply:
        return await reply.json()


async def sleep_until(moment: float) -> None:
    await asyncio.sleep(max(0, moment - time.time()))


def arrivals(count: int, chance: random.Random, in_rush: float = 1 / 3) -> list[float]:
    """Seconds before the deadline: a share in the last 3 s, and a few of those in the last 100 ms."""
    early = count - round(count * in_rush)
    spans = [(RUSH_SECONDS, ROUND_SECONDS)] * early + [(LATEST, LAST_SECONDS)] * LAST_ANSWERS
    spans += [(LAST_SECONDS, RUSH_SECONDS)] * (count - len(spans))
    return sorted((chance.uniform(*span) for span in spans), reverse=True)


class Room:
    """Its ways of waiting give the milliseconds from the deadline to a result with the answers that were on time."""

    def __init__(self, http: aiohttp.ClientSession, deadline: float) -> None:
        self.http, self.deadline = http, deadline
        self.slipped = 0  # Answers that were acknowledged only after the deadline.

    async def open(self, texts: Sequence[str] = (), **fields: object) -> Self:
        closing = datetime.fromtimestamp(self.deadline, UTC).isoformat()
        job = {"prompt": PROMPT, "items": texts, "deadline": closing, **fields}
        self.id = (await call(self.http, "POST", "/v1/jobs", job))["id"]
        self.path = f"/v1/jobs/{self.id}"
        return self

    async def answer(self, texts: Sequence[str], before: Sequence[float]) -> None:
        async def send(text: str) -> None:
            await call(self.http, "POST", f"{self.path}/items", {"items": [text]})
            self.slipped += time.time() > self.deadline

        async with asyncio.TaskGroup() as players:
            for text, seconds in zip(texts, before, strict=True):
                await sleep_until(self.deadline - seconds)
                players.create_task(send(text))

    async def by_long_poll(self) -> float:
        while (job := await call(self.http, "GET", self.path, wait=60))["status"] != "done":
            if job["error"]:
                raise RuntimeError(job["error"])
        return self.since_deadline(time.time())

    async def by_events(self) -> float:
        async with self.http.get(f"{self.path}/events") as events:
            async for line in events.content:
                if line.startswith(b"data:") and json.loads(line[5:])["status"] == "done":
                    return self.since_deadline(time.time())
        raise RuntimeError("The stream ended before the result")

    def since_deadline(self, moment: float) -> float:
        return 1000 * (moment - self.deadline)
