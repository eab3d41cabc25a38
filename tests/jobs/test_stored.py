"""Jobs as each stored format wrote them. A file in stored/ is never changed: a new format adds one."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from tests.world import ANSWERS, check_fields, places, with_ids

STORED = sorted(Path(__file__).with_name("stored").glob("*.json"))


def load(world, path):
    """Restores the jobs, at the moment when the open one had ten minutes left."""
    stored = json.loads(path.read_bytes())
    for command in stored["commands"]:
        encoding = "latin-1" if command[1].endswith(":sketches") else "utf-8"  # Those are binary.
        world.redis.execute_command(*(word.encode(encoding) if isinstance(word, str) else word for word in command))
    world.scripts.now = round(1000 * (datetime.fromisoformat(stored["jobs"]["open"]["deadline"]).timestamp() - 599))
    return stored["jobs"]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_jobs_open_whole_and_go_on(world, path):
    jobs = load(world, path)
    edited, was_open, queued = (jobs[name] for name in ("edited", "open", "queued"))
    for job in edited, queued:
        assert world.job(job["id"]).model_dump(mode="json") == job
    world.add(edited["id"], with_ids(["hike"], 99))
    world.change(edited["id"], options={})
    world.change(was_open["id"], closes_in=0)
    world.work("live")
    result = world.job(edited["id"]).result
    assert places(result).keys() == {item.id for item in with_ids(ANSWERS)} - {"p11"} | {"p99"}
    (mine,) = (group for group in result.groups if group.name == "Mine" and group.selected)
    assert places(result)["p0"] == places(result)["p3"] == mine.id
    assert len(places(world.job(was_open["id"]).result)) == len(ANSWERS) + 1
    assert len(places(world.job(queued["id"]).result)) == 6
    assert world.claim("deliver").job == queued["id"]
    for job in edited, was_open, queued:
        check_fields(world, job["id"])
    assert b"tax return" not in b"".join(world.redis.lrange(f"ideastack:job:{edited['id']}:log", 0, -1))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_jobs_that_nobody_asks_for_are_finished_by_the_clock(world, path):
    jobs = load(world, path)
    world.wait(700)
    assert {record.state.id for record in world.store.newest(None, 10)[0]} == {job["id"] for job in jobs.values()}
    world.work("live")
    assert [world.job(job["id"]).status for job in jobs.values()] == ["done"] * 3
