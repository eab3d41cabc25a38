"""Seeds with examples, a closed list of them, and the further groups that an answer mentions."""

import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ideastack
from ideastack_formats.options import MAX_SEEDS, Options
from ideastack_models.codebook import classifier
from ideastack_models.codebook.clauses import MOST_CLAUSES, clauses
from ideastack_models.corpus import to_encode, to_encode_once
from ideastack_models.encoders import Encoder, load_encoder
from ideastack_models.pipeline import group_texts
from ideastack_models.text.cleaning import clean, fold

CODEBOOK = {
    "Pay": ["salaries are too low", "we need a raise", "better wages"],
    "Parking": ["nowhere to park", "the car park is always full"],
}
PAY = ["my salary is low", "raise our wages"]
PARKING = ["more parking spaces", "I can never park my car"]
FOOD = ["the canteen food is bad", "bad food in the canteen"]
ANSWERS = PAY + PARKING + FOOD
TOOLS = ["rstudio"] * 3 + ["tidyverse"] * 3 + ["shiny"] * 3


class Topics:
    """An encoder with no weights: "t4 b" lies near the direction of "t4". All its vectors may lean one way."""

    fingerprint = "topics"
    dimensions = 96

    def __init__(self, lean=0.0, salt=""):
        self._lean, self._salt, self.computed = lean, salt, []

    def compute(self, texts):
        self.computed += texts
        vectors = [self._direction(text.split()[0]) + 0.5 * self._direction(f"{text}.") for text in texts]
        return np.array(vectors, np.float32) + self._lean

    def _direction(self, text):
        return np.random.default_rng(zlib.crc32((self._salt + text).encode())).standard_normal(self.dimensions)


def seeds(codebook):
    return [{"name": name, "examples": examples} for name, examples in codebook.items()]


def group(texts, codebook=CODEBOOK, **options):
    return ideastack.group(texts, model="fast", seed_groups=seeds(codebook), **options)


def group_by(backend, texts, codebook, prompt=None, **options):
    items = {str(at): text for at, text in enumerate(texts)}
    return group_texts(items, prompt, Options(seed_groups=seeds(codebook), **options), Encoder("topics", backend))


def names(result):
    """Each grouped text's group."""
    return {item.text: found.name for found in result.groups for item in found.items}


def mentioned(result, text):
    """The names of its own group and its further ones."""
    by_id = {found.id: found.name for found in result.groups}
    items = [*result.ungrouped, *(item for found in result.groups for item in found.items)]
    also = next(item.also for item in items if item.text == text)
    return {names(result).get(text), *map(by_id.get, also)} - {None}


def test_answers_get_their_codes_and_a_new_concern_is_a_new_group():
    found = names(group(ANSWERS))
    assert [found[text] for text in PAY + PARKING] == ["Pay", "Pay", "Parking", "Parking"]
    assert found[FOOD[0]] == found[FOOD[1]] not in CODEBOOK


def test_one_code_with_one_example_takes_only_what_fits():
    found = names(group(ANSWERS, {"A": ["our salaries are too low"]}))
    assert found[PAY[0]] == "A"
    assert "A" not in map(found.get, PARKING + FOOD)


def test_a_closed_list_makes_no_other_group():
    result = group(ANSWERS, only_seeds=True)
    assert {found.name for found in result.groups} == set(CODEBOOK)
    assert [item.text for item in result.ungrouped] == FOOD


def test_a_closed_list_makes_no_group_of_duplicates():
    result = group([*PAY, FOOD[0], FOOD[0]], only_seeds=True)
    assert [item.text for item in result.ungrouped] == [FOOD[0], FOOD[0]]


@pytest.mark.parametrize("only_seeds", [False, True])
def test_seeds_with_and_without_examples_mix(only_seeds):
    result = ideastack.group(ANSWERS, model="fast", seed_groups=["Food", *seeds(CODEBOOK)], only_seeds=only_seeds)
    assert [names(result)[text] for text in ANSWERS] == ["Pay", "Pay", "Parking", "Parking", "Food", "Food"]


def test_a_seed_whose_examples_are_blank_is_a_name():
    by_name = ideastack.group(ANSWERS, model="fast", seed_groups=["Food"])
    assert names(group(ANSWERS, {"Food": ["", " ?"]})) == names(by_name)


def test_an_example_keeps_the_code_that_the_host_gave_it():
    codebook = {"Pay": [*CODEBOOK["Pay"], "parking fees", "car wash"], "Parking": [*CODEBOOK["Parking"], "carwash"]}
    found = names(group(["PARKING  FEES", "car wash", "carwash", *PARKING], codebook))
    assert [found[text] for text in ("PARKING  FEES", "car wash", "carwash")] == ["Pay", "Pay", "Parking"]


def test_a_text_under_two_codes_gets_the_more_frequent_and_else_the_first():
    assert names(group(["tea", "jam"], {"A": ["tea", "jam"], "B": ["tea", "Tea", "jam"]})) == {"tea": "B", "jam": "A"}


def test_a_repeated_name_is_one_code():
    assert names(group(["tea", "bolts"], {"Stock": ["tea"], "stock ": ["bolts"]})) == {"tea": "Stock", "bolts": "Stock"}


def test_a_code_does_not_depend_on_the_rest_of_the_room():
    together = names(group(ANSWERS, only_seeds=True))
    assert all(names(group([text], only_seeds=True)).get(text) == together.get(text) for text in ANSWERS)


