"""Every method through a real service, and from the command."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import ideastack
from benchmarks.stack import Stack
from ideastack import IdeastackError
from ideastack.command import command
from ideastack_formats.models import JUDGES
from ideastack_formats.options import METHODS
from tests.chat_endpoint import chat_endpoint

TEXTS = ["go hiking", "a long hike", "hiking trips", "hike a trail", "a film", "see films", "see a movie", "movies"]
OPTIONS = {
    "elbow": {},
    "chat": {},
    "kmeans": {"n_groups": 2},
    "threshold": {"max_groups": 2, "naming": "diverse"},
    "ward": {"cut": "radius", "candidates": ["cinema", "trekking"]},
    "topics": {"factor": 0.5, "language": "en"},
    "kwikbucks": {"judge": JUDGES[0], "budget": 12},
    "hdbscan": {"min_group_size": 2},
}
KEY = "key-for-this-test"


@pytest.fixture(scope="module")
def endpoint():
    with pytest.MonkeyPatch.context() as monkeypatch, chat_endpoint(monkeypatch) as server:
        yield server


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "clinic.txt"
    path.write_text("arm 1 0.1 0\nleg 1 0 0.1\nlimb 1 0.1 0.1\nnurse 0 1 0.1\ndoctor 0.1 1 0\n", encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def service(endpoint, vectors):
    with Stack(models=f"fast,{vectors}", judge_url=endpoint.url, judge_model="chat", judge_key=KEY) as stack:
        yield stack.start_all(("live", "bulk"))


def run(*arguments):
    result = CliRunner().invoke(command, ["group", "-", *arguments], "\n".join(TEXTS), catch_exceptions=False)
    return result.stdout


@pytest.mark.parametrize("method", METHODS)
def test_http_python_and_the_command_give_one_result(service, http, method):
    options = {"model": "fast"} | OPTIONS[method]
    expected = ideastack.group(TEXTS, method=method, **options).model_dump()
    assert expected["groups"]
    job = {"items": TEXTS, "options": {"method": method} | options}
    reply = http.post("/v1/jobs", json=job, headers={"Prefer": "wait=60"})
    assert reply.json()["result"] == expected
    flags = [f"--option={name}={json.dumps(value)}" for name, value in options.items()]
    for where in [], ["--url", service.url]:
        assert json.loads(run("--method", method, "--format", "json", *flags, *where)) == expected


@pytest.mark.parametrize("method", ["ward", "topics"])
def test_the_command_writes_the_picture(service, method):
    assert "movies" in "".join(
        ElementTree.fromstring(run("--method", method, "--format", "svg", "--url", service.url)).itertext()
    )


def test_a_reviewer_selects_groups_and_exports_them(http, client):
    job = client.submit(TEXTS, method="threshold", **OPTIONS["threshold"])
    group = job.wait().groups[0]
    address = f"/v1/jobs/{job.id}"
    http.post(f"{address}/edits", json={"groups": [{"id": group.id, "selected": True}]}).raise_for_status()
    table = http.post(f"{address}/export", data={"format": "csv"}).raise_for_status().content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["text"] for row in rows] == TEXTS
    selected = [
        (row["group"], row["group_name"], row["group_size"]) for row in rows if row["selected"].lower() == "true"
    ]
    assert selected == [(group.id, group.name, "4")] * 4


@pytest.mark.parametrize("method", ["threshold", "ward", "hdbscan"])
def test_a_live_method_takes_a_deadline_and_late_items(client, method):
    job = client.submit(TEXTS, closes_in=0.2, method=method)
    assert len(job.wait().groups) == 2
    job.add(["hiking"])
    assert job.wait().labels == [0, 0, 0, 0, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("method", ["topics", "kwikbucks"])
def test_the_others_take_neither(http, client, method):
    reply = http.post("/v1/jobs", json={"closes_in": 5, "options": {"method": method}})
    assert reply.status_code == 422
    with pytest.raises(IdeastackError) as refusal:
        client.submit(TEXTS, method=method, **OPTIONS[method]).add(["hiking"])
    assert refusal.value.status == 409


def test_the_operators_endpoint_judges(service, client, endpoint):
    endpoint.reset()
    result = client.submit(["dog", "cat", "desk", "car", "dice"], method="kwikbucks", judge="endpoint").wait()
    assert result.labels == [0, 1, 0, 1, 0]
    keys = [request.headers["authorization"] for request in endpoint.requests]
    assert keys == [f"Bearer {KEY}"] * result.details["spent"]
    assert KEY not in service.log()


def test_an_endpoints_refusal_fails_the_job_by_name(client, endpoint, monkeypatch):
    monkeypatch.setattr(endpoint, "reply", lambda pair: (401, {}))
    with pytest.raises(IdeastackError, match="judge: The endpoint answered with status 401"):
        client.submit(TEXTS, method="kwikbucks", judge="endpoint").wait()


def test_listed_word_vectors_group_and_suggest(client, vectors):
    result = client.submit(["arm", "leg", "nurse", "doctor", "quokka"], method="ward", model=vectors).wait()
    assert result.labels == [0, 0, 1, 1, -1]
    assert result.details["suggestions"]["g1"] == ["limb"]


@pytest.mark.parametrize(
    ("items", "options", "cause"),
    [
        (TEXTS, {"model": __file__}, "options.model: This service offers"),
        (TEXTS, {"method": "kwikbucks"}, "options.judge: The kwikbucks method needs a judge"),
        (TEXTS, {"method": "kwikbucks", "judge": "some/judge"}, "options.judge: This service offers"),
        (TEXTS, {"method": "hdbscan", "budget": 5}, "options.budget: The hdbscan method does not take"),
        (["film"] * 12_001, {"method": "ward"}, "elbow takes 200,000"),
    ],
)
def test_a_job_that_cannot_run_is_refused_at_submission(http, items, options, cause):
    reply = http.post("/v1/jobs", json={"items": items, "options": options})
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
