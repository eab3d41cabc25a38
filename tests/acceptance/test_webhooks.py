import json
import socket

import pytest

from benchmarks.receiver import Receiver
from benchmarks.stack import until
from ideastack import Client
from tests.world import ANSWERS


def test_a_signed_job_comes_each_time_that_it_is_done(client, receiver):
    job = client.submit(ANSWERS, closes_in=0.3, callback_url=receiver.url)
    until(lambda: job.get().webhook == "delivered")
    assert receiver.deliveries[0].job["result"] == job.wait().model_dump()
    job.add(["a late one"])
    until(lambda: len(receiver.deliveries) == 2)
    first, second = receiver.deliveries
    assert first.id != second.id
    assert first.job["version"] < second.job["version"]
    assert "a late one" in str(second.job["result"])
    assert receiver.url not in job.get().model_dump_json()


def test_a_refusal_is_tried_again_across_a_restart_and_a_redirect_is_not_followed(start_service):
    service = start_service()
    with Receiver([307, 500]) as receiver, Client(service.url) as client:
        job = client.submit(ANSWERS, callback_url=receiver.url)
        until(lambda: "webhook not delivered" in service.log("deliver"))
        for part in "deliver", "redis":
            service.kill(part)
            service.start(part)
        until(lambda: job.get().webhook == "delivered")
    assert len(receiver.deliveries) >= 3
    assert len({(delivery.path, delivery.id) for delivery in receiver.deliveries}) == 1


def test_a_receiver_that_never_answers_holds_up_nothing(client, receiver):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        stuck = client.submit(ANSWERS, callback_url=f"http://127.0.0.1:{silent.getsockname()[1]}/")
        with silent.accept()[0]:
            other = client.submit(ANSWERS, callback_url=receiver.url)
            until(lambda: other.get().webhook == "delivered")
            assert (stuck.get().status, stuck.get().webhook) == ("done", "pending")
        stuck.delete()


@pytest.mark.parametrize("retry_after", ["900", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_is_heeded(service, client, retry_after):
    with Receiver([429], retry_after=retry_after) as receiver:
        job = client.submit(ANSWERS, callback_url=receiver.url)
        pause = until(lambda: json.loads(service.redis.get(f"ideastack:job:{job.id}"))["hook_pause"])
    assert pause / 1000 - receiver.deliveries[0].at > 899


def test_410_ends_the_deliveries(client):
    with Receiver([410]) as receiver:
        job = client.submit(ANSWERS, callback_url=receiver.url)
        until(lambda: job.get().webhook == "failed")
    assert len(receiver.deliveries) == 1
