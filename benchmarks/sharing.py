"""What one owner's load does to another's room, webhook, upload and poll, and what slow listeners do to memory."""

import io
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from typing import Any

import httpx2
import xlsxwriter

from benchmarks.measuring import Texts, peak_megabytes, row
from benchmarks.receiver import Receiver
from benchmarks.stack import Stack, http_client, until
from ideastack.supervision import ideastack

KEYS = "a:key-of-a,b:key-of-b"
BACKLOG = 100
ROUND_SECONDS = 2
LISTENERS = 200

Load = Callable[[httpx2.Client, Texts, ExitStack], object]


def post(http: httpx2.Client, **job: Any) -> str:
    return http.post("/v1/jobs", json=job).raise_for_status().headers["Location"]


@contextmanager
def dripping_receiver() -> Iterator[tuple[str, list[socket.socket]]]:
    """Its URL, and the connections that it has taken. Each is sent a byte of a reply every second."""
    taken: list[socket.socket] = []

    def serve() -> None:
        with suppress(OSError):
            while True:
                with suppress(TimeoutError):
                    taken.append(server.accept()[0])
                    taken[-1].send(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                    continue
                for connection in taken:
                    with suppress(OSError):
                        connection.send(b"z")

    with socket.create_server(("127.0.0.1", 0), backlog=512) as server:
        server.settimeout(1)
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}/", taken
    for connection in taken:
        connection.close()


def _regroups(http: httpx2.Client, texts: Texts, _: ExitStack) -> None:
    jobs = [post(http, items=room) for room in [texts.take(1500)] * 40]
    until(lambda: all(http.get(job).json()["status"] == "done" for job in jobs), 600)
    for job in jobs:
        http.patch(job, json={"options": {"detail": 1}})


def _drips(http: httpx2.Client, texts: Texts, stack: ExitStack) -> None:
    url, taken = stack.enter_context(dripping_receiver())
    for _ in range(200):
        with suppress(httpx2.HTTPStatusError):
            post(http, items=["one"], callback_url=url)
    until(lambda: len(taken) >= 64)


def _backlog(http: httpx2.Client, texts: Texts, _: ExitStack) -> None:
    until(lambda: any(http.post("/v1/jobs", json={"items": texts.take(300)}).status_code == 429 for _ in range(50)))


def _workbook(http: httpx2.Client, texts: Texts, stack: ExitStack) -> None:
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at in range(200_000):
            sheet.write_row(at, 0, [*range(12), "answer" if not at else f"text {at}"])
    _meanwhile(stack, lambda: http.post("/v1/tables", files={"file": ("large.xlsx", file.getvalue())}))


def _largest_jobs(http: httpx2.Client, texts: Texts, stack: ExitStack) -> None:
    items = [
        {"id": f"person-{at}@example.org", "text": f"{text} {at}"} for at, text in enumerate(texts.take(20_000) * 10)
    ]
    content = http.build_request("POST", "/", json={"items": items}).content
    _meanwhile(stack, lambda: [http.post("/v1/jobs", content=content).raise_for_status() for _ in range(3)])


def _meanwhile(stack: ExitStack, work: Callable[[], object]) -> None:
    (thread := threading.Thread(target=work)).start()
    stack.callback(thread.join)


LOADS: dict[str, Load] = {
    "Nothing": lambda *_: None,
    "Imports 20,000 texts": lambda http, texts, _: post(http, items=texts.take(20_000)),
    "Imports them with a deadline": lambda http, texts, _: post(http, items=texts.take(20_000), closes_in=0.1),
    "Sends `ward` 10,000 candidates": lambda http, texts, _: post(
        http, items=texts.take(4), options={"method": "ward", "candidates": texts.take(10_000)}
    ),
    "Asks for forty regroups": _regroups,
    "Closes 50 rooms at once": lambda http, texts, _: [
        post(http, items=texts.take(300), closes_in=1) for _ in range(50)
    ],
    "Has a receiver that drips": _drips,
    "Fills its backlog": _backlog,
    "Uploads a large workbook": _workbook,
    "Posts jobs of 200,000 items": _largest_jobs,
}


