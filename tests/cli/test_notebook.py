import pickle
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import ideastack
from ideastack import Group, Grouper, IdeastackError, Item, Result
from ideastack_formats.options import MAX_EXAMPLES, MAX_SEEDS, Options
from ideastack_formats.results import Theme
from ideastack_models.encoders import load_encoder, registry
from ideastack_models.methods.elbow.weights import recognise

EXAMPLES = Path(__file__).parents[2] / "examples"
PROMPT = "What would make work better?"
TEXTS = [
    *("Higher pay", "Better pay", "A pay rise", "Pay us more"),
    *("Fewer meetings", "Too many meetings", "Fewer meetings please", "Cut the meetings"),
    *("More parking spaces", "Free parking", "More parking", "Not enough parking"),
]
KINDS = [0] * 4 + [1] * 4 + [2] * 4


def same_partition(labels, others):
    return -1 not in labels and len(set(labels)) == len(set(others)) == len(set(zip(labels, others, strict=True)))


def blobs(width, seed=0):
    return np.eye(width)[KINDS] + np.random.default_rng(seed).normal(0, 0.1 / width**0.5, (len(KINDS), width))


def group_of(id, name, texts, **more):
    items = [Item(id=f"{id}-{at}", text=text) for at, text in enumerate(texts)]
    return Group(id=id, name=name, cohesion=None, items=items, **more)


@pytest.fixture(scope="module")
def fitted():
    return Grouper(model="fast", prompt=PROMPT, ignore=["no pay"], blocklist=["lousy"]).fit([*TEXTS, None, "lousy pay"])


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(registry, "full_name", lambda name: pytest.fail("A model was loaded"))


def test_a_fit_gives_what_group_gives(fitted):
    options = {name: value for name, value in fitted.get_params().items() if value is not None}
    assert fitted.result_ == ideastack.group([*TEXTS, None, "lousy pay"], **options)
    assert fitted.labels_.tolist() == fitted.result_.labels
    assert same_partition(fitted.labels_[:12], KINDS)


def test_new_texts_join_the_group_that_they_fit_or_none(fitted):
    pay, meetings, parking = fitted.labels_[[0, 4, 8]]
    new = ["a higher salary", "fewer meetngs", "somewhere to park", "giraffes", "", None, "No pay!", "lousy pay rise"]
    assert fitted.predict(new).tolist() == [pay, meetings, parking, -1, -1, -1, -1, -1]
    assert fitted.predict([]).tolist() == []


def test_a_new_text_does_not_join_its_opposite():
    texts = ["too easy", "way too easy", "it was too easy", "great teacher", "the teacher was great"]
    texts += ["too long", "much too long"]
    grouper = Grouper(model="fast", prompt="How was the course?").fit(texts)
    assert grouper.predict(["far too easy", "too hard", "too short", "terrible teacher"]).tolist() == [0, -1, -1, -1]


def test_a_fitted_text_gets_its_fitted_label_without_a_model(fitted, no_model):
    assert fitted.predict([*TEXTS, None, "lousy pay"]).tolist() == fitted.labels_.tolist()


def test_a_pickle_is_small_and_predicts_the_same(fitted):
    data = pickle.dumps(fitted)
    assert len(data) < 50_000
    assert pickle.loads(data).predict(["a higher salary"]).tolist() == [fitted.labels_[0]]


def test_any_option_can_be_set_and_cloned(fitted):
    copy = clone(fitted).set_params(detail=1)
    assert copy.get_params() == fitted.get_params() | {"detail": 1}
    assert repr(Grouper(detail=1)) == "Grouper(detail=1)"
    with pytest.raises(NotFittedError):
        copy.predict(TEXTS)
    with pytest.raises(IdeastackError, match=r"options\.detial"):
        Grouper(detial=1)
    with pytest.raises(IdeastackError, match=r"options\.method"):
        Grouper(method="topics").fit(TEXTS)


def test_a_grid_search_tries_an_option_that_was_not_given():
    pipeline = make_pipeline(FunctionTransformer(lambda texts: [text.lower() for text in texts]), Grouper(model="fast"))
    halves = [(np.arange(0, 12, 2), np.arange(1, 12, 2))]
    search = GridSearchCV(pipeline, {"grouper__max_groups": [1, 3]}, scoring="adjusted_rand_score", cv=halves)
    assert search.fit(TEXTS, KINDS).best_params_ == {"grouper__max_groups": 3}


