"""Plays rounds while parts of the service are killed, frozen, cut off and crowded, and checks that nothing is lost."""

import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import click
import psutil

import ideastack
from benchmarks.receiver import Receiver
from benchmarks.relay import RelayedStack
from benchmarks.sharing import dripping_receiver
from benchmarks.stack import until
from ideastack_jobs.disk import report_room

WORKERS = "live", "live-2", "deliver"
FAULTS = (
    *("kill a worker", "kill a process", "freeze a worker", "kill the API", "kill Redis", "drop messages"),
    *("fail over", "silence connections", "fill the disk", "crowd the queues", "drip webhooks"),
)
FROZEN_SECONDS = 8  # A lease lasts 6.
ROUNDS_AT_ONCE = 32
PATIENCE = 180
_THINGS = "pizza hiking music books trains cats coffee football sleep painting rain beaches cheese chess".split()  # noqa: SIM905
_WAYS = "{}", "more {}", "{} with friends", "cheap {}", "{} at home", "I like {}", "{} every day"


@dataclass
class Report:
    faults: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)
    recoveries: list[float] = field(default_factory=list)  # Seconds from a worker's death until its job was done.
    dropped: int = 0
    retries: dict[str, int] = field(default_factory=dict)


@dataclass
class Round:
    """What a game server sent and was acknowledged, and what it got."""

    job: ideastack.RemoteJob
    on_time: list[dict[str, str]]
    final: ideastack.Result
    late: dict[str, str]
    edited: str


