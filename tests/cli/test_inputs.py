import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ideastack
from ideastack.inputs import as_items


@pytest.mark.parametrize(
    ("values", "items"),
    [
        (pd.Series(["a", None, "NA"], index=[7, 3, 7]), ["a", "", "NA"]),
        (pd.Series(["a", pd.NA], dtype="string"), ["a", ""]),
        (pd.Series(["a", None], dtype="category"), ["a", ""]),
        (pd.Series([1, None, 2.5]), ["1", "", "2.5"]),
        (pd.Series([1, None], dtype="Int64"), ["1", ""]),
        (pd.Series(pd.to_datetime(["2026-01-02", None])), ["2026-01-02 00:00:00", ""]),
        (pd.Index(["a", "1.0"]), ["a", "1.0"]),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.array(["a", np.nan, None], dtype=object), ["a", "", ""]),
        (np.array([0.1, np.nan], dtype=np.float32), ["0.1", ""]),
        (np.array([True]), ["True"]),
        (np.ma.array(["a", "b"], mask=[False, True]), ["a", ""]),
        (iter(("a", 2)), ["a", "2"]),
    ],
)
def test_every_value_becomes_a_plain_text_in_its_place(values, items):
    made = as_items(values)
    assert made == items
    assert {type(item) for item in made} == {str}


@pytest.mark.parametrize("values", ["text", b"text", {"a": "b"}, pd.DataFrame({"a": ["b"]}), np.array([["a"]]), None])
def test_what_is_no_list_is_refused(values):
    with pytest.raises(ideastack.IdeastackError, match="one column"):
        as_items(values)


def test_an_endless_generator_is_refused():
    with pytest.raises(ideastack.IdeastackError, match="200000"):
        ideastack.group(itertools.repeat("a"), model="fast")


def test_labels_line_up_with_a_series():
    answers = pd.Series(["pizza", None, "pizza", float("nan")], index=[9, 8, 7, 6])
    assert ideastack.group(answers, model="fast").labels == [0, -1, 0, -1]


@pytest.mark.parametrize(
    ("theirs", "own"),
    [
        ({"detail": np.int64(1), "max_groups": np.array(2)}, {"detail": 1, "max_groups": 2}),
        ({"seed_groups": np.array(["food"])}, {"seed_groups": ["food"]}),
        ({"ignore": pd.Series([np.str_("pizza")], dtype=object)}, {"ignore": ["pizza"]}),
        ({"method": np.str_("ward"), "outliers": np.False_}, {"method": "ward", "outliers": False}),
        ({"method": "threshold", "threshold": np.longdouble(0.5)}, {"method": "threshold", "threshold": 0.5}),
    ],
)
def test_numpy_and_pandas_options_do_what_pythons_own_do(theirs, own):
    texts = ["pizza", "eat pizza", "hiking", "go hiking", "violin"]
    assert ideastack.group(texts, model="fast", **theirs) == ideastack.group(texts, model="fast", **own)


@pytest.mark.parametrize("detail", [np.True_, np.float64(1.5), np.str_("1"), np.array([1]), np.int64(3)])
def test_they_are_refused_where_pythons_own_are(detail):
    with pytest.raises(ideastack.IdeastackError) as refusal:
        ideastack.group(["a"], model="fast", detail=detail)
    assert refusal.value.field == "options.detail"


def test_the_public_names_are_listed_and_a_client_loads_no_numpy():
    assert [name for name in dir(ideastack) if not name.startswith("_")] == ideastack.__all__
    code = "import sys, ideastack; dir(ideastack); ideastack.Client(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