@pytest.mark.parametrize(
    "form", [pd.Series, pd.DataFrame, np.array, iter, lambda texts: [[text] for text in texts]], ids=range(5)
)
def test_texts_come_in_any_form(form):
    assert same_partition(Grouper(model="fast", prompt=PROMPT).fit_predict(form(TEXTS)), KINDS)


def test_a_table_of_several_columns_is_refused():
    with pytest.raises(IdeastackError, match="one column"):
        Grouper().fit(pd.DataFrame({"age": range(12), "answer": TEXTS}))


@pytest.mark.parametrize("texts", [[], [None, ""], ["alone"]])
def test_a_fit_without_groups_predicts_none(texts):
    assert Grouper(model="fast").fit(texts).predict(["pay"]).tolist() == [-1]


@pytest.mark.parametrize("method", [None, "threshold", "ward", "hdbscan"])
@pytest.mark.parametrize("form", [np.array, pd.DataFrame, np.ndarray.tolist])
def test_vectors_alone_are_grouped_and_predicted(no_model, form, method):
    grouper = Grouper(method=method, **{"outliers": False} if method == "ward" else {}).fit(form(blobs(8)))
    assert same_partition(grouper.labels_, KINDS)
    assert grouper.predict(form(blobs(8, seed=1))).tolist() == grouper.labels_.tolist()
    assert grouper.predict(np.eye(8)[7:]).tolist() == [-1]


def test_sparse_vectors_come_from_an_earlier_step(no_model):
    pipeline = make_pipeline(TfidfVectorizer(), Grouper(n_groups=3)).fit(TEXTS)
    assert pipeline.predict(TEXTS).tolist() == pipeline[-1].labels_.tolist()
    assert pipeline.predict(["meetings"]).tolist() == [pipeline[-1].labels_[4]]


def test_a_fit_on_vectors_says_what_it_cannot_do(no_model):
    grouper = Grouper().fit(TEXTS, embeddings=blobs(8))
    assert grouper.predict(["new"], embeddings=np.eye(8)[:1]).tolist() == [grouper.labels_[0]]
    with pytest.raises(IdeastackError, match="need theirs too"):
        grouper.predict(["new"])
    with pytest.raises(IdeastackError, match="9 columns"):
        grouper.predict(blobs(9))
    with pytest.raises(IdeastackError, match="Vectors alone"):
        Grouper(method="elbow").fit(blobs(8))


class Tensor:
    """One that has a gradient."""

    def __init__(self, values):
        self.values = values

    def detach(self):
        return self.values


@pytest.mark.parametrize("width", [3, 384, 5000])
@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, lambda rows: rows * 1e200, Tensor, lambda rows: pd.Series(list(rows))], ids=range(4)
)
def test_the_callers_vectors_decide(no_model, form, width):
    texts = ["oak", "violin", "tax", "cloud", "fork", "lion", "paris", "shoe", "mud", "opera", "wheel", "honey"]
    assert same_partition(ideastack.group(texts, prompt=PROMPT, embeddings=form(blobs(width))).labels, KINDS)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (np.ones((3, 4)), "the items are 2, and the rows 3"),
        (np.ones(2), "shape"),
        (np.ones((2, 0)), "shape"),
        (np.ones((2, 2, 2)), "shape"),
        ([[1, 2], [3]], "one length"),
        ([["a"], ["b"]], "numbers"),
        ([[1, 2], [None, 1]], "missing"),
        ([[1, 2], [np.nan, 1]], "Row 1 has a NaN"),
    ],
)
def test_faulty_vectors_are_refused(no_model, vectors, message):
    with pytest.raises(IdeastackError, match=f"^embeddings: .*{message}"):
        ideastack.group(["a", "b"], embeddings=vectors)


def test_zeros_and_no_items_are_no_fault(no_model):
    assert ideastack.group(["cat", "dog"], embeddings=np.zeros((2, 4))).labels == [-1, -1]
    assert ideastack.group([], embeddings=[]).labels == []


def test_encode_has_a_row_for_each_input_and_its_vectors_are_recognised():
    texts = pd.Series([*TEXTS, None, " "])
    vectors = ideastack.encode(texts, model="fast")
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1] * 12 + [0, 0], abs=0.01)
    assert recognise(vectors) == pytest.approx(load_encoder("fast").signature, abs=0.05)
    assert recognise(vectors[:, ::-1]) is None
    assert ideastack.group(texts, embeddings=vectors).labels == ideastack.group(texts, model="fast").labels


