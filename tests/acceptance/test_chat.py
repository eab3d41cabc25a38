"""The chat options through a real service, against a scripted endpoint."""

import threading

import pytest

from benchmarks.stack import Stack, until
from ideastack import Client, IdeastackError
from tests.chat_endpoint import DRIP, TOKENS, by_first_letter, chat_endpoint

KEY = "key-for-this-test"
TEXTS = ["pizza", "pizzas", "pasta", "dog", "dogs", "puppy", "taxes", "tax returns"]
TITLES = ["With P", "With D", "With T"]


@pytest.fixture(scope="module")
def running():
    with chat_endpoint() as server, Stack(models="fast", judge_url=server.url, judge_key=KEY) as stack:
        yield server, stack.start_all(("live", "bulk"))


@pytest.fixture
def endpoint(running):
    running[0].reset()
    return running[0]


@pytest.fixture
def chatting(running):
    with Client(running[1].url) as client:
        yield client


def hold(endpoint):
    """The model answers once the event is set."""
    go = threading.Event()
    endpoint.reply = lambda question: go.wait(90) and by_first_letter(question)
    return go


def names(result):
    return [group.name for group in result.groups]


@pytest.mark.parametrize("timing", [{}, {"closes_in": 0.5}], ids=["at once", "deadline"])
def test_our_own_groups_show_as_a_draft_before_the_model_answers(chatting, endpoint, timing):
    go = hold(endpoint)
    job = chatting.submit(TEXTS, method="chat", **timing)
    until(lambda: endpoint.requests)
    draft = job.get().result
    assert not draft.final
    assert draft.groups == chatting.submit(TEXTS).wait().groups
    go.set()
    result = job.wait()
    assert (result.final, names(result)) == (True, TITLES)
    assert result.details == {"chat_requests": 1, "chat_tokens": TOKENS, "chat_failed": False}
    assert len(endpoint.requests) == 1


def test_an_open_round_and_a_job_that_does_not_ask_send_nothing(chatting, endpoint):
    job = chatting.submit(TEXTS, closes_in=600, naming="chat")
    until(lambda: job.get().result)
    assert not chatting.submit(TEXTS).wait().details
    assert not endpoint.requests
    job.close()
    assert names(job.wait())[0] == "Groups 1"


def test_late_answers_and_withdrawals_cause_no_request(chatting, endpoint):
    go = hold(endpoint)
    job = chatting.submit(TEXTS, closes_in=0.1, method="chat")
    until(lambda: endpoint.requests)
    job.add(["tax forms"])
    go.set()
    job.wait()
    job.add(["my dog"])
    job.withdraw(0)
    result = job.wait()
    assert len(result.group_indexes()) == len(TEXTS) + 1
    assert set(names(result)) == set(TITLES)
    assert result.details["chat_tokens"] == TOKENS
    assert len(endpoint.requests) == 1
    assert "tax forms" not in endpoint.sent


def test_a_regroup_keeps_the_hosts_edits_and_sends_no_id_author_or_hidden_text(chatting, endpoint):
    texts = [*TEXTS, "darn dog", "a pet secret"]
    items = [{"id": f"private-{at}", "text": text, "author": "Annika"} for at, text in enumerate(texts)]
    job = chatting.submit(items, blocklist=["darn"])
    job.wait()
    job.edit([{"name": "Mine", "items": ["private-0", "private-3"]}], hidden=["private-9"])
    job.regroup(method="chat", themes=True)
    result = job.wait()
    groups = {group.name: {item.text for item in group.items} for group in result.groups}
    assert groups["Mine"] == {"pizza", "dog"}
    assert groups["With T"] == {"taxes", "tax returns"}
    assert {item.text for item in result.hidden} == {"darn dog", "a pet secret"}
    assert not any(word in endpoint.sent for word in ("private", "Annika", "darn", "secret", job.id))


@pytest.mark.parametrize("change", ["delete", "regroup"])
def test_deleting_or_regrouping_stops_the_request(chatting, endpoint, change):
    endpoint.reply = lambda question: DRIP
    job = chatting.submit(TEXTS, method="chat")
    until(lambda: endpoint.requests)
    if change == "delete":
        job.delete()
    else:
        job.regroup(method="elbow")
        assert not job.wait().details
    assert endpoint.hung_up.wait(60)
    assert len(endpoint.requests) == 1


def test_a_failure_keeps_our_result_and_logs_no_secret(running, chatting, endpoint):
    endpoint.reply = lambda question: (401, {"error": f"{KEY} may not ask about pizza"})
    result = chatting.submit(TEXTS, method="chat").wait()
    assert result.groups == chatting.submit(TEXTS).wait().groups
    assert result.details["chat_failure"] == "The endpoint answered with status 401"
    assert not any(secret in running[1].log() for secret in (KEY, "pizza", endpoint.url))


@pytest.mark.parametrize("option", ["method", "naming"])
def test_a_service_without_a_chat_model_refuses_at_submission(client, option):
    with pytest.raises(IdeastackError, match=f"options.{option}: .*IDEASTACK_JUDGE_URL"):
        client.submit(TEXTS, **{option: "chat"})
