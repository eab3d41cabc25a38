"""Each feature through each interface, small and large, on many kinds of input. Every job is cold."""

import json
import random
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import emoji
import httpx2
import psutil

import ideastack
from benchmarks.board import chromium, time_paste
from benchmarks.cold import post_and_wait
from benchmarks.measuring import Texts, milliseconds, peak_megabytes, row
from benchmarks.stack import Stack, clean_environment, free_port, http_client
from ideastack.supervision import ideastack as command
from ideastack_formats.models import JUDGES
from ideastack_formats.tables import Choices, read_table, write_result

Draw = Callable[[], list[str]]

METHODS = "kmeans", "threshold", "ward", "hdbscan", "topics", "kwikbucks"
SIZES = 300, 3000
SENTENCE_WORDS = 7


def measure_start(answers: Texts) -> None:
    """Whole processes, with the model exported."""
    print(f"--help: {median(_run('--help')[0] for _ in range(9)):.0f} ms")
    print(f"group, 30 lines: {median(_run('group', '-', texts=answers.take(30))[0] for _ in range(5)):.0f} ms")
    with TemporaryDirectory() as folder:
        start = [Path(__file__).parents[1] / "scripts/start", "--port", str(free_port()), "--data", folder]
        began = time.perf_counter()
        with subprocess.Popen(
            start, env=clean_environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as serve:
            next(line for line in serve.stdout if b"is ready" in line)
            print(f"scripts/start, with its example: {time.perf_counter() - began:.1f} s")
            serve.terminate()
        taken, memory = _run("export-model", IDEASTACK_CACHE=folder)
        print(f"export-model, once downloaded: {taken / 1000:.1f} s, {memory:,.0f} MB")


def measure_features(texts: Texts, answers: Texts) -> None:
    """Milliseconds; the command's include its start."""
    sentences = Texts(text for text in texts.take(texts.size) if len(text.split()) >= SENTENCE_WORDS)
    inputs: dict[str, Draw] = {
        **{f"{size:,} answers": partial(answers.take, size) for size in (30, *SIZES)},
        **{f"{size:,} sentences": partial(sentences.take, size) for size in (100, 1000)},
        "300 in German": partial(_emoji_names("de").take, 300),
        "300 in Chinese": partial(_emoji_names("zh").take, 300),
        "3,000, of which 30 differ": lambda: random.Random(0).choices(answers.take(30), k=3000),
        "5 of 10,000 characters": lambda: [" ".join(sentences.take(400))[:10_000] for _ in range(5)],
    }
    with Stack() as stack, http_client(stack.start_all(("live", "bulk")).url) as http, chromium() as browser:
        row("Grouping", "Python", "HTTP", "Command", "Command, MB", "Board")
        ideastack.group(answers.take(30))
        for name, draw in inputs.items():
            row(name, *_through_each(http, draw), time_paste(browser, stack.url, draw()))
        for method in (name for name in METHODS if name != "chat"):  # Its time is the operator's model's.
            source = sentences if method == "topics" else answers
            sizes = [size // 10 for size in SIZES] if method == "kwikbucks" else SIZES
            options = {"method": method} | ({"judge": JUDGES[0]} if method == "kwikbucks" else {})
            # The first use of a method loads its libraries, in each worker.
            for group in partial(post_and_wait, http), ideastack.group:
                group(source.take(10), **options)
            for size in sizes:
                row(f"`{method}`, {size:,}", *_through_each(http, partial(source.take, size), **options), "")
        codebook = ideastack.group(answers.take(300)).codebook()
        for name, value in {"themes": True, "mentions": True, "seed_groups": codebook}.items():
            for size in SIZES:
                row(f"`{name}`, {size:,}", *_through_each(http, partial(answers.take, size), **{name: value}), "")
        row("With a result", *(f"{way}, {size:,}" for way in ("Python", "HTTP") for size in SIZES))
        timed = [_with_a_result(stack, http, answers, size) for size in SIZES]
        for name in timed[0]:
            row(name, *(each[name][way] for way in range(2) for each in timed))


def _through_each(http: httpx2.Client, draw: Draw, **options: object) -> list[float]:
    texts = draw()
    written = {name: value if isinstance(value, str) else json.dumps(value) for name, value in options.items()}
    flags = [f"--option={name}={value}" for name, value in written.items()]
    here, served = milliseconds(ideastack.group, texts, **options), milliseconds(post_and_wait, http, texts, **options)
    return [here, served, *_run("group", "-", *flags, texts=texts)]


def _with_a_result(stack: Stack, http: httpx2.Client, answers: Texts, size: int) -> dict[str, list[float]]:
    """By feature: through Python (`Client`, or the tables in process) and through plain HTTP."""
    path = f"/v1/jobs/{(id := post_and_wait(http, answers.take(size))['id'])}"
    items = map(str, range(size))

    def send(method: str, url: str, **arguments: object) -> None:
        http.request(method, url, headers={"Prefer": "wait=60"}, **arguments).raise_for_status()

    with ideastack.Client(stack.url) as client:
        job = client.job(id)
        result = job.wait()
        ways = {
            "Read": (job.get, partial(send, "GET", path)),
            "Edit": (
                lambda: job.edit(ungrouped=[next(items)]),
                lambda: send("POST", f"{path}/edits", json={"ungrouped": [next(items)]}),
            ),
            "Withdraw": (lambda: job.withdraw(next(items)), lambda: send("DELETE", f"{path}/items/{next(items)}")),
            "Late answer": (
                lambda: (job.add(answers.take(1)), job.wait()),
                lambda: (send("POST", f"{path}/items", json={"items": answers.take(1)}), send("GET", path)),
            ),
            "Regroup": (
                lambda: (job.regroup(detail=1), job.wait()),
                partial(send, "PATCH", path, json={"options": {"detail": -1}}),
            ),
        }
        for format in "csv", "xlsx":
            name, content = f"groups.{format}", write_result(result, format, None)
            ways[f"Write {format}"] = (
                partial(write_result, result, format, None),
                partial(send, "POST", f"{path}/export", data={"format": format}),
            )
            ways[f"Read {format}"] = (
                partial(read_table, content, name, Choices(column="text")),
                partial(send, "POST", "/v1/tables", files={"file": (name, content)}, data={"column": "text"}),
            )
        return {name: [median(milliseconds(way) for _ in range(3)) for way in both] for name, both in ways.items()}


def _run(*arguments: str, texts: list[str] | None = None, **environment: str) -> tuple[float, float]:
    """The command's milliseconds and peak megabytes."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    peak = 0.0
    with psutil.Popen(
        command(*arguments), env=clean_environment() | environment, stdin=subprocess.PIPE, **quiet
    ) as run:
        with run.stdin as feed:
            feed.write("\n".join(texts or ()).encode())
        while run.poll() is None:
            with suppress(IndexError):  # It has just ended.
                peak = peak_megabytes(run)
            time.sleep(0.002)
    if run.returncode:
        raise RuntimeError(f"{arguments} failed")
    return 1000 * (time.perf_counter() - start), peak


def _emoji_names(language: str) -> Texts:
    emoji.config.load_language(language)
    names = (data[language].strip(":").replace("_", " ") for data in emoji.EMOJI_DATA.values() if language in data)
    return Texts(name for name in names if "hautfarbe" not in name.lower() and "肤色" not in name)
