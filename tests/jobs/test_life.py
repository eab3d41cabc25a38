import pytest

import ideastack
from ideastack_formats.items import Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.rounds import Ballot, Entry
from ideastack_jobs.callers import Guest
from ideastack_jobs.capacity import read_load
from ideastack_jobs.rounds import Rounds
from ideastack_models.encoders import load_encoder
from tests.world import ANSWERS, RETENTION, check_fields, places, with_ids


def in_process(items, **options):
    return ideastack.group(items, model="fast", **options).model_dump()


def test_a_job_gives_what_the_process_gives(world):
    job = world.job(world.finished(ANSWERS, prompt="Plans?"))
    assert (job.status, job.progress) == ("done", 1.0)
    assert job.result.model_dump() == in_process(ANSWERS, prompt="Plans?")


@pytest.mark.parametrize("texts", [[], [""], ["one"], ["a", "b"], ["same"] * 3, [" ", "\n", "\x00"]])
def test_any_list_gets_a_result_with_its_texts_as_sent(world, texts):
    result = world.job(world.finished(texts)).result
    found = {item.id: item.text for item in result.ungrouped + [i for g in result.groups for i in g.items]}
    assert found == {str(at): text for at, text in enumerate(texts)}


def test_a_draft_that_covers_every_item_becomes_final_with_no_work(world):
    id = world.create(ANSWERS, closes_in=600)
    world.draft()
    draft = world.job(id)
    assert (draft.status, draft.result.final) == ("open", False)
    final = world.change(id, closes_in=0)
    assert (final.status, final.result.final, final.result.groups) == ("done", True, draft.result.groups)
    assert world.work() == []


def test_the_deadline_closes_a_job_even_with_no_clock_running(world):
    id = world.create(ANSWERS, closes_in=0.05)
    world.scripts.now += 50
    world.add(id, ["hike"])
    assert world.store.read(id).state.basis == 1
    with pytest.raises(IdeastackError, match="never reopens"):
        world.change(id, closes_in=30)


def test_a_final_does_not_wait_for_a_draft_and_the_draft_cannot_replace_it(world):
    id = world.create(ANSWERS[:5], closes_in=600)
    world.wait(0.3)
    draft = world.claim()
    world.add(id, ANSWERS[5:])
    world.change(id, closes_in=0)
    assert world.work() == ["group"]
    final = world.job(id)
    world.run(draft)
    assert final.status == "done"
    assert world.job(id) == final


def test_no_draft_starts_just_before_any_deadline(world):
    id = world.create(ANSWERS, closes_in=600)
    world.create(closes_in=3.1)
    world.draft()
    assert world.job(id).result is None


def test_a_late_answer_joins_a_group_and_nothing_else_moves(world):
    id = world.finished(ANSWERS)
    before = world.job(id).result
    world.add(id, ["hike", "play the violin"])
    waiting = world.job(id)
    assert (waiting.status, waiting.result) == ("queued", before)
    world.work()
    after = world.job(id).result
    now, earlier = places(after), places(before)
    assert now["13"] == earlier["0"]
    assert now["14"] == now["12"]
    assert now["14"] not in earlier.values()
    assert all(now[item] == group for item, group in earlier.items() if item != "12")
    assert {(g.id, g.name) for g in before.groups} < {(g.id, g.name) for g in after.groups}
    assert all(group.cohesion is not None for group in after.groups)


def test_an_id_sent_again_replaces_its_text_and_the_same_text_changes_nothing(world):
    id = world.finished(with_ids(ANSWERS))
    version = world.job(id).version
    assert world.add(id, with_ids(ANSWERS)) == version
    world.add(id, with_ids(["a pizza", *ANSWERS[1:]]))
    world.work()
    found = places(world.job(id).result)
    assert found["p0"] == found["p3"]
    assert len(found) == len(ANSWERS)


