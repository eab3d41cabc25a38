import json
from datetime import UTC, datetime, timedelta

import pytest

import ideastack
from benchmarks.stack import until
from tests.world import ANSWERS

WAIT = {"Prefer": "wait=60"}


def next_job(events):
    event = next(events)
    job = json.loads(event.data)
    assert event.id == str(job["version"])
    return job


def test_a_job_has_the_contracts_shape_and_the_groups_of_the_process(http):
    accepted = http.post("/v1/jobs", json={"items": ANSWERS, "prompt": "Plans?"})
    assert accepted.status_code == 202
    reply = http.get(accepted.headers["Location"], headers=WAIT)
    job = reply.json()
    assert job == {
        "id": accepted.json()["id"],
        "status": "done",
        "version": job["version"],
        "prompt": "Plans?",
        "options": {},
        "deadline": None,
        "expires_at": job["expires_at"],
        "progress": 1.0,
        "webhook": None,
        "error": None,
        "result": ideastack.group(ANSWERS, prompt="Plans?", model="fast").model_dump(),
    }
    assert job["result"]["groups"]
    assert timedelta(days=6.9) < datetime.fromisoformat(job["expires_at"]) - datetime.now(UTC) <= timedelta(days=7)
    assert reply.headers["ETag"] == f'"{job["version"]}"'
    assert "Retry-After" not in reply.headers


def test_an_empty_request_is_a_job(http):
    reply = http.post("/v1/jobs", headers=WAIT)
    assert (reply.status_code, reply.json()["result"]["groups"]) == (200, [])


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        (b"{", 400, "body"),
        (b'{"items": ["\xff"]}', 400, "body"),
        (b'{"items": ["\\ud800"]}', 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"items": [' + b"[]," * 2_000_000 + b"[]]}", 413, "items"),
        (b" " * (32 * 2**20 + 1), 413, "body"),
        ([], 422, "body"),
        ({"answers": []}, 422, "answers"),
        ({"items": "hiking"}, 422, "items"),
        ({"items": ["a", 1]}, 422, "items.1"),
        ({"items": ["a", {"id": "1", "text": "b"}]}, 422, "items.1"),
        ({"items": [{"id": "1", "text": "a"}] * 2}, 422, "items.1.id"),
        ({"items": [{"id": "", "text": "a"}]}, 422, "items.0.id"),
        ({"items": ["a" * 10_001]}, 422, "items.0"),
        ({"items": [""] * 200_001}, 422, "items"),
        ({"items": [""] * 12_001, "options": {"method": "ward"}}, 422, "items"),
        ({"options": {"colour": 1}}, 422, "options.colour"),
        ({"options": {"detail": 3}}, 422, "options.detail"),
        ({"options": {"threshold": 0.5}}, 422, "options.threshold"),
        ({"options": {"method": "topics", "language": "Klingon"}}, 422, "options.language"),
        ({"options": {"model": "./folder"}}, 422, "options.model"),
        ({"options": {"method": "topics"}, "closes_in": 5}, 422, "closes_in"),
        ({"deadline": "2020-01-01T10:00:00"}, 422, "deadline"),
        ({"deadline": "2999-01-01T10:00:00Z"}, 422, "deadline"),
        ({"deadline": 30}, 422, "deadline"),
        ({"closes_in": 86_401}, 422, "closes_in"),
        ({"callback_url": "https://unlisted.test/"}, 422, "callback_url"),
    ],
    ids=lambda value: ascii(value[:20] if isinstance(value, bytes) else value)[:50],
)
def test_bad_input_names_its_field_and_stores_nothing(service, http, body, status, field):
    jobs = set(service.redis.keys("ideastack:job:*:content"))
    reply = http.post("/v1/jobs", content=body if isinstance(body, bytes) else json.dumps(body))
    assert (reply.status_code, reply.json()["field"]) == (status, field)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert set(service.redis.keys("ideastack:job:*:content")) <= jobs