def run_faults(jobs: int, faults: int, seed: int, model: str) -> Report:
    """Rounds start at an even pace for as long as the faults last."""
    report, turns = Report(), threading.Semaphore(0)
    with RelayedStack(models=model) as stack, Receiver() as receiver, ThreadPoolExecutor(ROUNDS_AT_ONCE) as pool:
        stack.start_all(WORKERS)
        with ideastack.Client(stack.url, retry_for=PATIENCE) as client:

            def play(number: int) -> Round:
                turns.acquire()
                return _play(client, receiver.url, random.Random(f"{seed} {number}"))

            rounds = pool.map(play, range(jobs))
            saboteur = _Saboteur(stack, client, report, random.Random(seed))
            try:
                for number in range(faults):
                    turns.release(-(-jobs // faults))
                    saboteur.strike(FAULTS[number % len(FAULTS)])
            finally:
                turns.release(jobs)
            for played in list(rounds):
                report.losses += [f"{played.job.id}: {loss}" for loss in _losses(played, receiver, model)]
        counts = stack.redis.hgetall("ideastack:metrics")
        report.retries = {name.decode()[8:]: int(n) for name, n in counts.items() if name.startswith(b"retries")}
    return report


def _play(client: ideastack.Client, callback: str, chance: random.Random) -> Round:
    texts = [f"{chance.choice(_WAYS).format(chance.choice(_THINGS))} {chance.randrange(999)}" for _ in range(41)]
    late, *items = ({"id": f"p{number}", "text": text} for number, text in enumerate(texts))
    time.sleep(chance.random())
    job = client.submit(items[:10], closes_in=600, callback_url=callback)
    for start in range(10, len(items), 10):
        time.sleep(chance.random() / 2)
        job.add(items[start : start + 10])
    # Only now, so that it is known which items were on time, however long an outage held them up.
    job.close()
    final = job.wait(PATIENCE)
    edited = chance.choice(items)["id"]
    job.add([late])
    job.edit([{"name": "The host's", "items": [edited]}])
    return Round(job, items, final, late, edited)


def _losses(played: Round, receiver: Receiver, model: str) -> list[str]:
    result, undisturbed = played.job.wait(PATIENCE), ideastack.group(played.on_time, model=model)
    until(lambda: played.job.get().webhook != "pending", PATIENCE)
    items = [item.model_dump() for item in result.ungrouped + [i for group in result.groups for i in group.items]]
    hosts = [item.id for group in result.groups if group.name == "The host's" for item in group.items]
    held = {
        "an item": sorted(map(str, items)) == sorted(map(str, [*played.on_time, played.late])),
        "the edit": played.edited in hosts,
        "the undisturbed result": played.final.model_dump() == undisturbed.model_dump(),
        "the webhook": any(f"'{played.late['id']}'" in str(each.job["result"]) for each in receiver.of(played.job.id)),
    }
    return [name for name, is_held in held.items() if not is_held]


class _Saboteur:
    def __init__(self, stack: RelayedStack, client: ideastack.Client, report: Report, chance: random.Random) -> None:
        self._stack, self._client, self._report, self._chance = stack, client, report, chance

    def strike(self, fault: str) -> None:
        time.sleep(0.5 + self._chance.random())
        self._report.faults.append(fault)
        if fault == "drop messages":
            self._drop_messages()
        elif fault == "fail over":
            self._stack.fail_over()
        elif fault == "silence connections":
            self._stack.relay.silence()
        elif fault == "fill the disk":
            report_room(self._stack.scripts, total=2**40, used=2**40, free=0)  # It lapses in a few seconds.
        elif fault in ("crowd the queues", "drip webhooks"):
            self._crowd(fault)
        elif fault in ("kill the API", "kill Redis"):
            self._restart("api" if fault == "kill the API" else "redis")
            self._restart("deliver")
        else:
            self._strike_a_busy_worker(fault)
        self._stack.await_ready()

    def _restart(self, part: str) -> None:
        self._stack.kill(part)
        self._stack.start(part)

    def _crowd(self, fault: str) -> None:
        """Many jobs, which are deleted in the middle of their steps."""
        with dripping_receiver() as (url, _):
            size, callback = (1, url) if fault == "drip webhooks" else (1000, None)
            rooms = [[f"{self._chance.random():.6f}" for _ in range(size)] for _ in range(70)]
            jobs = [self._client.submit(room, callback_url=callback) for room in rooms]
            time.sleep(2)
            for job in jobs:
                job.delete()

    def _drop_messages(self) -> None:
        end, before = time.monotonic() + 3, self._report.dropped
        while time.monotonic() < end and self._report.dropped < before + 10:
            for queue in self._stack.redis.keys("ideastack:queue:*"):
                self._report.dropped += len(self._stack.redis.lpop(queue, 1000) or ())

    def _strike_a_busy_worker(self, fault: str) -> None:
        """With a long job of its own, so that the worker most often dies with a lease in hand."""
        job = self._client.submit([f"{self._chance.random():.6f} {thing}" for thing in _THINGS * 20])
        until(lambda: job.get().status != "queued")
        worker = max(WORKERS[:2], key=self._busyness)
        start = time.monotonic()
        if fault == "freeze a worker":
            self._stack.signal(worker, signal.SIGSTOP)
            time.sleep(FROZEN_SECONDS)
            self._stack.signal(worker, signal.SIGCONT)
            return
        if fault == "kill a worker":
            self._restart(worker)
        else:
            self._stack.processes(worker)[-1].kill()
        job.wait(PATIENCE)
        self._report.recoveries.append(time.monotonic() - start)

    def _busyness(self, worker: str) -> int:
        with suppress(psutil.Error):
            return sum(process.status() == psutil.STATUS_RUNNING for process in self._stack.processes(worker)[1:])
        return 0


@click.command(help=__doc__)
@click.option("--jobs", default=1000)
@click.option("--faults", default=55)
@click.option("--seed", default=0)
@click.option("--model", default="default")
def main(jobs: int, faults: int, seed: int, model: str) -> None:
    report = run_faults(jobs, faults, seed, model)
    click.echo(f"{jobs} jobs; faults: {dict(Counter(report.faults))}; {report.dropped} messages dropped")
    click.echo(f"Steps sent again: {report.retries}")
    click.echo(f"A killed worker's job was done after, in s: {' '.join(f'{s:.1f}' for s in sorted(report.recoveries))}")
    if report.losses:
        raise click.ClickException("Lost: " + "; ".join(report.losses))
    click.echo("Nothing was lost.")


if __name__ == "__main__":
    main()