def measure_sharing(texts: Texts, answers: Texts) -> None:
    """With one live process, and with `serve`'s autoscaling. Each figure is the worst of three rounds."""
    for autoscale in False, True:
        row(f"Owner A ({autoscale=})", "B's result", "Webhook", "Slowest upload", "Slowest poll")
        for name, load in LOADS.items():
            with Stack(api_keys=KEYS, max_backlog=BACKLOG) as service, Receiver() as receiver, ExitStack() as stack:
                service.start_all(("deliver",))
                for queue in "live", "bulk":
                    service.start(
                        queue, ideastack("worker", "--queue", queue, *["--autoscale", "--processes", 2] * autoscale)
                    )
                service.await_ready()
                a, b = (stack.enter_context(http_client(service.url, Authorization=f"Bearer key-of-{o}")) for o in "ab")
                load(a, texts, stack)
                rounds = [_round(b, receiver, answers) for _ in range(3)]
            row(name, *(1000 * max(figures) for figures in zip(*rounds, strict=True)))


def _round(http: httpx2.Client, receiver: Receiver, answers: Texts) -> tuple[float, float, float, float]:
    """A room of 100, of which one answer is as long as can be."""

    def seconds(method: str, path: str, **arguments: Any) -> float:
        start = time.time()
        http.request(method, path, **arguments).raise_for_status()
        return time.time() - start

    items = [*answers.take(90), " ".join(answers.take(1500))[:10_000]]
    deadline, uploads, polls = time.time() + ROUND_SECONDS, [], []
    job = post(http, items=items, closes_in=ROUND_SECONDS, callback_url=receiver.url)
    for answer in takewhile(lambda _: time.time() < deadline, answers.take(9)):
        uploads.append(seconds("POST", "/v1/tables", files={"file": ("small.csv", b"id,answer\n1,hike\n2,nap\n")}))
        polls.append(seconds("GET", job))
        seconds("POST", f"{job}/items", json={"items": [answer]})
        time.sleep(max(0, deadline - time.time()) / 4)
    seconds("GET", job, headers={"Prefer": "wait=60"})
    final = time.time() - deadline
    delivery = until(lambda: receiver.of(job.rpartition("/")[2]))[0]
    return final, delivery.at - deadline, max(uploads), max(polls)


def measure_slow_listeners(texts: Texts, _: Texts) -> None:
    """Listeners that read nothing, and one that reads all, while a job of 39,000 is regrouped and edited."""
    with Stack(models="fast") as service, http_client(service.start_all().url) as http, ExitStack() as stack:
        job = post(http, items=texts.take(39_000))
        size = len(until(lambda: (reply := http.get(job)).json()["status"] == "done" and reply, 600).content)
        before = peak_megabytes(service.processes("api")[1])
        for at in range(LISTENERS):
            listener = stack.enter_context(socket.socket())
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            listener.connect(("127.0.0.1", service.port))
            listener.sendall(f"GET {job}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            if at % 20 == 0:
                http.post(f"{job}/edits", json={"ungrouped": [str(at)]})
        service.redis.delete(f"ideastack:job:{job.rpartition('/')[2]}:vectors")  # As after 15 minutes.
        sent = 0
        with http.sse(f"{job}/events", max_event_size=None) as source:
            events = iter(source)
            next(events)
            http.patch(job, json={"options": {"detail": 1}})
            for event in events:
                sent += len(event.data)
                if event.json()["status"] == "done":
                    break
        after = peak_megabytes(service.processes("api")[1])
    print(f"A job of {size / 1e6:.1f} MB; the API's peak went from {before:.0f} to {after:.0f} MB")
    print(f"One regroup sent a listener {sent / 1e6:.1f} MB")