def test_a_body_of_unstated_length_is_refused_at_the_limit(http):
    assert http.post("/v1/jobs", content=(b" " * 2**20 for _ in range(33))).status_code == 413


def test_a_poll_is_told_when_nothing_has_changed(http):
    job = http.post("/v1/jobs", json={"closes_in": 600}).headers["Location"]
    first = http.get(job, headers={"Prefer": "wait=0.1"})
    assert (first.json()["status"], first.headers["Retry-After"]) == ("open", "1")
    seen = {"If-None-Match": first.headers["ETag"]}
    assert http.get(job, headers=seen).status_code == 304
    http.patch(job, json={"closes_in": 500})
    assert http.get(job, headers=seen).status_code == 200


def test_events_bring_drafts_the_final_a_late_answer_and_the_end(http):
    job = http.post("/v1/jobs", json={"items": ANSWERS, "closes_in": 600}).headers["Location"]
    with http.sse(f"{job}/events") as source:
        events = iter(source)
        draft = until(lambda: next_job(events)["result"])
        assert not draft["final"]
        http.patch(job, json={"closes_in": 0.2})
        assert until(lambda: (seen := next_job(events))["status"] == "done" and seen)["result"] == draft | {
            "final": True
        }
        http.post(f"{job}/items", json={"items": ["PIZZA"]})
        latest = until(lambda: (seen := next_job(events))["status"] == "done" and seen)
        assert "PIZZA" in json.dumps(latest["result"]["groups"])
        with http.sse(f"{job}/events", headers={"Last-Event-ID": "1"}) as again:
            assert next_job(iter(again)) == latest
        assert http.delete(job).status_code == 204
        assert next(events).event == "deleted"
    assert http.get(job).status_code == http.post(f"{job}/items", json={"items": ["a"]}).status_code == 404


def test_a_closed_job_never_reopens_and_an_open_one_takes_no_edit(http):
    job = http.post("/v1/jobs", json={"items": ANSWERS, "closes_in": 600}).headers["Location"]
    assert http.post(f"{job}/edits", json={"ungrouped": ["0"]}).status_code == 409
    assert http.patch(job, json={"closes_in": 0}, headers=WAIT).json()["status"] == "done"
    assert http.patch(job, json={"closes_in": 60}).status_code == 409


def test_a_repeated_post_changes_nothing_and_another_body_is_refused(http):
    def post(path, body):
        return http.post(path, json=body, headers={"Idempotency-Key": "once", **WAIT})

    job = post("/v1/jobs", {"items": ANSWERS}).headers["Location"]
    assert post("/v1/jobs", {"items": ANSWERS}).headers["Location"] == job
    for _ in range(2):
        assert post(f"{job}/items", {"items": ["a late one"]}).status_code == 202
    assert http.get(job, headers=WAIT).text.count("a late one") == 1
    edit = {"groups": [{"name": "Mine", "items": ["0"]}]}
    assert post(f"{job}/edits", edit).json() == post(f"{job}/edits", edit).json()
    for path in "/v1/jobs", f"{job}/items", f"{job}/edits":
        refusal = post(path, {} if path.endswith("edits") else {"items": []})
        assert (refusal.status_code, refusal.json()["field"]) == (422, "Idempotency-Key")


def test_metrics_count_the_work_and_neither_they_nor_the_logs_hold_a_secret(service, http):
    job = http.post("/v1/jobs", json={"items": ["aardvark", "aardvarks"], "closes_in": 0.3}, headers=WAIT).json()
    http.post("/v1/jobs", json={"items": ["aardvark", 1]})
    metrics = http.get("/metrics").text
    for name in "deadline_to_result_seconds_count", "queue_wait_seconds_bucket", 'stage_seconds_sum{stage="group"}':
        assert f"ideastack_{name}" in metrics
    until(lambda: job["id"][:8] in service.log())
    for secret in "aardvark", job["id"]:
        assert secret not in metrics + service.log()
    assert all(json.loads(line)["event"] for line in service.log("live").splitlines())