@pytest.mark.parametrize("closes_in", [0, 600])
def test_a_withdrawn_item_is_gone_at_once_and_its_id_stays_spent(world, closes_in):
    id = world.create(with_ids(["rude hiking", "rude hiking trip", "tax"]), closes_in=closes_in)
    world.draft()
    group = world.job(id).result.groups[0]
    named = next(item for item in group.items if item.text == group.name)
    world.store.withdraw(id, named.id)
    assert f'"{named.text}"' not in world.job(id).model_dump_json()
    world.add(id, [named])
    with pytest.raises(IdeastackError, match=r"items\.0\.id: This id was withdrawn"):
        world.add(id, [Item(id=named.id, text="other")])
    world.change(id, closes_in=0, options={"detail": 1})
    world.work()
    assert named.id not in places(world.job(id).result)


def test_an_edit_that_beats_a_worker_survives_its_save(world):
    id = world.finished(ANSWERS)
    world.change(id, options={"detail": 2})
    lease = world.claim()
    world.edit(id, groups=[{"name": "Mine", "items": ["0", "3"]}])
    world.store.withdraw(id, "6")
    world.run(lease)
    job = world.job(id)
    mine = next(group for group in job.result.groups if group.name == "Mine")
    assert job.status == "done"
    assert {"0", "3"} <= {item.id for item in mine.items}
    assert "6" not in places(job.result)


def test_a_regroup_uses_the_kept_vectors_and_null_restores_a_default(world):
    id = world.finished(ANSWERS, options={"max_groups": 1})
    encoder = load_encoder("fast")
    encoder.forget()
    computing = encoder.computing_seconds
    assert world.change(id, options={"max_groups": None}).options == {}
    world.work()
    assert encoder.computing_seconds == computing
    assert [g.name for g in world.job(id).result.groups] == [g["name"] for g in in_process(ANSWERS)["groups"]]
    assert 0 < world.redis.ttl(f"ideastack:job:{id}:vectors") <= 900


def test_a_large_job_is_encoded_in_chunks_on_the_bulk_queue_and_a_lost_chunk_alone_is_redone(world):
    texts = [f"answer {number}" for number in range(3000)]
    id = world.create(texts)
    assert read_load(world.scripts).bulk.wanted >= 1
    assert world.work("live") == []
    lost = world.claim()
    assert all(step.startswith("encode") for step in world.work())
    assert 0 < world.job(id).progress < 1
    world.lapse()
    assert world.work() == [lost.name, "group"]
    assert world.job(id).result.model_dump() == in_process(texts)


def test_a_late_answer_is_placed_in_a_large_job(world):
    id = world.finished([*ANSWERS, *(f"room {number}" for number in range(1100))])
    world.add(id, ["go for a hike"])
    world.work()
    found = places(world.job(id).result)
    assert found[str(len(found) - 1)] == found["1"] is not None


def test_withdrawing_a_review_takes_its_words_out_of_the_topics(world):
    id = world.finished(["zebra zebra pizza", "pizza pizzas beer"], options={"method": "topics"})
    assert "zebra" in world.job(id).model_dump_json()
    world.store.withdraw(id, "0")
    assert "zebra" not in world.job(id).model_dump_json()
    world.work()
    text = world.job(id).model_dump_json()
    assert "zebra" not in text
    assert "pizza" in text
    with pytest.raises(IdeastackError, match="no later items"):
        world.add(id, ["more"])


@pytest.mark.parametrize("method", ["topics", "ward"])
def test_details_name_groups_by_the_ids_that_a_regroup_gave_them(world, method):
    id = world.finished([*ANSWERS, "pizzas", "hikes"], options={"detail": -2})
    world.edit(id, groups=[{"items": ["0", "11"]}])
    world.change(id, options={"method": method, "detail": None})
    world.work()
    result = world.job(id).result
    texts = {group.id: {item.text for item in group.items} for group in result.groups}
    topics = {topic["group"]: topic["words"] for topic in result.details.get("after", []) if topic["group"]}
    listed = topics or result.details["axes"]
    assert listed and all(texts[id] & set(members) for id, members in listed.items())


