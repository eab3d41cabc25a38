"""Withdrawn, replaced and deleted text leaves Redis's memory at once, and its disk soon."""

from contextlib import suppress

import pytest

from benchmarks.stack import until
from ideastack_formats.items import MAX_BYTES, MAX_CHARACTERS
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.disk import report_room
from ideastack_jobs.input_log import checksum
from tests.world import ANSWERS, places, with_ids

SECRET = "zebrafish\tsecret"
READERS = {b"string": "GET", b"hash": "HGETALL", b"list": "LRANGE 0 -1", b"set": "SMEMBERS", b"zset": "ZRANGE 0 -1"}


def in_memory(world):
    commands = [(READERS[world.redis.type(key)].split(), key) for key in world.redis.scan_iter()]
    return "zebrafish" in repr([world.redis.execute_command(words[0], key, *words[1:]) for words, key in commands])


def on_disk(folder):
    with suppress(FileNotFoundError):  # A rewrite is replacing the files.
        return any(b"zebrafish" in path.read_bytes() for path in (folder / "appendonlydir").iterdir())
    return True


@pytest.mark.parametrize("method", ["elbow", "ward", "topics"])
@pytest.mark.parametrize("form", [list, with_ids])
def test_a_withdrawn_text_is_nowhere_in_redis(world, form, method):
    texts = [*(f"filler {number}" for number in range(250)), SECRET, "secret", "secrets", *ANSWERS]
    id = world.finished(form(texts), options={"method": method})
    assert in_memory(world)
    world.store.withdraw(id, "250" if form is list else "p250")
    assert not in_memory(world)
    world.work()
    assert not in_memory(world)
    assert "filler" in world.job(id).model_dump_json()


def test_a_text_that_is_withdrawn_during_a_step_is_not_saved_by_it(world):
    id = world.create([SECRET, SECRET + "s"])
    lease = world.claim()
    save = lease.save

    def withdraw_first(*arguments):
        for item in "01":
            world.store.withdraw(id, item)
        return save(*arguments)

    lease.save = withdraw_first
    world.run(lease)
    assert (world.job(id).status, in_memory(world)) == ("done", False)


@pytest.mark.parametrize("during_the_step", [False, True])
def test_a_withdrawn_text_leaves_no_sketch(world, during_the_step):
    def sketches():
        return b"".join(world.redis.hvals(f"ideastack:job:{id}:sketches"))

    id = world.create([SECRET, *ANSWERS])
    lease = world.claim()
    if during_the_step:
        keep = lease.keep
        lease.keep = lambda *arguments: (world.store.withdraw(id, "0"), keep(*arguments))
    world.run(lease)
    assert (checksum(SECRET) in sketches()) != during_the_step
    world.store.withdraw(id, "0")
    world.add(id, ["hike"])
    world.work()
    assert checksum(SECRET) not in sketches()
    assert checksum("violin") in sketches()
    assert places(world.job(id).result)["14"] == places(world.job(id).result)["1"]


def test_replaced_and_withdrawn_text_gives_its_room_back(world):
    def batch(letter, start=0):
        return with_ids([letter * MAX_CHARACTERS] * (MAX_BYTES // MAX_CHARACTERS), start)

    id = world.create(batch("a"), closes_in=600)
    world.add(id, batch("b"))
    with pytest.raises(IdeastackError, match="32 MB"):
        world.add(id, batch("c", 10**6)[:1])
    world.store.withdraw(id, "p0")
    world.add(id, batch("c", 10**6)[:1])
    assert b"aaa" not in b"".join(world.redis.lrange(f"ideastack:job:{id}:log", 0, -1))


def test_erased_text_leaves_the_disk_with_at_most_one_rewrite_in_90_seconds(world, redis_only):
    def rewrites():
        return world.redis.info("persistence")["aof_rewrites"]

    def is_purged():
        erased, purged = world.redis.hmget("ideastack:rewrite", "erased", "purged")
        return erased == purged

    world.store.delete(world.create(["first"]))
    world.wait(0)
    until(is_purged)
    before = rewrites()
    world.store.delete(world.create([SECRET]))
    world.wait(89.9)
    assert on_disk(redis_only.folder) and not is_purged()
    world.wait(0.1)
    until(lambda: is_purged() and not on_disk(redis_only.folder))
    world.wait(600)
    assert rewrites() == before + 1


def test_a_nearly_full_disk_refuses_new_work_and_lets_the_rest_go_on(world):
    gigabyte = 2**30
    id, queued = world.finished(ANSWERS), world.create(ANSWERS)
    report_room(world.scripts, total=100 * gigabyte, used=0, free=gigabyte // 10)
    for refused in world.create, world.store.check_ready, lambda: world.add(id, ["more"]):
        with pytest.raises(IdeastackError, match="disk is nearly full"):
            refused()
    world.work()
    assert world.job(queued).status == "done"
    world.store.withdraw(id, "0")
    world.store.delete(id)
    report_room(world.scripts, total=100 * gigabyte, used=0, free=50 * gigabyte)
    assert world.create(ANSWERS)
