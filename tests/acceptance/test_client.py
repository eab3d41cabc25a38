import copy
import json
import multiprocessing
import pickle
import subprocess
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from operator import methodcaller
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import httpx2
import numpy as np
import pandas as pd
import pytest

import ideastack
from benchmarks.board import chromium
from benchmarks.stack import free_port
from ideastack import Client, IdeastackError, Job
from tests.world import ANSWERS, places

EXAMPLES = Path(__file__).parents[2] / "examples"
TWINS = ["pizza", "violin", "pizza", "violin", "pizza", "violin", "pizza"]
forks = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_submitting_just_before_the_end_counts_the_stragglers(client):
    job = client.submit(ANSWERS[:8], closes_in=600, detail=1)
    job.add(ANSWERS[8:])
    job.move_deadline(closes_in=0.2)
    result, expected = job.wait(), ideastack.group(ANSWERS, model="fast", detail=1)
    assert (result.groups, result.labels) == (expected.groups, expected.labels)


def test_drafts_end_with_the_final_result(client):
    job = client.submit(ANSWERS, closes_in=600)
    with pytest.raises(TimeoutError, match="still open"):
        job.wait(0.05)
    finals = []
    for result in job.drafts():
        finals.append(result.final)
        job.close()
    assert finals == [False, True]


@pytest.mark.parametrize("id", ["a/b", "..", ".", "ü ?#%", "/", "line\nbreak"])
def test_an_item_with_any_id_can_be_withdrawn(client, id):
    job = client.submit([{"id": id, "text": "rude"}, {"id": "kept", "text": "kind"}])
    job.withdraw(id)
    assert places(job.wait()).keys() == {"kept"}


def test_an_edit_outlasts_a_regroup_and_is_undone_by_the_earlier_groups(client):
    job = client.submit(ANSWERS)
    before = job.wait()
    job.edit([{"name": "Mine", "items": ["0", "3"]}])
    assert job.edit(before.groups, [item.id for item in before.ungrouped]).result.groups == before.groups
    job.edit([{"name": "Mine", "items": ["0", "3"]}])
    job.regroup(detail=2)
    (mine,) = (group for group in job.wait().groups if group.name == "Mine")
    assert {"0", "3"} <= {item.id for item in mine.items}


def test_a_request_whose_reply_is_lost_is_repeated_and_counts_once(client, monkeypatch):
    send, lost = httpx2.Client.send, set()

    def lose_first_replies(self, request, **arguments):
        reply = send(self, request, **arguments)
        if (request.method, request.url) in lost:
            return reply
        lost.add((request.method, request.url))
        raise httpx2.ReadError("lost")

    monkeypatch.setattr(httpx2.Client, "send", lose_first_replies)
    job = client.submit(["one"])
    job.add(["two"])
    assert len(places(job.wait())) == 2
    job.delete()
    with pytest.raises(IdeastackError, match="no such job") as refusal:
        job.get()
    assert refusal.value.status == 404


def test_a_service_that_is_not_there_is_named():
    with Client(f"http://127.0.0.1:{free_port()}", retry_for=0.1) as client, pytest.raises(IdeastackError) as error:
        client.submit(["a"])
    assert f"No answer from {client.url}" in str(error.value)


def labelled(result):
    """The name of each label's group."""
    return [None if label < 0 else result.groups[label].name for label in result.labels]


def by_every_route(job):
    final = job.wait()
    results = [final, job.get().result, job.edit().result, *job.drafts(), *(state.result for state in job.follow())]
    return [*results, pickle.loads(pickle.dumps(job)).wait(), job.regroup().result]


def test_a_withdrawn_string_keeps_its_position_for_every_reader(client, http):
    job = client.submit(TWINS)
    job.wait()
    client.job(job.id).withdraw("1")
    posted = Job.model_validate_json(http.get(f"/v1/jobs/{job.id}", headers={"Prefer": "wait=30"}).content)
    for result in [posted.result, *by_every_route(job), *by_every_route(client.job(job.id))]:
        assert labelled(result) == ["pizza", None, *TWINS[2:]]


