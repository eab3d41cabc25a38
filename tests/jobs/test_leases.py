import pytest
from redis import OutOfMemoryError

from ideastack_jobs.leases import Lease
from tests.world import ANSWERS


def test_a_duplicate_message_finds_the_step_held(world):
    world.create(ANSWERS)
    assert world.claim()
    assert Lease.claim(world.scripts, "live") is None


def test_a_lost_message_is_sent_again_and_a_waiting_one_is_not(world):
    id = world.create(ANSWERS)
    world.lapse()
    assert world.redis.lpop("ideastack:queue:live")
    assert world.claim() is None
    world.wait(0)
    assert world.work() == ["group"]
    assert world.job(id).status == "done"


def test_a_worker_that_outlives_its_lease_changes_nothing(world):
    id = world.create(ANSWERS)
    frozen = world.claim()
    world.lapse()
    world.work()
    edited = world.edit(id, groups=[{"id": "g1", "name": "Mine"}])
    assert not frozen.renew()
    world.run(frozen)
    assert world.job(id) == edited


def test_after_an_outage_a_worker_may_renew_before_it_counts_as_dead(world):
    world.create(ANSWERS)
    lease = world.claim()
    world.lapse(patient=2500)
    assert lease.renew()


def test_a_job_that_kills_three_workers_fails_alone_and_can_be_retried(world):
    killer = world.create(ANSWERS)
    for _ in range(3):
        assert world.claim().job == killer
        world.lapse()
    other = world.finished(ANSWERS)
    failed = world.job(killer)
    assert (failed.status, world.job(other).status) == ("failed", "done")
    assert "three times" in failed.error.detail
    assert world.change(killer).error is None
    world.work()
    assert world.job(killer).result == world.job(other).result


def test_a_full_redis_refuses_new_work_and_finishes_what_it_accepted(world):
    id = world.create(ANSWERS)
    world.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(OutOfMemoryError):
            world.create(ANSWERS)
        world.work()
        assert world.job(id).status == "done"
        world.store.delete(id)
    finally:
        world.redis.config_set("maxmemory", 0)
