import signal

import pytest

from benchmarks.faults import FAULTS, run_faults
from benchmarks.relay import RelayedStack
from benchmarks.stack import Stack, http_client, until
from ideastack import Client
from tests.world import ANSWERS, places

MANY = [f"{answer} {number}" for number in range(70) for answer in ANSWERS]


def test_a_seeded_run_of_faults_loses_nothing():
    report = run_faults(jobs=40, faults=len(FAULTS), seed=1, model="fast")
    assert report.losses == []
    assert report.faults == list(FAULTS)


@pytest.mark.parametrize("trouble", ["killed", "frozen", "full"])
def test_without_redis_the_api_says_503_and_all_parts_recover(start_service, trouble):
    service = start_service()
    with Client(service.url) as client, http_client(service.url) as http:
        job = client.submit(ANSWERS, closes_in=2)
        if trouble == "full":
            service.redis.config_set("maxmemory", 1)
        else:
            service.signal("redis", signal.SIGKILL if trouble == "killed" else signal.SIGSTOP)
        for refusal in http.post("/v1/jobs"), http.get("/readyz"):
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
        assert http.get("/healthz").is_success
        with http.sse(f"/v1/jobs/{job.id}/events") as events:  # An EventSource tries again only after a 200.
            assert next(iter(events)).event == ("message" if trouble == "full" else "unavailable")
        if trouble == "full":
            assert job.wait(60).groups
            service.redis.config_set("maxmemory", 0)
        elif trouble == "killed":
            service.kill("redis")
            service.start("redis")
        else:
            service.signal("redis", signal.SIGCONT)
        assert job.wait(60).groups == client.submit(ANSWERS).wait(60).groups
        assert len(service.redis.keys("ideastack:job:*:content")) == 2  # Not the refused one.


@pytest.mark.parametrize("trouble", ["failover", "silence"])
def test_every_part_finds_redis_again_whatever_options_its_url_has(trouble, receiver):
    options = "socket_timeout=90&health_check_interval=30&protocol=3&decode_responses=True&max_connections=1&db=2"
    with RelayedStack(options, models="fast") as service, Client(service.start_all().url) as client:
        job = client.submit(ANSWERS, closes_in=600, callback_url=receiver.url)
        following = job.follow()
        next(following)
        service.fail_over() if trouble == "failover" else service.relay.silence()
        job.close()
        assert list(following)[-1].result.groups
        assert client.submit(MANY * 4).wait(120).groups
        until(lambda: receiver.deliveries)


def test_a_redis_user_without_channels_is_named_and_nothing_is_stored():
    with Stack() as service, http_client(service.start_all(()).url) as http:
        service.redis.execute_command("ACL", "SETUSER", "default", "resetchannels")
        for refusal in http.post("/v1/jobs"), http.get("/readyz"):
            assert (refusal.status_code, "channels" in refusal.text) == (503, True)
        assert service.redis.keys("ideastack:job:*") == []


def test_a_worker_finishes_its_step_on_sigterm(start_service):
    service = start_service()
    with Client(service.url) as client:
        job = client.submit(MANY)
        until(lambda: job.get().status != "queued")
        service.parts["live"].terminate()
        assert service.parts["live"].wait(120) == 0
        service.start("live")
        assert len(places(job.wait(120))) == len(MANY)
    assert not service.redis.hexists("ideastack:metrics", "retries lapsed_lease")


def test_a_large_job_spreads_over_bulk_workers_and_survives_one(start_service):
    service = start_service()
    service.start("bulk-2")
    service.await_ready()
    texts = [f"{text} {word}" for text in MANY for word in ("red", "green", "blue", "white", "black", "grey")]
    with Client(service.url) as client:
        job = client.submit(texts)
        until(lambda: all('"encode:' in service.log(name) for name in ("bulk", "bulk-2")))
        service.kill("bulk-2")
        progress = [state.progress for state in job.follow()]
        assert len(places(job.wait())) == len(texts)
    assert progress == sorted(progress)
    assert 0 < progress[0] < progress[-1] == 1


def test_past_the_backlog_a_new_job_gets_429(start_service):
    with http_client(start_service(max_backlog=0).url) as http:
        refusal = http.post("/v1/jobs")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")


def test_sentence_transformers_serves_a_job(start_service):
    with Client(start_service(models="fast,torch:fast").url) as client:
        labels = client.submit(ANSWERS, model="torch:fast").wait(300).labels
    assert labels[0] == labels[1] != labels[3] == labels[4] >= 0
