"""What one change costs in jobs of several sizes, and whether others have to wait for it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median

import httpx2

from benchmarks.cold import post_and_wait
from benchmarks.measuring import Texts, cpu_seconds, milliseconds, row
from benchmarks.stack import Stack, http_client

SIZES = 300, 9000
TURNS, AT_ONCE = 15, 40
MADE_GROUPS = 8000


class Changed:
    """A finished job, and the changes to it. No reply is parsed, and a late answer's result is not fetched."""

    def __init__(self, stack: Stack, http: httpx2.Client, job: dict, texts: Texts) -> None:
        self._stack, self._http, self._texts, self.id = stack, http, texts, job["id"]
        self._groups = [group["id"] for group in job["result"]["groups"][:TURNS]]
        self._ids = map(str, count())

    def send(self, method: str, below: str, body: object = None) -> None:
        self._http.request(method, f"/v1/jobs/{self.id}{below}", json=body).raise_for_status()

    def edit(self, **fields: object) -> None:
        self.send("POST", "/edits", {"groups": [{"items": [next(self._ids)]}], **fields})

    def withdraw(self) -> None:
        self.send("DELETE", f"/items/{next(self._ids)}")

    def vote(self) -> None:
        self.send("PUT", "/votes", {"voter": next(self._ids), "groups": self._groups[:1]})

    def answer_late(self) -> None:
        with self._stack.redis.pubsub() as news:
            news.subscribe("ideastack:changes")
            self.send("POST", "/items", {"items": self._texts.take(1)})
            next(message for message in news.listen() if str(message["data"]).endswith(" done'"))

    def expire_vectors(self) -> None:
        """As 15 minutes and other jobs do."""
        for name in set(self._stack.parts) - {"api", "redis"}:
            self._stack.kill(name)
            self._stack.start(name)
        self._stack.await_ready()
        post_and_wait(self._http, self._texts.take(10))

    def timings(self, time_of: Callable[[Callable[[], None]], object]) -> dict[str, object]:
        def answer_much_later() -> None:
            self._stack.redis.unlink(f"ideastack:job:{self.id}:vectors")
            self.answer_late()

        changes = {
            "Reading the result": lambda: self.send("GET", ""),
            "An edit, with its reply": self.edit,
            "The board's edit, which takes duplicates along": lambda: self.edit(duplicates=True),
            "A withdrawal": self.withdraw,
            "A late answer": self.answer_late,
        }
        found = {name: time_of(change) for name, change in changes.items()}
        self.expire_vectors()
        found["A late answer, once the vectors have expired"] = time_of(answer_much_later)
        self.send("PATCH", "", {"voting": "open"})
        return found | {"A vote": time_of(self.vote)}


def longest_poll(stack: Stack, work: Callable[[], object]) -> float:
    """Of another caller's, while `work` runs."""
    with http_client(stack.url) as http, ThreadPoolExecutor(1) as pool:
        path = f"/v1/jobs/{post_and_wait(http, ['one', 'two'])['id']}"
        working, longest = pool.submit(work), 0.0
        while not working.done():
            start = time.perf_counter()
            http.get(path).raise_for_status()
            longest = max(longest, 1000 * (time.perf_counter() - start))
            time.sleep(0.01)
        working.result()
    return longest


def measure_changes(texts: Texts) -> None:
    columns = []
    for size in SIZES:
        with Stack() as stack, http_client(stack.start_all(("live", "bulk")).url) as http:
            job = Changed(stack, http, post_and_wait(http, texts.take(size)), texts)
            columns.append(job.timings(lambda change: median(milliseconds(change) for _ in range(TURNS))))
            if size > MADE_GROUPS:
                _measure_many(stack, job)
    row("Median, ms", *(f"{size:,} items" for size in SIZES), "")
    for name, small in columns[0].items():
        row(name, f"{small:.1f}", f"{columns[1][name]:.1f}", f"{columns[1][name] / small:.1f}x")


def _measure_many(stack: Stack, job: Changed) -> None:
    spent = []
    for threads in 1, AT_ONCE:
        start = cpu_seconds(stack.processes("api", "redis"))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda _: job.withdraw(), range(AT_ONCE)))
        spent.append(cpu_seconds(stack.processes("api", "redis")) - start)
    print(f"CPU for {AT_ONCE} withdrawals: {spent[0]:.2f} s in turn, {spent[1]:.2f} s at once")
    edit = {"groups": [{"items": [str(at)]} for at in range(SIZES[-1] - MADE_GROUPS, SIZES[-1])]}
    start = time.perf_counter()
    longest = longest_poll(stack, lambda: job.send("POST", "/edits", edit))
    seconds = time.perf_counter() - start
    print(f"An edit that makes {MADE_GROUPS:,} groups: {seconds:.1f} s; another caller waits {longest:.0f} ms at most")
