"""The default method: its options, its ways with an encoder that has no weights, and what it asks the encoder for."""

import random
import subprocess
import sys
import tracemalloc
import zlib
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ideastack
from ideastack_formats.options import Options
from ideastack_models.corpus import to_encode, to_encode_once
from ideastack_models.encoders import Encoder, load_encoder
from ideastack_models.late_answers import COPIES, NEIGHBOURS, measure_cohesion, neighbours, sketch
from ideastack_models.methods.elbow import SAMPLE_SIZE
from ideastack_models.pipeline import group_texts

IDEAS = [
    ["hiking", "go for a hike", "a mountain hike", "walk in the hills"],
    ["swimming", "go for a swim", "swim in the lake", "the swimming pool"],
    ["cycling", "ride a bike", "a bike trip", "mountain biking"],
    ["pizza", "order a pizza", "bake pizza", "pizza night"],
    ["cake", "bake a cake", "chocolate cake", "cupcakes"],
    ["read a book", "reading", "a good novel", "the library"],
    ["watch a film", "the cinema", "movie night", "go to the movies"],
    ["sleep", "take a nap", "sleep in", "stay in bed"],
]
ANSWERS = [text for idea in IDEAS for text in idea]
AWKWARD = [
    *("too easy", "too hard", "no", "not", "more", "7", "seven", "٧", "²", "9" * 40, "2 hours", "Hund", "🍕", "", "?"),
    *(
        "swiming",
        "irrelevant",
        "relevant",
        "I think we should",
        "I think we should swim",
        "x" * 500,
        "." * 450 + "a",
        "ﷺ",
        "\u0301a",
    ),
    *(f"The best thing here is {text}" for text in ("pizza", "a nap", "swimming", "the", "!")),
]

rooms = st.lists(st.sampled_from(ANSWERS + AWKWARD) | st.text(max_size=8), max_size=30)


class Topics:
    """An encoder with no weights: "td bh" lies near the direction of topic "td"."""

    fingerprint = "topics"
    dimensions = 48

    def compute(self, texts):
        return np.array([self._direction(text.split()[0]) + 0.5 * self._direction(text) for text in texts], np.float32)

    def _direction(self, text):
        return np.random.default_rng(zlib.crc32(text.encode())).standard_normal(self.dimensions)


class Watched:
    def __init__(self, backend):
        self.fingerprint, self.dimensions, self._backend = backend.fingerprint, backend.dimensions, backend
        self.computed = []

    def compute(self, texts):
        self.computed += texts
        return self._backend.compute(texts)


def group(texts, **options):
    return ideastack.group(texts, model="fast", **options)


def parts(result):
    return {frozenset(item.text for item in group.items) for group in result.groups}


def by_id(texts):
    return {str(at): text for at, text in enumerate(texts)}


def tagged(number, topics):
    """Without digits, which would make it an amount."""
    return f"t{number % topics} {number}".translate(str.maketrans("0123456789", "abcdefghij"))


def on_topics(size, topics, **options):
    texts = by_id(tagged(at, topics) for at in range(size))
    return group_texts(texts, None, Options(**options), Encoder("topics", Topics()))


def pairs(result):
    return {(a.id, b.id) for group in result.groups for a in group.items for b in group.items}


@pytest.mark.parametrize("model", ["default", "fast"])
def test_both_standard_encoders_find_the_ideas(model):
    ideas = [["hiking", "go for a hike", "a mountain hike"], ["pizza", "order a pizza"], ["sleep", "take a nap"]]
    result = ideastack.group([*(text for idea in ideas for text in idea), "tax return"], model=model)
    assert parts(result) == set(map(frozenset, ideas))


@settings(max_examples=60)
@given(
    texts=rooms,
    prompt=st.sampled_from([None, "The best thing here is?", "?"]),
    detail=st.integers(-2, 2),
    max_groups=st.none() | st.integers(2, 5),
    seed_groups=st.lists(st.sampled_from(["Food", "food", "Keep", "Stop", " ", "🍕"]), max_size=2),
)
def test_any_room_gets_a_result_within_its_options_in_any_order(texts, **options):
    items = [{"id": str(at), "text": text} for at, text in enumerate(texts)]
    result = group(items, **options)
    assert sum(len(group.items) for group in result.groups) + len(result.ungrouped) == len(texts)
    assert len(result.groups) <= (options["max_groups"] or len(texts))
    assert len({group.name.casefold() for group in result.groups if group.name.strip()}) == len(result.groups)
    assert group(random.Random(0).sample(items, len(items)), **options).model_dump() == result.model_dump()


