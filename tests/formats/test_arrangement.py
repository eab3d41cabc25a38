import pytest
from hypothesis import given
from hypothesis import strategies as st

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.arrangement.editing import MAX_TRACES
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result, Theme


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


def loose(arrangement):
    return "".join(item.id for item in arrangement.result.ungrouped)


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
        ({"release": ["g01"]}, "release.0"),
        ({"undo": "never"}, "undo"),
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
    assert shape(arrangement) == {"g2": ("Mine", "de"), "g3": ("fff", "fg"), "g1": ("aaa", "ab")}
    assert loose(arrangement) == "ch"
    arrangement.regroup(result("abcdfgeh"), Options())
    assert shape(arrangement) == {"g2": ("Mine", "de"), "g4": ("aaa", "abfgh")}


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


def test_a_released_group_is_regrouped_again():
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(groups=[{"id": "g2", "items": ["c"]}]))
    arrangement.edit(Edit(release=["g2"]))
    arrangement.regroup(result("abc", "de"), Options())
    assert sorted(shape(arrangement).values()) == [("aaa", "abc"), ("ddd", "de")]


def test_a_late_duplicate_goes_where_its_twin_is():
    arrangement = arranged("abc", "de", ungrouped="f")
    arrangement.edit(Edit(groups=[{"id": "g2", "items": ["a"]}], ungrouped=["b"]))
    late = {"x": "AAA", "y": " bbb", "z": "fff"}
    arrangement.add_late(late, result("abcxy", "defz"), Options())
    assert (shape(arrangement)["g2"], loose(arrangement)) == (("ddd", "deax"), "bfyz")
    arrangement.regroup(result("abcxy", "defz"), Options())
    assert (shape(arrangement)["g2"], loose(arrangement)) == (("ddd", "deax"), "bcy")


def test_a_duplicate_that_comes_with_a_regroup_goes_where_its_twin_is():
    arrangement, fresh = arranged("abc"), result("abcxy")
    arrangement.edit(Edit(groups=[{"name": "Mine", "items": ["a"]}], ungrouped=["b"]))
    fresh.groups[0].items[3].text, fresh.groups[0].items[4].text = "aaa", "bbb"
    arrangement.regroup(fresh, Options())
    assert (shape(arrangement), loose(arrangement)) == ({"g2": ("Mine", "ax")}, "bcy")


def test_a_new_text_moves_a_late_member_of_the_hosts_group_but_not_one_that_the_host_had_there():
    arrangement = arranged("ab", "de")
    arrangement.edit(Edit(groups=[{"id": "g1", "name": "Mine"}]))
    arrangement.add_late({"x": "xxx"}, result("abx", "de"), Options())
    arrangement.add_late({"a": "new", "x": "newer"}, result("adex"), Options())
    assert shape(arrangement) == {"g1": ("Mine", "ab"), "g2": ("ddd", "dex")}


def test_duplicates_move_together_and_come_back_together():
    arrangement = arranged("abc", "de")
    arrangement.add_late({"x": "aaa"}, result(), Options())
    arrangement.edit(Edit(id="1", groups=[{"id": "g2", "items": ["a"]}], duplicates=True))
    arrangement.add_late({"y": "aaa"}, result(), Options())
    assert shape(arrangement)["g2"] == ("ddd", "deaxy")
    arrangement.edit(Edit(undo="1"))
    assert shape(arrangement) == {"g1": ("aaa", "abcxy"), "g2": ("ddd", "de")}


def test_a_vanished_group_is_refused_if_it_is_not_to_be_revived():
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(ungrouped=["d", "e"]))
    with pytest.raises(IdeastackError, match="no longer there"):
        arrangement.edit(Edit(groups=[{"id": "g2", "items": ["a"]}], revive=False))


CHANGES = st.tuples(
    st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(["g1", "g2", None, "out"])),
    st.sampled_from([{}, {"name": "Other"}, {"selected": True}, {"name": "aaa", "selected": False}]),
    st.lists(st.sampled_from(["g1", "g2"])),
)


@given(st.lists(CHANGES, max_size=4))
def test_undoing_edits_in_turn_restores_each_earlier_result_and_what_was_the_hosts(changes):
    def state():
        return arrangement.result.model_dump(), arrangement.notes.model_dump(include={"kept", "placed"})

    arrangement, states = arranged("abc", "de", ungrouped="f"), []
    for moves, fields, release in changes:
        to = {id: [item for item, target in moves.items() if target == id] for id in moves.values()}
        groups = [{"id": id, "items": items, **fields} for id, items in to.items() if id != "out"]
        states.append(state())
        arrangement.edit(Edit(id=str(len(states)), groups=groups, ungrouped=to.get("out", []), release=release))
    while states:
        arrangement.edit(Edit(undo=str(len(states))))
        assert state() == states.pop()


def test_an_undo_skips_what_another_has_changed_and_leaves_their_group_theirs():
    arrangement = arranged("abc", "de", "fg")
    arrangement.edit(Edit(id="A", groups=[{"id": "g2", "name": "A's", "selected": True, "items": ["a", "b"]}]))
    arrangement.edit(Edit(groups=[{"id": "g2", "name": "B's"}, {"id": "g3", "items": ["b"]}]))
    arrangement.edit(Edit(undo="A"))
    arrangement.regroup(result("abcdefg"), Options())
    assert shape(arrangement) == {"g3": ("fff", "fgb"), "g1": ("aaa", "ac"), "g2": ("B's", "de")}
    assert not any(group.selected for group in arrangement.result.groups)


