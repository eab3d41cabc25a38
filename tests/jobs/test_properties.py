from hypothesis import given, settings
from hypothesis import strategies as st

from ideastack_jobs.input_log import Entry, replay
from tests.world import ANSWERS, check_fields, places, with_ids

TEXTS = [*ANSWERS, "", "hike", "PIZZA", "nager", "🍕"]
LABELS = [{"name": "Mine"}, {"selected": True}]


@settings(max_examples=40)
@given(data=st.data())
def test_any_order_and_batching_gives_the_result_of_one_post(world, data):
    items = with_ids(data.draw(st.lists(st.sampled_from(TEXTS), max_size=25)))
    expected = world.job(world.reset().finished(items, prompt="Plans?")).result
    id = world.create(prompt="Plans?", closes_in=600)
    waiting = data.draw(st.permutations(items))
    while waiting:
        size = data.draw(st.integers(1, 8))
        world.add(id, waiting[:size])
        waiting = waiting[size:]
        if data.draw(st.booleans()):
            world.draft()
    world.change(id, closes_in=0)
    world.work()
    assert world.job(id).result == expected


ACTIONS = [
    "add",
    "replace",
    "withdraw",
    "move",
    "ungroup",
    "regroup",
    "close",
    "draft",
    "claim",
    "run",
    "work",
    "lapse",
]


@settings(max_examples=120)
@given(data=st.data())
def test_no_interleaving_loses_an_item_or_an_edit(world, data):
    texts = {item.id: item.text for item in with_ids(ANSWERS)}
    id = world.reset().create(with_ids(ANSWERS), closes_in=data.draw(st.sampled_from([0, 0, 600])))
    if data.draw(st.booleans()):
        world.work()
    wishes, leases, version, lapses = {}, [], 0, 0

    def check():
        nonlocal version
        job = world.job(id)
        assert job.version >= version
        version = job.version
        check_fields(world, id)
        if not job.result:
            return {}
        found, names = places(job.result), {group.id: group.name for group in job.result.groups}
        assert found.keys() <= texts.keys()
        assert {item: names.get(found[item]) for item in wishes} == wishes
        if job.status == "done":
            items = job.result.ungrouped + [item for group in job.result.groups for item in group.items]
            assert {item.id: item.text for item in items} == texts
        return found if job.result.final else {}

    for turn, action in enumerate(data.draw(st.lists(st.sampled_from(ACTIONS), min_size=5, max_size=25))):
        placed = check()
        item = data.draw(st.sampled_from(sorted(texts))) if texts else None
        if action == "add" or (action == "replace" and item):
            item = item if action == "replace" else f"new{turn}"
            texts[item] = data.draw(st.sampled_from(TEXTS))
            world.add(id, [with_ids([texts[item]])[0].model_copy(update={"id": item})])
        elif action == "withdraw" and item:
            world.store.withdraw(id, item)
            del texts[item]
            wishes.pop(item, None)
        elif action == "move" and item in placed:
            wishes[item] = f"Host's {turn}"
            world.edit(id, groups=[{"name": wishes[item], "items": [item]}])
        elif action == "ungroup" and item in placed:
            wishes[item] = None
            world.edit(id, ungrouped=[item])
        elif action == "regroup":
            world.change(id, options={"detail": data.draw(st.integers(-2, 2))})
        elif action == "close":
            world.change(id, closes_in=0)
        elif action == "draft" and not leases:
            world.wait(2)
        elif action == "claim":
            leases += filter(None, [world.claim()])
        elif action == "run" and leases:
            world.run(leases.pop(0))
        elif action == "work":
            world.work()
        elif action == "lapse" and (lapses := lapses + 1) < 3:
            world.lapse()
    world.change(id, closes_in=0)
    for lease in leases:
        world.run(lease)
        check()
    world.work()
    assert check().keys() == texts.keys()
    assert world.job(id).status == "done"
    assert (world.state(id).encoding, world.state(id).bytes) == (0, len("".join(texts.values()).encode()))
    log = world.redis.lrange(f"ideastack:job:{id}:log", 0, -1)
    assert replay(Entry(place, 0, json) for place, json in enumerate(log))[0] == texts


@settings(max_examples=60)
@given(data=st.data())
def test_a_regroup_leaves_the_hosts_groups_as_they_are_and_duplicates_stay_together(world, data):
    id, hosts = world.reset().finished(with_ids(ANSWERS)), set()
    for turn in range(data.draw(st.integers(3, 12))):
        before = world.job(id).result
        item = data.draw(st.sampled_from(sorted(places(before))))
        group = data.draw(st.sampled_from([None, *(group.id for group in before.groups)]))
        action = data.draw(st.sampled_from(["move", "label", "ungroup", "release", "add", "withdraw", "regroup"]))
        if action == "move" or (action == "label" and group):
            fields = {"items": [item]} if action == "move" else data.draw(st.sampled_from(LABELS))
            after = world.edit(id, groups=[{"id": group, **fields}], duplicates=True).result
            hosts.add(group or places(after)[item])
        elif action == "ungroup":
            world.edit(id, ungrouped=[item], duplicates=True)
        elif action == "release" and group:
            world.edit(id, release=[group])
            hosts.discard(group)
        elif action == "add":
            world.add(id, with_ids([data.draw(st.sampled_from(TEXTS))], 100 + turn))
        elif action == "withdraw":
            world.store.withdraw(id, item)
        elif action == "regroup":
            if data.draw(st.booleans()):
                world.change(id, options={"method": "topics", "detail": None})
                world.work()
            world.change(id, options={"method": "elbow", "detail": data.draw(st.integers(-2, 2))})
            world.work()
            assert shown(world.job(id).result, hosts) == shown(before, hosts)
        world.work()
        after = world.job(id).result
        homes = {(item.text.lower(), group.id) for group in after.groups for item in group.items}
        homes |= {(item.text.lower(), None) for item in after.ungrouped}
        assert len(homes) == len(dict(homes))


def shown(result, ids):
    return {group.id: (group.name, group.selected, group.items) for group in result.groups if group.id in ids}
