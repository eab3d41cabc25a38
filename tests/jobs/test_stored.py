"""Jobs as each stored format wrote them. A file in stored/ is never changed: a new format adds one."""

import json
from pathlib import Path

import pytest

from tests.world import ANSWERS, places, with_ids


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("stored").glob("*.json")), ids=lambda path: path.stem)
def test_stored_jobs_open_whole_and_go_on(world, path):
    stored = json.loads(path.read_bytes())
    for command in stored["commands"]:
        world.redis.execute_command(*command)
    edited, was_open, queued = (stored["jobs"][name] for name in ("edited", "open", "queued"))
    for job in edited, queued:
        assert json.loads(world.store.read(job["id"]).json()) == job
    world.store.add(edited["id"], with_ids(["hike"], 99))
    world.change(edited["id"], options={})
    world.change(was_open["id"], closes_in=0)
    world.work("live*")
    result = world.job(edited["id"]).result
    assert places(result).keys() == {item.id for item in with_ids(ANSWERS)} - {"p11"} | {"p99"}
    (mine,) = (group for group in result.groups if group.name == "Mine" and group.selected)
    assert places(result)["p0"] == places(result)["p3"] == mine.id
    assert len(places(world.job(was_open["id"]).result)) == len(ANSWERS) + 1
    assert len(places(world.job(queued["id"]).result)) == 6
    assert world.take("deliver") == [queued["id"], "deliver"]