def test_corrections_wait_behind_topics_and_lose_what_is_withdrawn_meanwhile(world):
    id = world.finished(ANSWERS)
    world.edit(id, groups=[{"name": "Mine", "items": ["0", "11", "12"]}])
    for method in "topics", "elbow":
        world.change(id, options={"method": method})
        world.work()
        if method == "topics":
            world.store.withdraw(id, "12")
            assert b"violin" not in b"".join(world.redis.hvals(f"ideastack:job:{id}:pages"))
    (mine,) = (group for group in world.job(id).result.groups if group.name == "Mine")
    assert [item.id for item in mine.items] == ["0", "11"]


def test_deleting_and_expiring_leave_nothing_of_a_job(world):
    deleted, _expired = world.finished(with_ids(ANSWERS)), world.finished(ANSWERS)
    world.add(deleted, with_ids(["late"], 99))
    lease = world.claim()
    world.store.delete(deleted)
    world.run(lease)
    world.wait(RETENTION)
    assert {key.split(b":")[1] for key in world.redis.scan_iter()} <= {
        b"metrics",
        b"served",
        b"sent",
        b"rewrite",
        b"queue",
        b"upgraded",
    }


def test_wanted_workers_count_coming_deadlines(world):
    assert read_load(world.scripts).live.wanted == 1
    for _ in range(200):
        world.create(closes_in=3000)
    assert read_load(world.scripts).live.wanted == 1
    for _ in range(200):
        world.create(closes_in=60)
    assert read_load(world.scripts).live.wanted >= 4


def test_a_backlog_refuses_its_owners_new_jobs_and_not_anothers_or_an_open_jobs_answers(world):
    world.settings.max_backlog = 1
    open_job = world.create(closes_in=60)
    world.create(["one"])
    with pytest.raises(IdeastackError) as refusal:
        world.create(["two"])
    assert refusal.value.status == 429
    assert world.add(open_job, ["three"]) > 1
    assert world.create(["four"], owner="another")


def test_while_workers_are_busy_a_batch_grows_and_the_final_takes_over_the_last(world):
    def send_batches(start):
        for batch in range(start, start + 3):
            world.add(id, [f"answer {batch} {number}" for number in range(60)])

    id = world.create(closes_in=600)
    send_batches(0)
    world.run(world.claim())
    assert world.redis.hlen(f"ideastack:job:{id}:vectors") == 180
    send_batches(3)
    world.change(id, closes_in=0)
    assert not [step for step in world.redis.hkeys(f"ideastack:job:{id}:steps") if step.startswith(b"encode")]
    world.work()
    assert len(places(world.job(id).result)) == world.redis.hlen(f"ideastack:job:{id}:vectors") == 360


def test_a_code_expires_and_a_round_leaves_nothing_behind(world):
    rounds, id = Rounds(world.store), world.create(join={}, closes_in=600)
    code = world.job(id).join.code
    player = Guest(rounds.join(code, Entry(nickname="Ana"), "an address").token)
    rounds.add(id, ["hike"], player, None)
    world.wait(600 + 12 * 3600 - 1)
    rounds.join(code, Entry(), "an address")
    world.wait(1)
    with pytest.raises(IdeastackError, match="expired"):
        rounds.join(code, Entry(), "an address")
    world.work()
    world.change(id, voting="open")
    rounds.vote(id, Ballot(items=[rounds.own_view(id, player).ideas[0].id]), player)
    check_fields(world, id)
    world.store.delete(id)
    assert not [key for key in world.redis.scan_iter() if key.split(b":")[1] in (b"job", b"jobs", b"code")]


def test_an_item_that_is_replaced_after_the_claim_is_in_the_result(world):
    id = world.create(with_ids(ANSWERS))
    lease = world.claim()
    world.add(id, with_ids(["pizza!"]))
    world.run(lease)
    assert len(places(world.job(id).result)) == len(ANSWERS)
