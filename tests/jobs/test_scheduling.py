"""When each step becomes ready, and which one a worker is given."""

import pytest

from ideastack_models.encoders import load_encoder
from ideastack_models.late_answers import MEASURED_MEMBERS, NEIGHBOURS
from ideastack_worker.steps import run_batch
from tests.world import ANSWERS, LEASE, check_fields

LONG = "a long answer, " * 660
IMPORT = [f"answer number {number}" for number in range(20_000)]
HOOK = "http://127.0.0.1:1/"


def skip(world, lease):
    """Finish a chunk without its work, for a test of order alone."""
    lease.finish({})
    return lease.job


def test_the_batch_window_shrinks_as_the_deadline_nears(world):
    id, windows = world.create(closes_in=10), []
    world.add(id, ["first"])
    while len(windows) < 5:
        start = world.scripts.now
        while not (lease := world.claim()):
            world.wait(world.wait(0))
        if lease.name == "draft":
            lease.finish({})
        else:
            windows.append(world.scripts.now - start)
            skip(world, lease)
        world.add(id, ["next"])
    assert windows[-1] < windows[-2] <= 2500
    assert not world.state(id).closed


def test_a_large_batch_waits_for_no_window(world):
    world.create(IMPORT[:50], closes_in=600)
    assert world.claim().name.startswith("encode")


def test_drafts_come_soon_and_then_at_most_every_two_seconds(world):
    id = world.create(ANSWERS, closes_in=600)
    assert world.wait(0.299) == pytest.approx(0.001)
    assert world.work() == []
    world.wait(0.001)
    assert world.work() == ["draft"]
    world.add(id, ["more"])
    world.wait(1.999)
    assert world.work() == []
    world.wait(0.001)
    assert world.work() == ["draft"]


def test_a_lease_that_is_renewed_lasts_and_one_that_is_not_lapses(world):
    world.create(ANSWERS)
    lease = world.claim()
    for _ in range(5):
        world.wait(LEASE / 2)
        assert lease.renew()
    world.wait(LEASE)
    assert not lease.renew()


def test_a_deadline_goes_before_a_change_before_a_new_job_before_a_draft(world):
    changed = world.finished(ANSWERS)
    drafted = world.create(ANSWERS, closes_in=600)
    world.wait(0.3)
    new = world.create(ANSWERS)
    world.change(changed, options={})
    room = world.create(ANSWERS, closes_in=600)
    world.change(room, closes_in=0)
    order = []
    for _ in range(3):
        order.append((lease := world.claim()).job)
        world.run(lease)
    assert [*order, world.claim().job] == [room, changed, new, drafted]


def test_owners_take_turns(world):
    for owner in "aaaabb":
        world.create(ANSWERS, owner=owner)
    order = []
    while lease := world.claim():
        order.append(lease.record.state.owner)
        world.wait(0.001)
    assert "".join(order) in ("ababaa", "babaaa")


def test_one_owners_deadlines_do_not_starve_anothers_plain_job(world):
    world.create(IMPORT, owner="a", closes_in=0.001)
    plain = world.create(IMPORT, owner="b")
    served = []
    for _ in range(5):
        served.append(skip(world, world.claim("bulk")))
        world.wait(1)
    assert served.index(plain) == 3


def test_a_room_with_a_long_answer_needs_no_bulk_worker(world):
    room = world.create([*ANSWERS, LONG], closes_in=1)
    world.wait(1)
    world.work("live")
    assert world.job(room).status == "done"


def test_a_long_answer_leaves_the_live_queue_to_another_owners_deadline_and_goes_first_in_bulk(world):
    world.create(IMPORT, owner="b")
    long = world.create([LONG], owner="a", closes_in=600)
    world.create(owner="b", closes_in=0.5)
    assert world.claim("live") is None
    assert world.claim("bulk").job == long


def test_no_live_step_is_long(world):
    world.create(IMPORT[:1500])
    works = []
    while lease := world.claim("live"):
        works.append(lease.step.work)
        world.run(lease)
    assert len(works) > 4 and max(works) <= 500


@pytest.mark.parametrize(
    "job",
    [
        {"options": {"method": "ward", "candidates": IMPORT[:10_000]}},
        {"options": {"seed_groups": [f"{number} {LONG[:190]}" for number in range(100)]}},
        {"prompt": LONG},
    ],
    ids=["candidates", "seeds", "prompt"],
)
def test_an_estimate_counts_the_options_texts(world, job):
    world.create(ANSWERS[:4], **job)
    assert world.claim("live") is None
    assert world.claim("bulk")


def test_once_vectors_have_expired_a_late_answer_encodes_a_few_and_a_regroup_counts_them_all(world):
    id = world.finished(IMPORT[:2500])
    world.redis.delete(f"ideastack:job:{id}:vectors")
    encoder = load_encoder("fast")
    encoder.forget()
    world.add(id, ["late"])
    assert world.work("live") == ["group"]
    assert world.job(id).status == "done"
    assert len(encoder._cache) <= NEIGHBOURS + MEASURED_MEMBERS + 2
    world.change(id, options={"detail": 1})
    assert world.claim("live") is None
    assert world.claim("bulk").name.startswith("encode:0:")