def test_the_last_string_keeps_its_position_for_a_handle_that_sent_saw_or_withdrew_it(client):
    job = client.submit(TWINS)
    watcher, moderator = client.job(job.id), client.job(job.id)
    watcher.wait()
    moderator.withdraw("6")
    for handle in job, watcher, moderator:
        assert labelled(handle.wait()) == [*TWINS[:6], None]


def test_two_handles_add_strings_in_turn(client):
    first = client.submit(closes_in=600)
    second = client.job(first.id)
    for at, text in enumerate(TWINS):
        (second if at % 2 else first).add([text])
    second.withdraw("0")
    for handle in first, second:
        draft = next(draft for draft in handle.drafts() if len(places(draft)) == 6 and "6" in places(draft))
        assert (draft.final, labelled(draft)) == (False, [None, *TWINS[1:]])
    first.close()
    for result in [*by_every_route(first), *by_every_route(second)]:
        assert labelled(result) == [None, *TWINS[1:]]


@pytest.mark.parametrize("ids", ["zyxwvba", "6543210"])
def test_items_with_ids_are_labelled_as_the_handle_sent_them_and_those_of_others_after(client, ids):
    items = [{"id": id, "text": text} for id, text in zip(ids, TWINS, strict=True)]
    job = client.submit(items[:4])
    other = client.job(job.id)
    other.add(items[5:])
    job.add([items[4], items[1]])
    other.withdraw(ids[0])
    for result in by_every_route(job):
        assert result.ids == [*ids[:5], ids[6], ids[5]]
        assert labelled(result) == [None, "violin", "pizza", "violin", "pizza", "pizza", "violin"]
    assert other.wait().ids[:2] == [*ids[5:]]


def test_a_handle_that_sent_no_ids_does_not_guess_their_order(client):
    job = client.submit({"id": id, "text": text} for id, text in zip("zyxwvba", TWINS, strict=True))
    result = client.job(job.id).wait()
    with pytest.raises(IdeastackError, match="in_order_of"):
        labelled(result)
    assert result == job.wait()
    assert labelled(result.in_order_of("zy")) == ["pizza", "violin"]
    assert labelled(result.in_order_of("yz")) == ["violin", "pizza"]


def test_topics_label_no_item_even_if_its_id_is_a_word(client):
    items = [{"id": text, "text": text} for text in ANSWERS]
    job = client.submit(items, method="topics")
    for result in job.wait(), ideastack.group(items, model="fast", method="topics"):
        assert any(item.id in ANSWERS for group in result.groups for item in group.items)
        assert result.labels == [-1] * len(items)
    with pytest.raises(IdeastackError, match="words"):
        labelled(client.job(job.id).wait())
    # The earlier method's result stays until the next is there.
    assert job.regroup(method="elbow").result.ids == ANSWERS
    labels = job.wait().labels
    assert max(labels) > 0 and job.regroup(method="topics").result.labels == labels


def test_a_copied_result_keeps_its_labels(client):
    result = client.submit({"id": id, "text": text} for id, text in zip("zyxwvba", TWINS, strict=True)).wait()
    for copied in pickle.loads(pickle.dumps(result)), copy.copy(result), copy.deepcopy(result), result.model_copy():
        assert labelled(copied) == TWINS


def read_often(job):
    assert {job.get().id for _ in range(40)} == {job.id}


@forks
def test_forked_processes_and_their_parent_read_their_own_replies(service):
    with Client(service.url, timeout=5, retry_for=0) as client:
        jobs = [client.submit([text]) for text in ANSWERS[:5]]
        children = [multiprocessing.get_context("fork").Process(target=read_often, args=[job]) for job in jobs[1:]]
        for child in children:
            child.start()
        try:
            read_often(jobs[0])
        finally:
            for child in children:
                child.join()
        assert [child.exitcode for child in children] == [0] * 4
        read_often(jobs[0])


