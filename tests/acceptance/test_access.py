import pytest

from benchmarks.stack import Stack, http_client, until
from tests.world import ANSWERS

GAME = "https://game.test"
WAIT = {"Prefer": "wait=60"}
CHANGES = [
    ("PATCH", ""),
    ("DELETE", ""),
    ("DELETE", "/items/0"),
    *(("POST", p) for p in ("/items", "/edits", "/export")),
]


@pytest.fixture(scope="module")
def keyed():
    with Stack(models="fast", api_keys="quiz:old-key,quiz:new-key,poll:other-key", origins=GAME) as stack:
        stack.start_all(("live", "bulk"))
        with http_client(stack.url) as http:
            yield http
        assert "-key" not in stack.log()


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture
def job(keyed):
    return keyed.post("/v1/jobs", json={"items": ANSWERS, "closes_in": 600}, headers=bearer("old-key")).headers[
        "Location"
    ]


@pytest.mark.parametrize("headers", [{"Host": "rebound.test"}, {"Origin": GAME}, {"Origin": "null"}])
def test_without_keys_only_this_machines_own_pages_are_served(http, headers):
    assert http.post("/v1/jobs", headers=headers).json()["field"] in headers
    assert http.get("/v1/load", headers=headers).status_code == 403


@pytest.mark.parametrize("headers", [{}, bearer("wrong"), {"Authorization": "Basic old-key"}])
def test_with_keys_a_stranger_changes_nothing(keyed, job, headers):
    requests = [(method, job + path) for method, path in CHANGES]
    for method, path in [
        *requests,
        ("POST", "/v1/jobs"),
        ("POST", "/v1/tables"),
        ("POST", "/v1/codebooks"),
        ("GET", "/v1/jobs"),
        ("GET", "/metrics"),
    ]:
        assert keyed.request(method, path, headers=headers).status_code == 401
    assert keyed.get("/readyz").is_success


def test_a_job_belongs_to_a_name_whose_keys_can_rotate(keyed, job):
    for method, path in [*CHANGES, ("GET", ""), ("GET", "/events")]:
        body = {"items": []} if path == "/items" else {}
        assert keyed.request(method, job + path, json=body, headers=bearer("other-key")).status_code == 404
    assert keyed.delete(job, headers=bearer("new-key")).status_code == 204


def test_an_idempotency_key_belongs_to_its_owner(keyed):
    made = [keyed.post("/v1/jobs", headers={"Idempotency-Key": "1", **bearer(key)}) for key in ("old-key", "other-key")]
    assert made[0].json()["id"] != made[1].json()["id"]


def test_a_player_sees_no_answer_until_the_job_closes(keyed, job):
    until(lambda: keyed.get(job, headers=bearer("old-key")).json()["result"])
    assert keyed.get(job).json()["result"] is None
    with keyed.sse(f"{job}/events") as events:
        assert next(iter(events)).json()["result"] is None
    keyed.patch(job, json={"closes_in": 0}, headers=bearer("old-key"))
    assert keyed.get(job, headers=WAIT).json()["result"]["final"]


def test_only_listed_origins_may_read_and_none_may_write(keyed, job):
    assert keyed.get(job, headers={"Origin": GAME}).headers["Access-Control-Allow-Origin"] == GAME
    assert "Access-Control-Allow-Origin" not in keyed.get(job, headers={"Origin": "https://other.test"}).headers
    asked = keyed.options(job, headers={"Origin": GAME, "Access-Control-Request-Method": "DELETE"})
    assert asked.headers["Access-Control-Allow-Methods"] == "GET"


@pytest.mark.parametrize("options", [{"ignore": ["private"]}, {"method": "ward"}, {"method": "topics"}], ids=str)
@pytest.mark.parametrize("padding", ["", " " * 9000], ids=["small", "large"])
def test_a_reader_without_a_key_sees_listed_fields_and_ids_that_tell_nothing(keyed, options, padding):
    def item_ids(job):
        return {item["id"] for group in job["result"]["groups"] for item in group["items"]}

    items = [{"id": f"{at}@mail.test", "text": text + padding} for at, text in enumerate([*ANSWERS, "pizzas"] * 5)]
    made = [
        keyed.post("/v1/jobs", json={"items": items, "options": options}, headers=bearer("old-key") | WAIT)
        for _ in "ab"
    ]
    first, second = (keyed.get(reply.headers["Location"]) for reply in made)
    with keyed.sse(f"{made[0].headers['Location']}/events") as events:
        assert next(iter(events)).json() == first.json()
    assert "mail.test" in made[0].text
    assert "mail.test" not in first.text and "private" not in first.text
    assert item_ids(first.json()).isdisjoint(item_ids(second.json()))
    assert first.json().keys() == made[0].json().keys()
    assert [group["name"] for group in first.json()["result"]["groups"]] == [
        group["name"] for group in made[0].json()["result"]["groups"]
    ]
