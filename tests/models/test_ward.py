from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import ideastack
from ideastack import IdeastackError
from ideastack_formats.options import Options
from ideastack_models.arrays import members_of, unit
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.clustering.linkage import Tree, grow_tree
from ideastack_models.corpus import gather
from ideastack_models.encoders import load_encoder
from ideastack_models.methods import ward
from ideastack_models.methods.ward.dendrogram import MAX_LINES
from ideastack_models.methods.ward.keywords import main_axis

KEYWORDS = ["banana", "apple", "lemon", "nice", "car", "RV", "truck", "desk"]
PAIRS = ["dog", "dogs", "pizza", "pizzas", "guitar", "guitars"]
DISPERSIONS = {
    "variance": lambda members: members.var(axis=0).sum(),
    "diameter": lambda members: pdist(members).max(),
    "radius": lambda members: np.linalg.norm(members - members.mean(axis=0), axis=1).max(),
}


def group(keywords, model="fast", **options):
    return ideastack.group(keywords, method="ward", model=model, **options)


def texts(result):
    return sorted(sorted(item.text for item in group.items) for group in result.groups)


def labels_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall("{*}text")]


def test_the_published_example():
    result = group(KEYWORDS, "default")
    assert texts(result) == [["RV", "car", "truck"], ["apple", "banana", "lemon"]]
    assert result.details["outliers"] == 2


def test_it_is_the_outlier_filter_that_dissolves_a_loose_pair():
    assert ["desk", "nice"] in texts(group(KEYWORDS, "default", outliers=False))
    assert ["desk", "nice"] in texts(group(KEYWORDS, "default", outlier_distance=2))


@pytest.mark.parametrize(("cut", "threshold"), [("variance", 0.4), ("diameter", 1.2), ("radius", 0.7)])
def test_no_cluster_is_more_dispersed_than_the_threshold(cut, threshold):
    options = Options(method="ward", cut=cut, threshold=threshold, outliers=False)
    room = gather({word: word for word in KEYWORDS + PAIRS}, None, options, load_encoder("fast"))
    clusters = [rows for rows in members_of(ward.group(room, options).labels) if len(rows) > 1]
    assert len(clusters) >= 3
    points = centre(room.vectors, room.prompt_vector, gentle_mean(room.vectors))
    assert max(DISPERSIONS[cut](points[rows]) for rows in clusters) <= threshold


def test_a_branch_stops_the_first_time_that_it_is_refused():
    chain = Tree(np.array([1, 2, 3, 2, 3, 3], float))
    branches = ward._grow_branches(chain, lambda merge, left, right: merge != 1)
    assert sorted(branches.values()) == [[0, 1], [2], [3]]


def test_a_branchs_inertia_follows_from_the_tree():
    points = unit(np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32))
    assert ward._inertias(grow_tree(points, "ward"))[-1] == pytest.approx(50 * points.var(axis=0).sum(), rel=1e-4)


def test_the_gap_cut_needs_no_threshold_and_takes_none():
    assert texts(group(PAIRS, cut="gap")) == [["dog", "dogs"], ["guitar", "guitars"], ["pizza", "pizzas"]]
    with pytest.raises(IdeastackError, match=r"options\.threshold"):
        group(PAIRS, cut="gap", threshold=0.5)


def test_suggestions_are_the_nearest_new_candidates():
    result = group(PAIRS, candidates=["violin", "Dog", "puppy", "pasta", "???"], suggestions=1)
    found = {min(item.text for item in g.items): result.details["suggestions"][g.id] for g in result.groups}
    assert found == {"dog": ["puppy"], "pizza": ["pasta"], "guitar": ["violin"]}


def test_a_sentence_encoder_has_nothing_to_suggest_without_candidates():
    assert list(group(PAIRS).details["suggestions"].values()) == [[], [], []]


def test_an_axis_runs_from_small_to_large():
    axis = group(["huge", "tiny", "large", "small"], threshold=2, outliers=False).details["axes"]["g1"]
    assert {*axis[:2]} in ({"tiny", "small"}, {"huge", "large"})


@pytest.mark.parametrize("dimensions", [2, 20])
def test_an_axis_follows_a_line(dimensions):
    along = np.array([1, 4, 0, 3, 2], np.float32)
    assert main_axis(np.outer(along, np.ones(dimensions, np.float32))).tolist() == [2, 0, 4, 3, 1]


def test_the_dendrogram_shows_every_text_as_text():
    labels = labels_in(group([*PAIRS, "<script>&", "nul\x00 \uffff"]).details["dendrogram"])
    assert {*PAIRS, "<script>&", "nul\ufffd \ufffd"} <= set(labels)


def test_the_dendrogram_of_a_large_job_is_bounded():
    svg = group([f"{word} {number}" for word in PAIRS for number in range(60)]).details["dendrogram"]
    assert MAX_LINES < len(labels_in(svg)) < MAX_LINES + 10
    assert len(svg) < 60_000
