"""A whole room on phones: each player joins, follows the job, sends three ideas and votes."""

import asyncio
import json
import random
import time
from itertools import pairwise
from typing import Any

from aiohttp import ClientSession

from benchmarks.measuring import Texts, cpu_seconds, spread
from benchmarks.rooms import session
from benchmarks.stack import Stack

HOST = "key-of-the-host"
ROOMS = 50, 500
TIMED_VOTES = 40


async def send(http: ClientSession, token: str, method: str, path: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Prefer": "wait=60"} if method == "GET" else {}
    async with http.request(method, path, json=body, headers=headers or {"Authorization": f"Bearer {token}"}) as reply:
        reply.raise_for_status()
        return await reply.json()


class Stream:
    """Keeps the last message unparsed, since hundreds of these share the cores with the service."""

    def __init__(self, http: ClientSession, path: str, token: str) -> None:
        self.last, self._arrived = b"", asyncio.Event()
        self.task = asyncio.create_task(self._read(http, path, token))

    async def until(self, mark: bytes) -> None:
        while mark not in self.last:
            self._arrived.clear()
            await self._arrived.wait()

    async def _read(self, http: ClientSession, path: str, token: str) -> None:
        unfinished = b""
        async with http.get(f"{path}/events", headers={"Authorization": f"Bearer {token}"}) as reply:
            reply.raise_for_status()
            async for chunk in reply.content.iter_any():
                *events, unfinished = (unfinished + chunk).split(b"\n\n")
                for event in events:
                    self.last = event.partition(b"data: ")[2] or self.last
                    self._arrived.set()


def measure_brainstorm(texts: Texts) -> None:
    for players in ROOMS:
        with Stack(api_keys=f"host:{HOST}") as stack:
            asyncio.run(_play(stack.start_all(("live", "bulk")), texts, players))


async def _play(stack: Stack, texts: Texts, players: int) -> None:
    async def join(number: int) -> tuple[str, Stream]:
        token = (await send(http, "", "POST", f"/v1/join/{job['join']['code']}", {"nickname": f"No. {number}"}))[
            "token"
        ]
        stream = Stream(http, path, token)
        for idea in texts.take(3):
            await send(http, token, "POST", f"{path}/items", {"items": [idea]})
        return token, stream

    async def vote(token: str, stream: Stream) -> None:
        await stream.until(b'"voting":"open"')
        await send(http, token, "PUT", f"{path}/votes", {"groups": random.sample(groups, 3)})

    async with session(stack.url) as http:
        job = await send(http, HOST, "POST", "/v1/jobs", {"join": {}, "closes_in": 600})
        path = f"/v1/jobs/{job['id']}"
        projector, board = Stream(http, path, job["join"]["screen"]), Stream(http, path, HOST)
        marks = [time.perf_counter()]
        phones = await asyncio.gather(*map(join, range(players)))
        marks.append(time.perf_counter())
        await send(http, HOST, "PATCH", path, {"closes_in": 0})
        groups = [group["id"] for group in (await send(http, HOST, "GET", path))["result"]["groups"]]
        marks.append(time.perf_counter())
        await send(http, HOST, "PATCH", path, {"voting": "open"})
        await asyncio.gather(*(vote(*phone) for phone in phones))
        await projector.until(b'"voters":%d' % players)
        marks.append(time.perf_counter())
        parts = ", ".join(f"{later - earlier:.2f}" for earlier, later in pairwise(marks))
        print(f"{players} players: {marks[-1] - marks[0]:.2f} s in all (joining and ideas, grouping, voting: {parts})")
        assert json.loads(projector.last)["join"]["sent"] == 3 * players

        replies, shown = [], []
        for token, _ in phones[:TIMED_VOTES]:
            await asyncio.sleep(0.2 * random.random())
            start = time.perf_counter()
            version = (await send(http, token, "PUT", f"{path}/votes", {"groups": groups[:1]}))["version"]
            replies.append(1000 * (time.perf_counter() - start))
            await projector.until(b'"version":%d,' % version)
            shown.append(1000 * (time.perf_counter() - start))
        print(f"  A vote's reply: {spread(replies)}; on the projector: {spread(shown)}")
        service = stack.processes("api", "redis")
        before = cpu_seconds(service)
        for token, _ in (phones * 10)[:500]:
            await send(http, token, "PUT", f"{path}/votes", {"groups": random.sample(groups, 3)})
        print(
            f"  CPU of the API and Redis for each of 500 votes in a row: {2 * (cpu_seconds(service) - before):.2f} ms"
        )
        for stream in projector, board, *(stream for _, stream in phones):
            stream.task.cancel()
