"""Names that a host would leave on the screen."""

import pytest

import ideastack
from ideastack_formats.renaming import MAX_NAME_CHARACTERS
from ideastack_formats.results import NAME_SEPARATOR

HIKES = ["hiking", "go hiking", "a long hike", "I would really love to go hiking with everybody", "hike"]


def names(texts, **options):
    return [group.name for group in ideastack.group(texts, model="fast", **options).groups]


def test_a_name_is_a_short_answer_of_its_group():
    (name,) = names(HIKES)
    assert name in ("hiking", "hike", "go hiking")


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["resturant", "restaurant", "restaraunt"], "restaurant"),
        (["PIZZA", "Pizza"], "Pizza"),
        (["pizza", "Pizza", "pizza"], "pizza"),
        (["🍕", "pizza"], "pizza"),
        (["🍕", "🍕"], "🍕"),
        (["Eichhörnchen", "Eichhörnchen"], "Eichhörnchen"),
        (["  go \n swimming ", "  go \n swimming "], "go swimming"),
    ],
)
def test_a_name_is_the_best_typed_spelling_in_the_rooms_own_words(texts, name):
    assert names(texts) == [name]


def test_long_answers_are_cut_short_and_still_differ():
    opening = "After a great deal of thought, and having asked everyone on the second floor, "
    texts = [opening + "pizza", opening + "pizza", opening + "no pizza", opening + "no pizza", "taxes", "taxes"]
    found = names(texts, detail=2)
    assert len({name.casefold() for name in found}) == len(found)
    assert all(0 < len(name) <= MAX_NAME_CHARACTERS for name in found)


@pytest.mark.parametrize("naming", ["nearest", "diverse"])
def test_a_name_can_join_several_members(naming):
    (name,) = names(HIKES, naming=naming, name_size=2)
    parts = name.split(NAME_SEPARATOR)
    assert len(set(parts)) == 2
    assert set(parts) <= set(HIKES)
