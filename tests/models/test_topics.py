from xml.etree import ElementTree

import numpy as np
import pytest

import ideastack
from ideastack import IdeastackError
from ideastack_models.arrays import unit
from ideastack_models.methods import topics
from ideastack_models.text.tokens import split_words

REVIEWS = [
    "The waiter and the other waiter were slow.",
    "Waiters everywhere, and a pizza.",
    "The pizzas, the pizza, the terrace!",
    "Parking was 20 euros; my waiter was rude.",
]


def group(reviews=REVIEWS, **options):
    return ideastack.group(reviews, method="topics", model="fast", **options)


def words(reviews, **options):
    return {entry["word"] for entry in group(reviews, **options).details["before"]}


def test_words_count_as_the_most_frequent_of_their_cluster():
    result = group(factor=0.7)
    assert result.details["before"][:2] == [{"word": "waiter", "count": 3}, {"word": "pizza", "count": 2}]
    assert result.details["after"][:2] == [
        {"topic": "waiter", "group": "g1", "count": 4, "words": ["waiter", "waiters"], "mentions": ["0", "1", "3"]},
        {"topic": "pizza", "group": "g2", "count": 3, "words": ["pizza", "pizzas"], "mentions": ["1", "2"]},
    ]
    assert [(group.name, len(group.items)) for group in result.groups] == [("waiter", 2), ("pizza", 2)]


def test_ranking_again_loses_no_occurrence():
    before, after = (sum(entry["count"] for entry in group().details[key]) for key in ("before", "after"))
    assert before == after == 12


def test_a_factor_of_one_merges_nothing():
    assert group(factor=1).groups == []


def test_groups_can_be_named_by_several_words():
    assert set(group(factor=0.7, naming="nearest").groups[0].name.split(" | ")) == {"waiter", "waiters"}


def test_clusters_looser_than_the_average_are_dissolved():
    vectors = unit(np.array([[1, 0.01, 0], [1, 0, 0], [0, 1, 0.4], [0, 1, 0], [0, 0, -1]], np.float32))
    assert [rows.tolist() for rows in topics._tight_clusters(vectors, 0.6)] == [[0, 1]]


@pytest.mark.parametrize(
    ("review", "expected"),
    [
        ("The room wasn't clean, and we didn't like the war museum", {"room", "clean", "war", "museum"}),
        ("La comida y el camarero de los lunes", {"comida", "camarero", "lunes"}),
        ("A comida não é do garçom, nem uma sopa", {"comida", "garçom", "sopa"}),
        ("Die Suppe war kalt und der Kellner nicht", {"suppe", "kalt", "kellner"}),
        ("L'hôtel et le serveur sont dans la cuisine", {"hôtel", "serveur", "cuisine"}),
        ("Het bier en de soep waren niet koud", {"bier", "soep", "koud"}),
        ("Maten og suppen var ikke kald", {"maten", "suppen", "kald"}),
    ],
)
def test_each_core_language_is_detected(review, expected):
    assert words([review]) == expected


def test_languages_can_be_mixed_or_named():
    reviews = ["The soup and the beer", "Die Suppe und das Bier"]
    assert words(reviews) == words(reviews, language="en-GB, DE") == {"soup", "beer", "suppe", "bier"}
    assert "und" in words(reviews, language="en")
    with pytest.raises(IdeastackError, match="language: There are stop words for"):
        group(language="Klingon")


def test_stop_words_can_be_added_and_taken_away():
    assert words(["A good pizza at the restaurant", "no comment"], ignore=["Pizza", "No comment"], keep=["Good"]) == {
        "good",
        "restaurant",
    }
    assert words(["The hotel pool"], prompt="How was the hotel?") == {"pool"}


def test_a_word_keeps_its_combining_marks():
    assert split_words("हिन्दी, Café!") == ["हिन्दी", "café"]


def test_only_the_most_frequent_words_are_kept(monkeypatch):
    monkeypatch.setattr(topics, "MAX_WORDS", 2)
    assert words([*REVIEWS, "z" * 129] * 2) == {"waiter", "pizza"}


def test_the_chart_shows_both_rankings():
    labels = [text.text for text in ElementTree.fromstring(group(factor=0.7).details["chart"]).findall("{*}text")]
    assert labels[labels.index("waiter") + 1] == "3"
    assert labels[labels.index("waiter, waiters") + 1] == "4"