def test_a_worker_takes_the_small_chunks_of_waiting_rooms_as_one_batch(world):
    rooms = [world.create([f"answer {number}"], closes_in=20) for number in range(5)]
    world.wait(3)
    leases = world.claim("live").batch()
    assert sorted(lease.job for lease in leases) == sorted(rooms)
    assert world.redis.llen("ideastack:queue:live") == len(rooms)  # Those of their drafts.
    run_batch(leases, world.settings)
    assert all(world.redis.hlen(f"ideastack:job:{id}:vectors") == 1 for id in rooms)
    assert all(world.state(id).encoding == 0 for id in rooms)


@pytest.mark.parametrize(("owner", "encoded"), [("a", False), ("b", True)])
def test_a_text_is_encoded_once_for_all_of_one_owners_rooms(world, monkeypatch, owner, encoded):
    world.create(["a rainy day"], "a", closes_in=20)
    world.draft()
    encoder, computed = load_encoder("fast"), []
    encoder.forget()  # As in another worker.
    compute = encoder.backend.compute
    monkeypatch.setattr(encoder.backend, "compute", lambda texts: computed.extend(texts) or compute(texts))
    id = world.create(["a rainy day"], owner, closes_in=20)
    world.draft()
    assert ("a rainy day" in computed) == encoded
    assert world.redis.hlen(f"ideastack:job:{id}:vectors") == 1


@pytest.mark.parametrize(("rooms", "on_time"), [(1, False), (50, True)])
def test_rooms_that_end_together_wait_a_moment_for_answers_that_are_on_their_way(world, rooms, on_time):
    id, *_ = [world.create(["hiking"], closes_in=10) for _ in range(rooms)]
    world.wait(10.1)
    world.add(id, ["a long hike"])
    world.wait(0.2)
    assert world.state(id).closed
    assert world.state(id).basis == 1 + on_time


@pytest.mark.parametrize(("rooms", "drafts"), [(1, 1), (50, 0)])
def test_drafts_come_more_seldom_while_many_rooms_are_open(world, rooms, drafts):
    id, *_ = [world.create(ANSWERS[:2], closes_in=600) for _ in range(rooms)]
    world.wait(3, node="worker", queue="live", processes=2)
    world.work()
    world.add(id, ["pizza"])
    assert world.draft().count("draft") == drafts
    check_fields(world, id)


def test_a_room_with_time_to_spare_leaves_the_cores_to_one_that_is_closing(world):
    world.create(closes_in=3.1)
    id = world.create(["hiking"], closes_in=600)
    assert world.draft() == []
    world.wait(1)
    world.work()
    assert world.state(id).handed == 1


def test_a_room_that_the_host_closes_does_not_wait_for_the_others(world):
    id, *_ = [world.create(["hiking"], closes_in=0.01) for _ in range(50)]
    assert world.change(id, closes_in=0).status == "queued"


@pytest.mark.parametrize("change", ["regroup", "delete"])
def test_a_regroup_or_a_deletion_cancels_the_step_in_hand(world, change):
    id = world.create(ANSWERS)
    lease = world.claim()
    world.change(id, options={"detail": 1}) if change == "regroup" else world.store.delete(id)
    assert not lease.renew()
    assert world.work() == ["group"] * (change == "regroup")


def test_a_webhook_is_tried_ever_more_rarely_and_given_up_after_an_hour(world):
    id, pauses = world.create(ANSWERS, callback_url=HOOK), []
    world.work("live")
    while world.job(id).webhook == "pending":
        world.claim().finish({}, "refused")
        assert world.claim() is None
        if hook := world.state(id).hook:
            pauses.append((hook.at - world.scripts.now) / 1000)
            world.wait(pauses[-1])
    assert (pauses[:3], max(pauses), world.job(id).webhook) == ([1, 2, 4], 300, "failed")
    assert 3600 <= sum(pauses) < 3900


def test_retry_after_holds_back_newer_news_too(world):
    id = world.create(ANSWERS, callback_url=HOOK)
    world.work("live")
    world.claim().finish({}, "refused", retry_after=30)
    world.add(id, ["late"])
    world.work("live")
    world.wait(29.9)
    assert world.claim() is None
    world.wait(0.1)
    assert world.claim().name == "deliver"


def test_after_410_nothing_more_is_sent(world):
    id = world.create(ANSWERS, callback_url=HOOK)
    world.work("live")
    world.claim().finish({}, "gone")
    world.add(id, ["late"])
    world.wait(600)
    assert (world.work(), world.job(id).webhook) == (["group"], "failed")


def test_a_regroup_during_a_draft_and_a_chunk_does_not_start_that_chunk_twice(world):
    id = world.create(IMPORT[:2], closes_in=600)
    world.wait(0.3)
    draft = world.claim()
    for start in 100, 200:
        world.add(id, [f"{'long ' * 250}{start + number}" for number in range(4)])
        chunk = world.claim()
    world.change(id, options={"detail": 1}, closes_in=0)
    world.work()
    check_fields(world, id)
    for lease in draft, chunk:
        world.run(lease)
    world.lapse()
    world.work()
    assert world.job(id).status == "done"
