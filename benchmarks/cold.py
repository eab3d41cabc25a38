"""Cold jobs, beside the recipe and the tuned stack: the model is loaded, but has seen none of the texts."""

import multiprocessing
import time
from collections.abc import Sequence
from multiprocessing.synchronize import Event
from statistics import median

import httpx2

import ideastack
from benchmarks.measuring import Texts, milliseconds, peak_megabytes, row
from benchmarks.recipe import recipe, tuned_stack
from benchmarks.stack import Stack, http_client

ROUNDS_BY_SIZE = {30: 21, 300: 11, 1000: 5, 3000: 2}


def post_and_wait(http: httpx2.Client, texts: Sequence[str], **options: object) -> dict:
    job = http.post("/v1/jobs", json={"items": texts, "options": options}, headers={"Prefer": "wait=60"}).json()
    while job["status"] in ("queued", "running"):
        job = http.get(f"/v1/jobs/{job['id']}", headers={"Prefer": "wait=60"}).json()
    if job["status"] != "done":
        raise RuntimeError(job.get("error") or job)
    return job


def measure_cold(texts: Texts) -> None:
    """All four get the same texts in turn. Medians, in ms."""
    with Stack() as stack, http_client(stack.start_all(("live", "bulk")).url) as http:
        ways = [lambda some: post_and_wait(http, some), ideastack.group, recipe, tuned_stack]
        warming = texts.take(120)
        for way in ways:
            way(warming)
        row("Answers", "Service", "In process", "Recipe", "", "Tuned stack", "", "Worker, MB")
        for size, rounds in ROUNDS_BY_SIZE.items():
            times = [[milliseconds(way, some) for way in ways] for some in (texts.take(size) for _ in range(rounds))]
            served, here, published, tuned = map(median, zip(*times, strict=True))
            memory = max(map(peak_megabytes, stack.processes("live", "bulk")))
            ratios = f"{published / served:.1f}x", f"{tuned / served:.1f}x"
            row(f"{size:,}", served, here, published, ratios[0], tuned, ratios[1], memory)


def measure_overhead(texts: Texts) -> None:
    """On texts that both have encoded: between cold jobs, the encoder's swings are larger than the difference."""
    with Stack() as stack, http_client(stack.start_all(("live",)).url) as http:
        for size in 30, 300, 1000:
            some = texts.take(size)
            added = [milliseconds(post_and_wait, http, some) - milliseconds(ideastack.group, some) for _ in range(21)]
            print(f"{size:,} answers: the service adds {median(added[1:]):.1f} ms", flush=True)


def recipe_seconds(texts: Sequence[str], most: float) -> float | None:
    """None if it was stopped after `most` seconds: on tens of thousands of texts its k-means runs for very long."""
    context = multiprocessing.get_context("spawn")
    loaded = context.Event()
    process = context.Process(target=_run_recipe, args=[texts, loaded])
    process.start()
    loaded.wait(600)
    start = time.perf_counter()
    process.join(most)
    seconds = None if process.is_alive() else time.perf_counter() - start
    process.kill()
    return seconds


def _run_recipe(texts: Sequence[str], loaded: Event) -> None:
    recipe(["one", "two", "three", "four"])
    loaded.set()
    recipe(texts)