def test_seeds_need_a_named_model_or_examples_among_the_items():
    vectors = ideastack.encode(TEXTS, model="fast")
    with pytest.raises(IdeastackError, match=r"options\.seed_groups: .*`model`"):
        ideastack.group(TEXTS, embeddings=vectors, seed_groups=["Salary"])
    with pytest.raises(IdeastackError, match="8 columns"):
        ideastack.group(TEXTS, embeddings=blobs(8), seed_groups=["Salary"], model="fast")
    named = ideastack.group(TEXTS, embeddings=vectors, seed_groups=["Salary"], model="fast")
    shown = ideastack.group(TEXTS, embeddings=vectors, seed_groups=[{"name": "Salary", "examples": TEXTS[:2]}])
    assert [result.groups[result.labels[2]].name for result in (named, shown)] == ["Salary", "Salary"]


@pytest.fixture
def full():
    return Result(
        groups=[
            Group(id="g1", name="<i>Pay</i>", cohesion=1, votes=2, items=[Item(id="b", text="<script>", also=["g2"])])
        ],
        ungrouped=[Item(id="c", text="loose", votes=1, author="player-1"), Item(id="d", text="")],
        themes=[Theme(name="<u>Work</u>", groups=["g1"], items=["c"])],
        hidden=[Item(id="a", text="secret")],
    )


def test_a_frame_has_every_item_in_the_order_given(full):
    frame = full.in_order_of("dcba").to_frame()
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == {
        "id": ["d", "c", "b", "a"],
        "text": ["", "loose", "<script>", "secret"],
        "label": [-1, -1, 0, -1],
        "group": [None, None, "g1", None],
        "group_name": [None, None, "<i>Pay</i>", None],
        "theme": [None, "<u>Work</u>", "<u>Work</u>", None],
        "also": [[], [], ["g2"], []],
        "votes": [None, 1, 2, None],
        "author": [None, "player-1", None, None],
        "hidden": [False, False, False, True],
    }


def test_a_frame_needs_no_order_and_has_no_unused_columns(full):
    assert full.to_frame()["id"].tolist() == ["a", "b", "c", "d"]
    assert list(Result(groups=[], ungrouped=[]).to_frame()) == ["id", "text", "label", "group", "group_name"]


def test_a_frame_without_pandas_says_what_to_install(full, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        full.to_frame()


def test_a_codebook_has_unique_names_and_distinct_examples():
    names = ["Pay", "pay", "Pay (2)", "x" * 300, "x" * 301, " "]
    groups = [group_of(f"g{at}", name, ["Cash", "cash ", "", "wages"]) for at, name in enumerate(names)]
    codebook = Result(groups=groups, ungrouped=[]).codebook()
    assert Options(seed_groups=codebook).seed_names == [
        "Pay",
        "pay (3)",
        "Pay (2)",
        "x" * 200,
        "x" * 196 + " (2)",
        "Unnamed",
    ]
    assert codebook[0]["examples"] == ["Cash", "wages"]


def test_a_large_result_gives_a_codebook_within_the_limits_and_a_small_page():
    sizes = [25_000, *[3] * 600]
    groups = [
        group_of(f"g{at}", f"{at}", [f"{n} {'long ' * 40}" for n in range(size)]) for at, size in enumerate(sizes)
    ]
    result = Result(groups=groups, ungrouped=[])
    counts = [len(seed.examples) for seed in Options(seed_groups=result.codebook()).seeds]
    assert (len(counts), sum(counts), min(counts)) == (MAX_SEEDS, MAX_EXAMPLES, 3)
    assert len(result._repr_html_()) < 100_000
    assert "and 541 more groups" in result._repr_html_()


def test_the_page_escapes_texts_and_shows_nothing_hidden(full):
    page = full._repr_html_()
    assert page.index("&lt;u&gt;Work") < page.index("&lt;i&gt;Pay") < page.index("&lt;script&gt;") < page.index("loose")
    assert not any(text in page for text in ("<script", "<i>", "<u>", "secret", "player-1"))


def test_a_result_loads_no_array_library():
    code = "import sys, ideastack; ideastack.Result; assert not {'numpy', 'pandas', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_example_notebook_finds_the_new_concern():
    notebook = nbformat.read(EXAMPLES / "two_waves.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    check = """
new = shares[shares["new"]].sort_values("wave 2")
assert "park" in new.index[-1].lower() and new["wave 2"].iloc[-1] >= 15, shares
assert ((shares["wave 1"] >= 10) & (shares["wave 2"] >= 5)).sum() >= 4, shares
"""
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    pages = [
        output["data"].get("text/html", "")
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if "data" in output
    ]
    assert sum('class="ideastack' in page for page in pages) == 2
