"""What holds for every method that groups items."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ideastack
from ideastack import IdeastackError
from ideastack_formats.models import JUDGES
from ideastack_formats.options import METHODS, Options
from tests.chat_endpoint import chat_endpoint

GROUPING = [name for name, traits in METHODS.items() if traits.groups_items]
ANSWERS = [
    *("hiking", "Hiking", "HIKING", "a hike", "go walking", "pizza", "pizza ", "pasta", "🍕", "sushi", "寿司"),
    *("sleep", "a nap", "schlafen", "dog", "puppy", "cat", "taxes", "", " ", "???", "42", "<b>&\x00"),
]
DEGENERATE = {
    "nothing": [],
    "one": ["pizza"],
    "two": ["pizza", "taxes"],
    "three": ["pizza", "pizzas", "taxes"],
    "blank": ["", " ", "\u200b", "..."],
    "identical": ["pizza"] * 40,
    "two texts, repeated": ["pizza", "taxes"] * 20,
    "one vector": ["pizza", "pizza\ue000", "pizza\ue001", "pizza\ue002"],
    "the prompt": ["Weekend plans?", "weekend plans", "pizza"],
    "no word near the start": ["-" * 500 + " pizza", "=" * 500 + " taxes"],
    "very long": ["pizza " * 1600, "taxes " * 1600, "pizza"],
}
A_VALUE_OF = {
    "detail": 1,
    "max_groups": 3,
    "n_groups": 3,
    "seed_groups": ["food"],
    "only_seeds": True,
    "threshold": 0.5,
    "cut": "radius",
    "outliers": False,
    "outlier_distance": 0.5,
    "suggestions": 1,
    "candidates": ["food"],
    "factor": 0.5,
    "language": "en",
    "keep": ["no"],
    "judge": "some/judge",
    "budget": 5,
    "min_group_size": 3,
}

rooms = st.lists(st.sampled_from(ANSWERS) | st.text(max_size=12), max_size=25)
quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module", autouse=True)
def chat_model():
    with pytest.MonkeyPatch.context() as monkeypatch, chat_endpoint(monkeypatch):
        yield


def group(items, method, **options):
    needed = {"judge": JUDGES[0]} if method == "kwikbucks" else {}
    return ideastack.group(items, method=method, model="fast", **needed | options)


def assert_well_formed(result, texts):
    items = [item for group in result.groups for item in group.items] + result.ungrouped
    assert sorted((int(item.id), item.text) for item in items) == list(enumerate(texts))
    sizes = [len(group.items) for group in result.groups]
    assert sizes == sorted(sizes, reverse=True)
    assert all(size >= 2 for size in sizes)
    assert all(group.name for group in result.groups)
    assert len({group.id for group in result.groups}) == len(sizes)
    assert json.loads(json.dumps(result.details, allow_nan=False)) == result.details


@pytest.mark.parametrize("method", GROUPING)
@quick
@given(texts=rooms)
def test_every_item_appears_exactly_once(method, texts):
    assert_well_formed(group(texts, method), texts)


@pytest.mark.parametrize("method", METHODS)
@quick
@given(texts=rooms, seed=st.integers(0, 100))
def test_any_order_gives_the_same_result(method, texts, seed):
    items = [{"id": f"a{at}", "text": text} for at, text in enumerate(texts)]
    shuffled = random.Random(seed).sample(items, len(items))
    assert group(shuffled, method).model_dump() == group(items, method).model_dump()


@pytest.mark.parametrize("method", GROUPING)
@pytest.mark.parametrize("prompt", [None, "Weekend plans?"])
@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_inputs_work(method, prompt, kind):
    assert_well_formed(group(DEGENERATE[kind], method, prompt=prompt), DEGENERATE[kind])


@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_inputs_have_topics_or_none(kind):
    result = group(DEGENERATE[kind], "topics")
    words = [item.id for group in result.groups for item in group.items] + [item.id for item in result.ungrouped]
    assert sorted(words) == sorted(entry["word"] for entry in result.details["before"])


@pytest.mark.parametrize("method", GROUPING)
def test_identical_texts_share_a_group_and_ignored_ones_have_none(method):
    labels = group(["taxes", "Taxes", "pizza", "pizza", "hiking", "dog"], method, ignore=["pizza"]).labels
    assert labels[0] == labels[1] >= 0
    assert labels[2] == labels[3] == -1


@pytest.mark.parametrize(
    ("method", "option"),
    [(method, name) for method in METHODS for name in A_VALUE_OF if name not in METHODS[method].options],
)
def test_a_foreign_option_is_refused_by_name(method, option):
    with pytest.raises(IdeastackError, match=f"The {method} method does not take") as refusal:
        group(["pizza"], method, **{option: A_VALUE_OF[option]})
    assert refusal.value.field == f"options.{option}"


def test_every_option_is_tried_above_and_described():
    assert set(A_VALUE_OF) == set().union(*(traits.options for traits in METHODS.values()))
    assert all(field["description"] for field in Options.model_json_schema()["properties"].values())


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name].max_items < METHODS["elbow"].max_items])
def test_too_large_a_job_is_refused_and_told_what_can_take_it(method):
    with pytest.raises(IdeastackError, match="elbow takes 200,000"):
        group(["pizza"] * (METHODS[method].max_items + 1), method)
