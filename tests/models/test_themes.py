"""Themes: a few named headings, with each group and each readable loose answer under exactly one."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ideastack
from ideastack_formats.models import JUDGES
from ideastack_formats.options import METHODS
from ideastack_formats.renaming import MAX_NAME_CHARACTERS, name_without
from ideastack_formats.results import NAME_SEPARATOR
from ideastack_models.methods.elbow import weights
from ideastack_models.themes import partitioning

SUBJECTS = [
    ["pizza", "pasta", "burger", "sandwich", "soup"],
    ["dog", "cat", "horse", "rabbit", "sheep"],
    ["football", "tennis", "basketball", "golf", "hockey"],
    ["guitar", "piano", "violin", "drums", "trumpet"],
]
WORDS = [word for words in SUBJECTS for word in words]
ODD = [
    *("Pizza", "🍕", "寿司", "no idea", "42", "", " ", "???", "<b>dog</b>", "cat | dog", "| soup"),
    "The queue in the canteen was so long that I never had the time to eat my lunch",
    "We waited for three hours in the corridor, and nobody told us what was going on",
]
GROUPING = [name for name, traits in METHODS.items() if traits.groups_items and name != "chat"]


def group(items, method="elbow", **options):
    needed = {"judge": JUDGES[0]} if method == "kwikbucks" else {}
    return ideastack.group(items, method=method, model="fast", themes=True, **needed | options)


def assert_well_formed(result):
    themes, texts = result.themes, {item.id: item.text for item in result.ungrouped}
    assert sorted(id for theme in themes for id in theme.groups) == sorted(group.id for group in result.groups)
    loose = [id for theme in themes for id in theme.items]
    assert len(set(loose)) == len(loose)
    assert {id for id, text in texts.items() if text in WORDS} <= set(loose) <= set(texts)
    assert min(3, len(result.groups) + len(loose)) <= len(themes) <= 12
    assert len({theme.name.casefold() for theme in themes}) == len(themes)
    assert all(theme.name and (theme.groups or theme.items) for theme in themes)
    sizes = [result.theme_labels.count(at) for at in range(len(themes))]
    assert sizes == sorted(sizes, reverse=True)


def subjects_of(result, words):
    return sorted(
        sorted({word for word, label in zip(words, result.theme_labels, strict=True) if label == at})
        for at in range(len(result.themes))
    )


@pytest.mark.parametrize("method", GROUPING)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(texts=st.lists(st.sampled_from(WORDS + ODD) | st.text(max_size=12), max_size=40), seed=st.integers(0, 100))
def test_each_member_is_in_one_theme_whatever_the_order(method, texts, seed):
    items = [{"id": f"a{at}", "text": text} for at, text in enumerate(texts)]
    result = group(items, method)
    assert_well_formed(result)
    assert group(random.Random(seed).sample(items, len(items)), method).themes == result.themes


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        ([], 0),
        (["", " "], 0),
        (["pizza"], 1),
        (["pizza"] * 40, 1),
        (["pizza", "taxes"], 2),
        (["pizza", "taxes", "dog"], 3),
        (["pizza " * 1600, "taxes " * 1600], 2),
    ],
)
def test_there_are_fewer_than_three_only_with_fewer_members(texts, count):
    result = group(texts)
    assert_well_formed(result)
    assert len(result.themes) == count


def test_themes_come_only_on_request_and_change_no_group():
    plain = ideastack.group(WORDS * 3, model="fast")
    assert plain.themes is None
    assert group(WORDS * 3).groups == plain.groups


@pytest.mark.parametrize("repeats", [1, 3], ids=["loose answers", "groups"])
def test_one_subject_is_one_theme(repeats):
    result = group(WORDS * repeats, "threshold", threshold=0.01)
    assert subjects_of(result, WORDS * repeats) == sorted(map(sorted, SUBJECTS))


def test_an_encoder_without_weights_of_its_own_has_themes(monkeypatch):
    def without_probes(encoder):
        return replace(weights.weights_for(encoder), probes=weights.Probes.none(encoder.backend.dimensions))

    monkeypatch.setattr(partitioning, "weights_for", without_probes)
    assert subjects_of(group(WORDS, "threshold", threshold=0.01), WORDS) == sorted(map(sorted, SUBJECTS))


def test_members_beyond_the_sample_go_to_the_nearest_theme(monkeypatch):
    monkeypatch.setattr(partitioning, "TREE_LEAVES", 12)
    texts = WORDS + [word for words in SUBJECTS for word in words[:3]]
    assert subjects_of(group(texts, "threshold", threshold=0.01), texts) == sorted(map(sorted, SUBJECTS))


def test_unrelated_groups_still_make_only_twelve_themes(monkeypatch):
    monkeypatch.setattr(partitioning, "RELATED", 0.99)
    result = group(WORDS * 2, "threshold", threshold=0.01)
    assert_well_formed(result)
    assert len(result.themes) == 12


def test_a_lone_answer_is_no_theme():
    result = group([*WORDS, "taxes"], "threshold", threshold=0.01)
    assert all(len(theme.items) > 1 for theme in result.themes)


def test_what_is_blank_ignored_or_hidden_has_no_theme():
    result = group(["", "n/a", "bother", *WORDS], ignore=["n/a"], blocklist=["bother"])
    assert result.theme_labels[:3] == [-1, -1, -1]
    assert min(result.theme_labels[3:]) == 0


def test_a_heading_names_the_largest_members_and_no_minor_one():
    result = group(WORDS + ["pasta"] * 9 + ["pizza"] * 5, "threshold", threshold=0.01)
    assert result.themes[0].name == "pasta | pizza"


def test_a_heading_repeats_no_subject():
    result = group(WORDS + ["pizza"] * 9 + ["cold pizza"] * 8, "threshold", threshold=0.01)
    assert result.themes[0].name == "pizza"


@pytest.mark.parametrize("naming", ["typical", "nearest", "diverse"])
def test_each_part_of_a_heading_quotes_a_member_and_goes_with_it(naming):
    texts = WORDS + WORDS[::2] + ODD[-2:]
    result = group(texts, naming=naming)
    assert_well_formed(result)
    for at, theme in enumerate(result.themes):
        assert len(theme.name) <= MAX_NAME_CHARACTERS or theme.name in {group.name for group in result.groups}
        name = theme.name
        for text in {text for text, label in zip(texts, result.theme_labels, strict=True) if label == at}:
            name = name_without(text, name, [])
        assert not name


def test_a_seed_names_its_theme():
    result = group(["pizza"] * 9 + WORDS, seed_groups=["Pizza"])
    assert result.themes[0].name.split(NAME_SEPARATOR)[0] == "Pizza"