@settings(max_examples=20)
@given(texts=st.lists(st.sampled_from(ANSWERS), min_size=2, max_size=40))
def test_each_level_of_detail_nests_in_the_coarser_one(texts):
    levels = [group(texts, detail=detail) for detail in range(-2, 3)]
    assert all(pairs(finer) <= pairs(coarser) for coarser, finer in pairwise(levels))


def test_detail_shows_at_a_glance():
    texts = [f"{lead}{text}" for text in ANSWERS for lead in ("", "maybe ")]
    levels = [group(texts, detail=detail) for detail in range(-2, 3)]
    assert all(len(pairs(finer)) < len(pairs(coarser)) for coarser, finer in pairwise(levels))
    counts = [len(level.groups) for level in levels]
    assert counts == sorted(counts)
    assert counts[0] < counts[2] < counts[4]


@pytest.mark.parametrize("most", [1, 2, 3])
def test_max_groups_merges_groups_rather_than_dropping_them(most):
    result = group(ANSWERS, max_groups=most)
    assert len(result.groups) == most
    assert len(result.ungrouped) <= len(group(ANSWERS).ungrouped)


def test_seed_groups_take_the_answers_that_fit_and_leave_the_rest_to_group():
    texts = ["pizza", "pasta", "a burger", "football", "tennis", "basketball", "pay my taxes", "the tax return"]
    found = {
        group.name: {item.text for item in group.items} for group in group(texts, seed_groups=["Food", "Sport"]).groups
    }
    assert found.pop("Food") == set(texts[:3])
    assert found.pop("Sport") == set(texts[3:6])
    assert list(found.values()) == [set(texts[6:])]


@pytest.mark.parametrize(
    "columns",
    [
        {
            "Keep": ["keep the demos", "I liked the pairing"],
            "Stop": ["stop working late", "no more long meetings", "the tests keep failing"],
            "Start": ["start writing tests", "we should try a rota"],
        },
        {
            "Beibehalten": ["Demos beibehalten", "das Pairing war gut"],
            "Aufhören": ["mit Überstunden aufhören", "weniger Besprechungen"],
        },
    ],
)
def test_a_retrospectives_columns_go_by_stance(columns):
    result = group([text for texts in columns.values() for text in texts], seed_groups=list(columns))
    assert {group.name: {item.text for item in group.items} for group in result.groups} == {
        name: set(texts) for name, texts in columns.items()
    }


def test_a_seed_shows_with_a_single_answer():
    texts = ["Will there be more layoffs?", "Can we work from home?", "Who picked the logo?"]
    (layoffs,) = group(texts, seed_groups=["Layoffs"]).groups
    assert (layoffs.name, [item.text for item in layoffs.items], layoffs.cohesion) == ("Layoffs", texts[:1], None)


def test_seeds_that_fill_max_groups_leave_no_group_ungrouped():
    result = group(ANSWERS, seed_groups=["Food", "Hiking"], max_groups=2)
    assert {group.name for group in result.groups} == {"Food", "Hiking"}
    assert result.ungrouped == group(ANSWERS, seed_groups=["Food", "Hiking"]).ungrouped


def test_repeated_options_are_joined_only_on_request():
    texts = ["Monday", "Tuesday", "Friday", "tea", "coffee"] * 6 + ["mondays"] * 4
    assert parts(group(texts)) == set(
        map(frozenset, [["Monday", "mondays"], ["Tuesday"], ["Friday"], ["tea"], ["coffee"]])
    )
    assert parts(group(texts, max_groups=2)) == {frozenset(texts[:3] + texts[-1:]), frozenset(texts[3:5])}
    assert len(group(texts, detail=-1).groups) < 5


@pytest.mark.parametrize("options", [["A", "A+", "A-", "B"], ["good", "very good", "bad"], ["5", "-5", "5%", "15"]])
def test_repeated_options_that_differ_by_a_sign_or_a_degree_stay_apart(options):
    assert parts(group(options * 5)) == {frozenset([option]) for option in options}


def test_ignored_texts_stay_out_however_they_are_typed_and_change_nothing_else():
    noise = ["n/a", "N/A", "Don't know.", "don’t know", "dont know"]
    result = group(ANSWERS + noise, ignore=["n/a", "don't know"])
    assert result.labels[len(ANSWERS) :] == [-1] * len(noise)
    assert parts(result) == parts(group(ANSWERS))