def test_an_undo_finds_a_group_that_a_regroup_has_renumbered():
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(id="1", ungrouped=["a"]))
    arrangement.regroup(result("abcde"), Options())
    arrangement.edit(Edit(undo="1"))
    assert [members for _, members in shape(arrangement).values()] == ["abcde"]


@pytest.mark.parametrize("change", [{"id": "g1", "name": "Food"}, {"id": "g2", "items": ["a", "b", "c"]}])
def test_an_undo_never_brings_back_a_withdrawn_text_as_a_name(change):
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(id="1", groups=[change]))
    arrangement.withdraw({"a"})
    assert "aaa" not in arrangement.notes.model_dump_json()
    arrangement.edit(Edit(undo="1"))
    assert shape(arrangement) == {"g1": ("bbb", "bc"), "g2": ("ddd", "de")}


def test_an_edit_too_old_to_undo_still_keeps_its_group():
    arrangement = arranged("abc", "de")
    for number in range(MAX_TRACES + 1):
        arrangement.edit(Edit(id=str(number), groups=[{"id": "g2" if number else "g1", "name": f"No. {number}"}]))
    with pytest.raises(IdeastackError, match="too old"):
        arrangement.edit(Edit(undo="0"))
    arrangement.regroup(result("abcde"), Options())
    assert shape(arrangement)["g1"] == ("No. 0", "abc")


def test_an_undo_leaves_an_item_that_has_been_replaced_or_that_another_has_hidden_too():
    arrangement = arranged("abc", "de")
    arrangement.edit(Edit(id="A", hidden=["a", "b", "c"]))
    arrangement.edit(Edit(id="B", hidden=["b"]))
    arrangement.add_late({"a": "rude"}, result(), Options())
    arrangement.edit(Edit(undo="A"))
    assert [item.id for item in arrangement.result.hidden] == ["a", "b"]


def test_a_group_is_free_once_its_edit_and_its_release_are_undone_in_any_order():
    arrangement = arranged("abc")
    for edit in {"id": "1", "groups": [{"id": "g1"}]}, {"id": "2", "release": ["g1"]}, {"undo": "1"}, {"undo": "2"}:
        arrangement.edit(Edit(**edit))
    assert arrangement.notes.kept == {}


def themed(*themes, also=None):
    """Each theme is a list of groups' letters; a single letter is a loose answer."""
    fresh = result(
        *(each for theme in themes for each in theme if len(each) > 1),
        ungrouped="".join(each for theme in themes for each in theme if len(each) == 1),
    )
    for group in fresh.groups:
        group.id = f"new {group.items[0].id}"
    fresh.themes = [
        Theme(
            name=theme[0][0] * 3,
            groups=[f"new {e[0]}" for e in theme if len(e) > 1],
            items=[e for e in theme if len(e) == 1],
        )
        for theme in themes
    ]
    for id, item in Arrangement(fresh).items().items() if also else ():
        item.also = [f"new {head}" for head in also.get(id, "")]
    return fresh


@given(st.lists(CHANGES, max_size=4), st.sets(st.sampled_from("abcdef")))
def test_themes_and_mentions_stay_whole_through_edits_and_withdrawals(changes, withdrawn):
    arrangement = Arrangement()
    arrangement.regroup(themed(["abc"], ["de", "f"], also={"a": "d", "f": "ad"}), Options(mentions=True))
    for moves, _, _ in changes:
        to = {id: [item for item, target in moves.items() if target == id] for id in moves.values()}
        groups = [{"id": id, "items": items} for id, items in to.items() if id != "out"]
        arrangement.edit(Edit(groups=groups, ungrouped=to.get("out", [])))
    arrangement.withdraw(withdrawn)
    themes, homes = arrangement.result.themes, arrangement.homes()
    assert sorted(id for theme in themes for id in theme.groups) == sorted(arrangement.groups())
    assert sorted(id for theme in themes for id in theme.items) == sorted(loose(arrangement))
    assert all(theme.name and theme.name[0] not in withdrawn for theme in themes)
    for id, item in arrangement.items().items():
        assert set(item.also) <= arrangement.groups().keys() - {id in homes and homes[id].id}


def test_a_mention_follows_a_merge_and_a_late_answer_gets_a_theme_and_mentions():
    arrangement, options = Arrangement(), Options(mentions=True)
    arrangement.regroup(themed(["abc"], ["de", "fg"], also={"a": "d"}), options)
    arrangement.edit(Edit(groups=[{"id": "g3", "items": ["d", "e"]}]))
    arrangement.add_late({"x": "xxx"}, themed(["abc"], ["de", "fg", "x"], also={"x": "a"}), options)
    assert (arrangement.items()["a"].also, arrangement.items()["x"].also) == (["g3"], ["g1"])
    assert [(theme.groups, theme.items) for theme in arrangement.result.themes] == [(["g1"], []), (["g3"], ["x"])]
