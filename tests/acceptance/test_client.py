import httpx2
import pytest

import ideastack
from benchmarks.stack import free_port
from ideastack import Client, IdeastackError
from tests.world import ANSWERS, places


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