@forks
def test_a_forked_process_goes_on_following_without_taking_its_parents_events(client):
    job = client.submit(TWINS, closes_in=600)
    states = job.follow()
    next(states)

    def finish():
        job.close()
        assert list(states)[-1].status == "done"
        client.close()

    child = multiprocessing.get_context("fork").Process(target=finish)
    child.start()
    child.join()
    assert (child.exitcode, list(states)[-1].status) == (0, "done")


@forks
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_clients_jobs_results_and_refusals_travel_through_a_pool(client, start):
    with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as pool:
        job = pool.submit(client.submit, TWINS).result()
        assert labelled(pool.submit(methodcaller("wait"), job).result()) == labelled(job.wait()) == TWINS
        assert pool.submit(client.submit, TWINS, detail=9).exception().field == "options.detail"


def test_numpy_and_pandas_values_do_for_pythons_own(service):
    with Client(service.url, timeout=np.float32(30), retry_for=np.int64(15)) as client:
        job = client.submit(
            TWINS, prompt=np.str_("Hobby?"), closes_in=np.int64(600), detail=np.int8(1), ignore=pd.Series(["tax"])
        )
        assert job.move_deadline(closes_in=np.float32(0)).options == {"detail": 1, "ignore": ["tax"]}
        job.wait(np.float32(300))
        options = {"method": np.str_("ward"), "threshold": np.float32(0.5), "outliers": np.False_}
        regrouped = job.regroup(detail=None, ignore=np.array(["a"]), **options)
        assert regrouped.options == {"method": "ward", "threshold": 0.5, "outliers": False, "ignore": ["a"]}
        violins = np.flatnonzero(np.array(job.wait().labels) == 1)
        job.withdraw(np.int64(0))
        mine = {"name": np.str_("Mine"), "items": violins, "selected": np.True_}
        edited = job.edit([mine], pd.Series([2]), duplicates=np.False_)
        assert labelled(edited.result) == [None, "Mine", None, "Mine", "pizza", "Mine", "pizza"]
        for id in 1.5, True, None:
            with pytest.raises(IdeastackError, match="item_id"):
                job.withdraw(id)


AWAY = {"type": "about:blank", "title": "Service Unavailable", "status": 503, "detail": "The store is away"}
GONE = AWAY | {"title": "Not Found", "status": 404, "detail": "There is no such job"}
RESULT = {"final": True, "groups": [], "ungrouped": [{"id": "0", "text": "é"}], "details": {}}


def state(version, status="running", result=None):
    nulls = dict.fromkeys(["prompt", "deadline", "webhook", "error"])
    fields = {"options": {}, "expires_at": "2030-01-01T00:00:00Z", "progress": 0, "result": result}
    return {"id": "j", "status": status, "version": version} | fields | nulls


def event(data, name=None):
    return (f"event: {name}\n" if name else "").encode() + f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def progress(version, share):
    return event({"id": "j", "status": "running", "version": version, "progress": share}, "progress")


DONE = event(state(9, "done", RESULT))


