"""A change to an excerpt of a stored result gives what the same change to all of it gives."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from ideastack_formats.arrangement.excerpt import Excerpt
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result

TEXTS = [
    "tea",
    "TEA",
    "ｔｅａ",
    "steak",
    "green  tea",
    "Green\ntea",
    'say "hi"',
    'SAY "HI"',
    "Straße",
    "strasse",
    "🍕",
    "",
]
IDS = [str(number) for number in range(14)]
OPTIONS = [Options(), Options(max_groups=4), Options(seed_groups=["Food"])]


def grouping(data, texts):
    """Any grouping of these, with names that may quote other groups' items."""
    labels = {id: data.draw(st.integers(-1, 4)) for id in texts}
    members = [[Item(id=id, text=texts[id]) for id in texts if labels[id] == label] for label in range(-1, 5)]
    names = st.sampled_from(["tea", "green tea | steak", "Food", "hi", "Strasse"])
    groups = [Group(id="new", name=data.draw(names), cohesion=0.5, items=items) for items in members[1:] if items]
    return Result(groups=sorted(groups, key=lambda group: -len(group.items)), ungrouped=members[0])


def a_change(data, turn, texts, options):
    some_ids = st.lists(st.sampled_from(IDS), max_size=2, unique=True)
    kind = data.draw(st.sampled_from(["move", "ungrouped", "hidden", "undo", "withdraw", "late"]))
    if kind == "withdraw":
        ids = set(data.draw(some_ids))
        return lambda target: target.withdraw(ids)
    if kind == "late":
        late = {data.draw(st.sampled_from([*IDS, f"late{turn}"])): data.draw(st.sampled_from(TEXTS))}
        fresh = grouping(data, {id: texts[id] for id in data.draw(st.sets(st.sampled_from(IDS), max_size=5))} | late)
        return lambda target: target.add_late(late, fresh.model_copy(deep=True), options)
    if kind == "undo":
        edit = Edit(undo=f"e{data.draw(st.integers(0, turn))}")
    else:
        group = {"id": data.draw(st.sampled_from([None, "g1", "g2", "g5"])), "items": data.draw(some_ids)}
        fields = {"groups": [group]} if kind == "move" else {kind: group["items"]}
        edit = Edit(id=f"e{turn}", duplicates=data.draw(st.booleans()), **fields)
    return lambda target: target.edit(edit)


def outcome(excerpt, change, target):
    try:
        change(target)
    except IdeastackError as error:
        return error.field
    return json.loads(excerpt.dump()[0]), excerpt.arrangement.notes


@settings(max_examples=400)
@given(st.data())
def test_an_excerpt_loads_all_that_a_change_can_reach(data):
    texts, options = {id: data.draw(st.sampled_from(TEXTS)) for id in IDS}, data.draw(st.sampled_from(OPTIONS))
    first = Excerpt()
    first.arrangement.regroup(grouping(data, texts), options)
    first.arrangement.tidy()
    stored = first.dump()
    for turn in range(6):
        change, part, whole = a_change(data, turn, texts, options), Excerpt(*stored), Excerpt(*stored)
        whole.load_all()
        expected = outcome(whole, change, whole.arrangement)
        assert outcome(part, change, part) == expected
        stored = part.dump() if isinstance(expected, tuple) else stored


def test_a_change_leaves_other_groups_unparsed():
    first = Excerpt()
    pairs = [[Item(id=f"{word}{n}", text=f"{word} {n}") for n in (1, 2)] for word in ("tea", "rain", "bus", "song")]
    groups = [Group(id="new", name=items[0].text, cohesion=0.5, items=items) for items in pairs]
    first.arrangement.regroup(Result(groups=groups, ungrouped=[Item(id="x", text="violin")]), Options())
    excerpt = Excerpt(*first.dump())
    excerpt.edit(Edit(groups=[{"id": "g2", "items": ["tea1"]}], duplicates=True))
    assert excerpt.arrangement.items().keys() == {"tea1", "tea2", "rain1", "rain2"}
