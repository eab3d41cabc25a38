"""Names that a host would leave on the screen."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
        (["elephant"] * 10 + ["elefant"], "elephant"),
        (["definately", "definately", "definitely"], "definitely"),
        (["<p>caf&eacute;</p>"] * 2, "café"),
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


SENTENCES = [
    "I could never find a parking space when I arrived in the morning",
    "There is hardly ever a free parking space anywhere near the entrance",
    "The instructor did not explain the exercises to any of us in the beginners' class",
    "Our instructor would not explain the exercises, however often somebody asked",
]


def test_sentences_get_a_key_phrase_that_keeps_its_not():
    parking, exercises = sorted(names(SENTENCES), key=lambda name: "parking" not in name)
    assert "parking space" in parking
    assert "not explain" in exercises


def test_a_key_phrase_does_not_stop_short_of_its_not():
    (name,) = names(["Das Essen in der Mensa schmeckt meistens überhaupt nicht gut"] * 2)
    assert "schmeckt" not in name or "nicht" in name


@settings(max_examples=25)
@given(
    texts=st.lists(st.sampled_from([*SENTENCES, *HIKES, "x" * 80, "我希望" * 25, "<p>a hike</p>"]), max_size=12),
    naming=st.sampled_from(["typical", "nearest", "diverse"]),
)
def test_a_name_is_a_span_of_a_member_and_never_cut_short(texts, naming):
    groups = ideastack.group(texts, model="fast", naming=naming).groups
    assert len({group.name.casefold() for group in groups}) == len(groups)
    for group in groups:
        for part in group.name.split(NAME_SEPARATOR):
            assert len(part) <= MAX_NAME_CHARACTERS
            quoted = any(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", item.text) for item in group.items)
            assert quoted or re.fullmatch(r"Group \d+", part)


@pytest.mark.parametrize("naming", ["nearest", "diverse"])
def test_a_name_can_join_several_members(naming):
    (name,) = names(HIKES, naming=naming, name_size=2)
    parts = name.split(NAME_SEPARATOR)
    assert len(set(parts)) == 2
    assert all(any(part in text for text in HIKES) for part in parts)


def test_a_name_has_no_word_that_is_cut_short():
    (group,) = ideastack.group(["pizza " * 1600] * 2, model="fast").groups
    assert set(group.name.split()) == {"pizza"}