@pytest.mark.parametrize("lean", [0, 2])
@pytest.mark.parametrize("landmarks", [10, 1000])
def test_any_encoder_codes_with_all_examples_or_with_landmarks(monkeypatch, lean, landmarks):
    monkeypatch.setattr(classifier, "LANDMARKS", landmarks)
    codebook = {f"c{code}": [f"t{code} e{at}" for at in range(8)] for code in range(5)}
    result = group_by(Topics(lean), [f"t{code} new" for code in range(8)], codebook)
    assert {text: name for text, name in names(result).items() if name in codebook} == {
        f"t{code} new": f"c{code}" for code in range(5)
    }


def test_the_most_codes():
    codebook = {f"c{code}": [f"t{code} one", f"t{code} two"] for code in range(MAX_SEEDS)}
    result = group_by(Topics(), [f"t{code} new" for code in range(MAX_SEEDS)], codebook, only_seeds=True)
    assert names(result) == {f"t{code} new": f"c{code}" for code in range(MAX_SEEDS)}


def test_a_classifier_is_fitted_once_for_a_codebook_and_an_encoder(monkeypatch):
    fitted, fit = [], classifier.Classifier
    monkeypatch.setattr(classifier, "Classifier", lambda *inputs: fitted.append(1) or fit(*inputs))
    backend, codebook = Topics(), {"A": ["t1 a"]}
    for texts in (["t1 b"], ["t1 b", "t2 c"]):
        group_by(backend, texts, codebook)
    assert len(fitted) == 1
    assert names(group_by(Topics(salt="other"), ["t1 b"], codebook)) == {"t1 b": "A"}
    assert names(group_by(backend, ["t1 b"], {"A": ["t2 a"]})) == {}
    assert len(fitted) == 3


def test_all_that_coding_encodes_can_be_encoded_ahead():
    backend, prompt = Topics(), "What is your favourite thing?"
    texts, codebook = ["Cake, tea and My Dog", "my favourite thing is jam"], {"Food": ["My favourite thing is pie"]}
    assert Encoder("topics", backend).signature.any()
    unrelated = set(backend.computed)
    group_by(backend, texts, codebook, prompt, mentions=True)
    options = Options(seed_groups=seeds(codebook), mentions=True)
    assert set(backend.computed) - unrelated == {*to_encode(texts, prompt, options), *to_encode_once(prompt, options)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rstudio, tidyverse", ["rstudio", "tidyverse"]),
        ("ggplot2/shiny; dplyr & purrr", ["ggplot2", "shiny", "dplyr", "purrr"]),
        ("kind staff, but a long wait. And no tea", ["kind staff", "a long wait", "no tea"]),
        ("mehr Geld und weniger Stress", ["mehr Geld", "weniger Stress"]),
        ("寿司、ラーメン", ["寿司", "ラーメン"]),
        *((text, []) for text in ("1,000 or 2.5", "open 24/7", "n/a", "node.js", "e.g. tea", "tea!!", "tea, tea")),
    ],
)
def test_clauses(text, expected):
    assert clauses(text) == expected


def test_a_long_list_has_a_bounded_number_of_clauses():
    assert len(clauses(", ".join(f"item {at}" for at in range(500)))) == MOST_CLAUSES


def test_an_answer_counts_for_each_code_that_it_mentions():
    both = "the salaries are low and there is nowhere to park"
    result = group([*ANSWERS, both], mentions=True)
    assert mentioned(result, both) == {"Pay", "Parking"}
    assert mentioned(result, PAY[0]) == {"Pay"}
    assert names(result) == names(group([*ANSWERS, both]))


@pytest.mark.parametrize("method", ["elbow", "kmeans", "threshold", "ward"])
def test_a_list_counts_for_each_entry_without_a_codebook(method):
    result = ideastack.group([*TOOLS, "rstudio, tidyverse"], model="fast", method=method, mentions=True)
    assert mentioned(result, "rstudio, tidyverse") >= mentioned(result, "rstudio") | mentioned(result, "tidyverse")


def test_names_and_mentions_do_not_import_scikit_learn():
    call = f"ideastack.group({[*TOOLS, 'rstudio, shiny']}, model='fast', seed_groups=['IDE'], mentions=True)"
    script = f"import sys, ideastack; {call}; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


TEXTS = st.sampled_from([*ANSWERS, "pay, parking", "Tea", "tea!", "tea", "", "?", "🍕", "7", "n/a", "寿司、ラーメン"])


@settings(max_examples=60)
@given(
    texts=st.lists(TEXTS | st.text(max_size=8), min_size=1, max_size=12),
    codebook=st.dictionaries(st.sampled_from(["A", "B", "Food", "!!"]), st.lists(TEXTS, max_size=4), min_size=1),
    options=st.fixed_dictionaries(
        {"only_seeds": st.booleans(), "detail": st.integers(-1, 1), "max_groups": st.sampled_from([None, 4])}
    ),
    random=st.randoms(),
)
def test_any_codebook_keeps_its_promises(texts, codebook, options, random):
    def run(items, codebook):
        chosen = Options(seed_groups=seeds(codebook), mentions=True, **options)
        return group_texts(dict(items), None, chosen, load_encoder("fast"))

    items = [(str(at), text) for at, text in enumerate(texts)]
    result = run(items, codebook)
    places = [(None, result.ungrouped), *((found.id, found.items) for found in result.groups)]
    assert sorted(item.id for _, members in places for item in members) == sorted(dict(items))
    ids = {found.id for found in result.groups}
    assert all(set(item.also) <= ids - {own} for own, members in places for item in members)
    for text in filter(clean, texts):
        codes = [name for name, examples in codebook.items() if fold(clean(text)) in map(fold, map(clean, examples))]
        assert not codes or names(result)[text] in codes
    shuffled = {name: random.sample(examples, len(examples)) for name, examples in codebook.items()}
    assert run(random.sample(items, len(items)), shuffled) == result