class Scripted(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn, and the last for ever: a stream's bytes, JSON, or a proxy's status."""

    def do_GET(self):
        reply = 200
        if self.path.startswith("/v1/"):
            self.server.asked.append(self.headers)
            reply = self.server.replies.pop(0) if self.server.replies[1:] else self.server.replies[0]
        if isinstance(reply, bytes):
            status, kind, body = 200, "text/event-stream", reply
        elif isinstance(reply, int):
            status, kind, body = reply, "text/html", b"<p>A proxy"
        else:
            status, kind = (reply["status"], "problem+json") if "title" in reply else (200, "json")
            kind, body = f"application/{kind}", json.dumps(reply, separators=(",", ":")).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with Client(server.url) as client:
            server.job = client.job("j")
            yield server
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The client's pauses, which alone move its clock."""
    pauses = []
    clock = SimpleNamespace(sleep=pauses.append, monotonic=lambda: sum(pauses))
    monkeypatch.setattr("ideastack.connection.time", clock)
    monkeypatch.setattr("ideastack.events.time", clock)
    return pauses


def test_progress_alone_updates_the_last_job(scripted):
    first = event(state(1, "queued", RESULT | {"final": False}))
    scripted.replies = [b"retry: 1000\n\n" + first + progress(2, 0.3) + event({}, "new") + progress(3, 0.6) + DONE]
    jobs = list(scripted.job.follow())
    seen = [(job.version, job.status, job.progress) for job in jobs[:3]]
    assert seen == [(1, "queued", 0), (2, "running", 0.3), (3, "running", 0.6)]
    assert jobs[2].result == jobs[0].result and jobs[2].result.labels == [-1]
    assert [result.final for result in scripted.job.drafts()] == [False, True]


def test_a_stream_cut_at_any_byte_is_opened_again_after_a_pause(scripted, pauses):
    for cut in range(len(DONE)):
        scripted.replies = [event(state(1)) + DONE[:cut], event(state(1)) + DONE]
        assert [job.version for job in scripted.job.follow()] == [1, 9]
    assert len(pauses) == len(DONE) and min(pauses) > 0


def test_following_outlasts_any_number_of_short_outages(scripted, pauses):
    away = event(AWAY, "unavailable")
    scripted.replies = [reply for at in range(1, 9) for reply in (event(state(at)) + away, *[away] * 5, 502)] + [DONE]
    assert [job.version for job in scripted.job.follow()] == [*range(1, 10)]
    assert sum(pauses) > 15


def test_a_quiet_stream_that_a_proxy_keeps_cutting_is_no_outage(scripted, pauses, monkeypatch):
    monkeypatch.setattr(Scripted, "log_message", lambda *_: pauses.append(60))
    scripted.replies = [event(state(1))] * 5 + [DONE]
    assert [job.version for job in scripted.job.follow()] == [1, 9]


@pytest.mark.parametrize(
    ("stream", "message"),
    [(event(AWAY, "unavailable"), "store is away"), (b"", "ended"), (DONE[:-1], "ended"), (event(state(1)), "ended")],
)
def test_following_gives_up_after_retry_for(scripted, pauses, stream, message):
    scripted.replies = [stream]
    with pytest.raises(IdeastackError, match=message) as error:
        list(scripted.job.follow())
    assert error.value.status == 503
    assert 13 <= sum(pauses) <= 15 and len(scripted.asked) == len(pauses) + 1 < 15


def test_following_a_job_that_is_deleted_says_so(service):
    with Client(service.url, retry_for=0) as client:
        job = client.submit(closes_in=600)
        states = job.follow()
        next(states)
        job.delete()
        with pytest.raises(IdeastackError, match="no such job") as error:
            list(states)
    assert error.value.status == 404


def test_a_pickled_client_keeps_its_key(scripted):
    scripted.replies = [state(1)]
    pickle.loads(pickle.dumps(Client(scripted.url, api_key="key"))).job("j").get()
    assert scripted.asked[0]["Authorization"] == "Bearer key"


@pytest.mark.parametrize(("status", "code"), [("done", 0), ("failed", 1)])
def test_the_round_in_curl_polls_until_the_end(scripted, status, code):
    scripted.replies = [state(1)] * 5 + [state(2, status)]
    run = subprocess.run([EXAMPLES / "round.sh", scripted.url], capture_output=True)
    assert (run.returncode, json.loads(run.stdout)["status"]) == (code, status)
    assert [headers["Prefer"] for headers in scripted.asked[3:]] == ["wait=30"] * 3


def test_a_players_page_follows_through_a_proxys_errors_until_the_job_is_gone(scripted):
    follow = f"() => {{ {(EXAMPLES / 'round.js').read_text('utf-8')}; return follow('/v1/jobs/j', () => {{}}) }}"
    with chromium() as browser:
        page = browser.new_page()
        page.goto(scripted.url)
        scripted.replies = [502, 404, 503, AWAY, b"retry: 10\n\n" + event(AWAY, "unavailable"), progress(2, 0.5) + DONE]
        assert page.evaluate(follow) == RESULT
        for scripted.replies in [GONE], [b"retry: 10\n\n" + event({}, "deleted"), GONE]:
            with pytest.raises(Exception, match="no such job"):
                page.evaluate(follow)
