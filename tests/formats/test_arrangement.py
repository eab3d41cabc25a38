import pytest
from hypothesis import given
from hypothesis import strategies as st

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result


def result(*groups, ungrouped="", name=None):
    """Each letter is an item, whose text is the letter three times."""

    def items(letters):
        return [Item(id=letter, text=letter * 3) for letter in letters]

    made = [Group(id="new", name=name or letters[0] * 3, cohesion=0.8, items=items(letters)) for letters in groups]
    return Result(groups=made, ungrouped=items(ungrouped), details={"picture": "aaa", "spent": 3})


def arranged(*groups, **rest):
    arrangement = Arrangement()
    arrangement.regroup(result(*groups, **rest), Options())
    return arrangement


def shape(arrangement):
    return {g.id: (g.name, "".join(item.id for item in g.items)) for g in arrangement.result.groups}


def test_an_edit_moves_makes_names_and_drops_emptied_groups():
    arrangement = arranged("abc", "de", ungrouped="f")
    arrangement.edit(Edit(groups=[{"id": "g1", "name": "Mine", "items": ["d"]}, {"items": ["e"]}], ungrouped=["c"]))
    assert shape(arrangement) == {"g1": ("Mine", "abd"), "g3": ("eee", "e")}
    assert arrangement.result.groups[1].cohesion is None


@given(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(["g1", "g2", None, "out"])))
def test_resending_the_earlier_groups_undoes_any_edit(moves):
    arrangement = arranged("abc", "de", ungrouped="f")
    before = arrangement.result.model_dump()
    to = {id: [item for item, target in moves.items() if target == id] for id in moves.values()}
    groups = [{"id": id, "items": items, "name": "Other", "selected": True} for id, items in to.items() if id != "out"]
    arrangement.edit(Edit(groups=groups, ungrouped=to.get("out", [])))
    arrangement.edit(Edit(groups=before["groups"], ungrouped=before["ungrouped"]))
    assert arrangement.result.model_dump() == before


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ({"ungrouped": ["z"]}, "ungrouped.0"),
        ({"groups": [{"id": "g1", "items": ["a"]}], "ungrouped": ["a"]}, "ungrouped.0"),
        ({"groups": [{"id": "g9", "items": ["a"]}]}, "groups.0.id"),
        ({"groups": [{"name": "Empty"}]}, "groups.0.items"),
    ],
)
def test_a_bad_edit_names_its_field(edit, field):
    with pytest.raises(IdeastackError) as refusal:
        arranged("abc").edit(Edit(**edit))
    assert refusal.value.field == field


def test_a_regroup_leaves_what_the_host_did_and_reuses_no_id():
    arrangement = arranged("abc", "de", "fg", ungrouped="h")
    arrangement.edit(Edit(groups=[{"id": "g2", "name": "Mine"}], ungrouped=["c"]))
    arrangement.regroup(result("abcd", "fg", "eh"), Options())
    assert shape(arrangement) == {"g2": ("Mine", "deh"), "g3": ("fff", "fg"), "g4": ("aaa", "ab")}
    assert [item.id for item in arrangement.result.ungrouped] == ["c"]


def test_kept_groups_count_towards_max_groups():
    arrangement = arranged("ab", "cd", "ef")
    arrangement.edit(Edit(groups=[{"id": "g1", "name": "Mine"}]))
    arrangement.regroup(result("acd", "bef"), Options(max_groups=2))
    assert len(arrangement.result.groups) == 2
    assert len(arrangement.items()) == 6


@pytest.mark.parametrize(("name", "after"), [("aaa", "bbb"), ("ccc | AAA | bbb", "ccc | bbb"), ("aa…", "bbb")])
def test_a_withdrawn_text_leaves_generated_names_and_details(name, after):
    arrangement = arranged("abc", name=name)
    arrangement.withdraw({"a"})
    assert shape(arrangement) == {"g1": (after, "bc")}
    assert arrangement.result.details == {"spent": 3}


def test_a_withdrawn_text_leaves_the_name_of_a_group_that_it_was_moved_from_and_not_a_hosts_name():
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(groups=[{"id": "g2", "name": "aaa!", "items": ["a"]}]))
    arrangement.withdraw({"a"})
    assert shape(arrangement) == {"g1": ("bbb", "bc"), "g2": ("aaa!", "de")}


@pytest.mark.parametrize(("text", "name"), [("I lost my keys again", "lost my keys"), ("caf&eacute; noir", "café")])
def test_a_withdrawn_text_takes_along_a_name_that_is_a_span_of_it(text, name):
    arrangement = arranged("abc", name=name)
    arrangement.items()["a"].text = text
    arrangement.withdraw({"a"})
    assert shape(arrangement) == {"g1": ("bbb", "bc")}


def test_a_hosts_group_of_long_answers_is_named_by_a_whole_clause():
    arrangement = arranged("ab", ungrouped="c")
    arrangement.items()["c"].text = "Honestly, the car park is far too small, and nobody has ever done a thing on it"
    arrangement.edit(Edit(groups=[{"items": ["c"]}]))
    assert arrangement.result.groups[1].name == "and nobody has ever done a thing on it"


def test_a_late_answer_opens_the_seeded_group_that_it_is_the_first_of():
    arrangement, fresh = arranged("ab"), result("ab", "x")
    fresh.groups[1].name = "Layoffs"
    arrangement.add_late({"x": "xxx"}, fresh, Options(seed_groups=["Layoffs"]))
    assert shape(arrangement)["g2"] == ("Layoffs", "x")


def test_a_late_answer_takes_along_no_item_that_the_host_left_out():
    arrangement = arranged("ab", ungrouped="cd")
    arrangement.edit(Edit(ungrouped=["c"]))
    arrangement.add_late({"x": "xxx", "y": "yyy"}, result("ab", "cx", "dy"), Options())
    assert shape(arrangement) == {"g1": ("aaa", "ab"), "g2": ("ddd", "dy")}