@pytest.mark.parametrize(("size", "topics"), [(6, 2), (8, 1), (60, 5), (SAMPLE_SIZE + 300, 12)])
def test_an_encoder_without_weights_finds_the_topics(size, topics):
    found = [Counter(item.text.split()[0] for item in group.items) for group in on_topics(size, topics).groups]
    assert sorted(found, key=list) == sorted(
        ({tagged(topic, topics).split()[0]: size // topics} for topic in range(topics)), key=list
    )


def test_a_large_job_holds_no_matrix_of_all_pairs():
    size = 20_000
    tracemalloc.start()
    try:
        result = on_topics(size, 400)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size * size / 2  # An eighth of such a matrix.
    assert 20 < len(result.groups) <= 400


def test_a_large_job_takes_the_options_too():
    size = SAMPLE_SIZE + 300
    counts = [len(on_topics(size, 12, detail=detail).groups) for detail in (-1, 0, 1)]
    assert counts[0] < counts[1] < counts[2]
    seeded = on_topics(size, 12, max_groups=4, seed_groups=["td"])
    assert len(seeded.groups) <= 4
    assert sum(item.text.startswith("td ") for g in seeded.groups if g.name == "td" for item in g.items) == size // 12


@pytest.mark.parametrize("detail", [-2, 0, 2])
def test_a_large_job_whose_texts_share_one_vector_gets_a_result(detail):
    backend = Topics()
    backend.compute = lambda texts: np.ones((len(texts), backend.dimensions), np.float32)
    texts = by_id(map(str, range(SAMPLE_SIZE + 1)))
    result = group_texts(texts, None, Options(detail=detail), Encoder("topics", backend))
    assert sum(len(group.items) for group in result.groups) + len(result.ungrouped) == len(texts)


@pytest.mark.parametrize("model", ["fast", "topics"])
def test_everything_that_grouping_encodes_can_be_encoded_ahead_and_only_once(model):
    standard = load_encoder("fast")
    backend = Watched(standard.backend if model == "fast" else Topics())
    encoder = Encoder(standard.name if model == "fast" else model, backend)
    options, prompt = Options(model=model, seed_groups=["Food"]), "What is your favourite thing?"
    texts = [f"The best part of summer is {text}" for text in IDEAS[0] + IDEAS[3]]
    texts += ["my favourite thing is cake", "Hund", "seven", "PIZZA", "🍕"]
    ahead = to_encode(texts, prompt, options) + to_encode_once(prompt, options)
    assert encoder.signature.any()  # Once in a process's life.
    backend.computed.clear()
    result = group_texts(by_id(texts), prompt, options, encoder)
    for found in result.groups:
        found.cohesion = None
    measure_cohesion(result, None, prompt, encoder)
    assert all(found.cohesion is not None for found in result.groups if len(found.items) > 1)
    assert set(backend.computed) <= set(ahead)
    assert len(set(backend.computed)) == len(backend.computed)


@given(st.lists(st.integers(0, 60), max_size=300), st.integers(0, 60), st.integers(1, NEIGHBOURS))
def test_neighbours_are_the_nearest_distinct_sketches_with_a_few_copies_of_each(kinds, late, most):
    sketches = np.random.default_rng(0).integers(0, 256, (61, 32), np.uint8)
    distances = np.unpackbits(sketches ^ sketches[late], axis=1).sum(axis=1)
    nearest = sorted(set(kinds), key=lambda kind: (distances[kind], sketches[kind].tobytes()))[:most]
    found = [kinds[row] for row in neighbours(sketches[[late]], sketches[kinds], most)]
    assert sorted(found) == sorted(kind for kind in nearest for _ in range(min(COPIES, kinds.count(kind))))


def test_in_a_room_of_amounts_other_amounts_stay_apart_in_any_unit():
    assert ideastack.group(["5 minutes", "6 minutes", "2 hours", "two hours"]).labels == [-1, -1, 0, 0]


def test_sketches_find_what_means_the_same():
    texts, encoder = ["tax return", "order pizza", "violin", "go swimming", "a long hike"], load_encoder("fast")
    assert neighbours(sketch(["schwimmen", "wandern"], None, encoder), sketch(texts, None, encoder), 1) == [3, 4]


def test_grouping_does_not_import_scikit_learn():
    script = f"import sys, ideastack; ideastack.group({ANSWERS}, model='fast'); sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
