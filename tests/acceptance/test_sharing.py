"""One owner's load holds up no other's. benchmarks/sharing.py has the times."""

import io
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from benchmarks.receiver import Receiver
from benchmarks.sharing import dripping_receiver, post
from benchmarks.stack import WEBHOOK_SECRET, Stack, http_client, until
from ideastack_worker.task import DELIVERY_THREADS
from tests.world import ANSWERS

SECRET_OF_B = "whsec_YW5vdGhlciBvd25lcidzLCBvbmx5IGZvciB0ZXN0cw=="
WAIT = {"Prefer": "wait=60"}
MANY = [f"answer number {number}" for number in range(6000)]


@pytest.fixture(scope="module")
def shared():
    secrets = f"a:{WEBHOOK_SECRET},b:{SECRET_OF_B}"
    with Stack(models="fast", api_keys="a:key-of-a,b:key-of-b,c:key-of-c", webhook_secret=secrets) as stack:
        yield stack.start_all()


@pytest.fixture
def owners(shared):
    with (
        http_client(shared.url, Authorization="Bearer key-of-a") as a,
        http_client(shared.url, Authorization="Bearer key-of-b") as b,
    ):
        yield a, b


def test_each_owner_signs_with_their_own_secret(owners):
    with Receiver(secret=SECRET_OF_B) as receiver:
        forged, real = (post(http, items=ANSWERS, callback_url=receiver.url) for http in owners)
        until(lambda: receiver.refused and receiver.deliveries)
    assert [delivery.job["id"] for delivery in receiver.deliveries] == [real.rpartition("/")[2]]
    owners[0].delete(forged)
    refusal = owners[0].post(
        "/v1/jobs", json={"callback_url": receiver.url}, headers={"Authorization": "Bearer key-of-c"}
    )
    assert refusal.json()["field"] == "callback_url"


def test_a_dripping_receiver_takes_half_of_the_threads_and_is_cut_off(shared, owners):
    a, b = owners
    with dripping_receiver() as (url, taken), Receiver(secret=SECRET_OF_B) as receiver:
        jobs = [post(a, callback_url=url) for _ in range(DELIVERY_THREADS + 10)]
        until(lambda: len(taken) >= DELIVERY_THREADS // 2)
        post(b, callback_url=receiver.url)
        until(lambda: receiver.deliveries)
        assert shared.redis.hlen("ideastack:leases") <= DELIVERY_THREADS // 2 + 2
        until(lambda: "TimeoutError" in shared.log("deliver"))
        for job in jobs:
            a.delete(job)
        until(lambda: "step stopped" in shared.log("deliver"))


def test_deleting_a_job_stops_its_step(shared, owners):
    a, b = owners
    candidates = [f"{number} {'a long and slow candidate ' * 7}" for number in range(10_000)]
    job = post(a, items=ANSWERS[:4], options={"method": "ward", "candidates": candidates})
    until(lambda: a.get(job).json()["status"] == "running")
    assert b.post("/v1/jobs", json={"items": ANSWERS, "closes_in": 0.1}, headers=WAIT).json()["status"] == "done"
    assert a.get(job).json()["status"] == "running"
    a.delete(job)
    until(lambda: "step stopped" in shared.log("bulk"))


def test_a_table_that_is_being_read_holds_up_no_other_owner(shared, owners):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["answer"], *[["hike"]] * 30_000]:
        sheet.append(row)
    book.save(file := io.BytesIO())
    api = shared.processes("api")[1]
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(owners[0].post, "/v1/tables", files={"file": ("a.xlsx", file.getvalue())})
        (reader,) = until(api.children)
        reader.suspend()
        assert owners[1].post("/v1/tables", files={"file": ("b.txt", b"nap")}).json()["items"] == ["nap"]
        reader.resume()
        assert len(slow.result().json()["items"]) == 30_000


def test_progress_comes_without_the_result_and_a_listener_that_lags_skips_versions(shared, owners):
    a, _ = owners
    job = a.post("/v1/jobs", json={"items": MANY}, headers=WAIT).headers["Location"]
    with socket.socket() as lagging, a.sse(f"{job}/events", max_event_size=None) as source:
        lagging.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        lagging.connect(("127.0.0.1", shared.port))
        lagging.sendall(f"GET {job}/events HTTP/1.0\r\nAuthorization: Bearer key-of-a\r\n\r\n".encode())
        events, seen = iter(source), []
        assert next(events).json()["result"]
        shared.redis.delete(f"ideastack:job:{job.rpartition('/')[2]}:vectors")
        a.patch(job, json={"options": {"detail": 1}})
        until(lambda: seen.append(next(events)) or seen[-1].json()["status"] == "done")
        progress = [event.json() for event in seen if event.event == "progress"]
        assert len(progress) > 3 >= len(seen) - len(progress)
        assert progress[0].keys() == {"id", "status", "version", "progress"}

        for number in range(100):
            version = a.post(f"{job}/edits", json={"ungrouped": [str(number)]}).json()["version"]
        with lagging.makefile("rb") as lines:
            sent = [line for line in iter(lines.readline, b"id: %d\n" % version) if line.startswith(b"data: {")]
        assert len(sent) < 60


def test_the_largest_job_with_ids_is_taken(shared, owners):
    items = [{"id": f"person-{number}@example.org", "text": f"answer {number}"} for number in range(200_000)]
    job = post(owners[0], items=items, closes_in=600)
    assert owners[0].post(f"{job}/items", json={"items": items[::-1]}).status_code == 202
    owners[0].delete(job)


def test_a_worker_whose_processes_are_spawned_does_its_jobs():
    spawning = "import billiard; billiard.set_start_method('spawn'); from ideastack.command import main; main()"
    with Stack(models="fast") as stack, http_client(stack.start_all(()).url) as http:
        stack.start("live", [sys.executable, "-c", spawning, "worker", "--queue", "live"])
        assert http.post("/v1/jobs", json={"items": ANSWERS}, headers=WAIT).json()["result"]["groups"]
        assert any("spawn_main" in " ".join(process.cmdline()) for process in stack.processes("live"))
        until(lambda: '"event": "step done"' in stack.log("live"))
