import numpy as np
import pytest
from sentence_transformers import CrossEncoder as TorchCrossEncoder
from sklearn.metrics import adjusted_rand_score

import ideastack
from ideastack import IdeastackError
from ideastack_formats.judges import BatchJudge
from ideastack_formats.models import JUDGES
from ideastack_models.methods.kwikbucks.cross_encoder import CrossEncoder

# Kinds that an encoder sees only in part.
KINDS = {
    "flies": ["Eagle", "bat", "bee", "helicopter", "kite", "sparrow", "jet", "butterfly"],
    "swims": ["Shark", "whale", "submarine", "salmon", "canoe", "dolphin", "ferry", "trout"],
    "rolls": ["Truck", "bicycle", "ball", "tram", "skateboard", "marble", "bus", "barrel"],
    "grows": ["OAK", "rose", "wheat", "cactus", "moss", "tulip", "pine", "fern"],
}
KIND = {text: kind for kind, texts in KINDS.items() for text in texts}
PAIRS = [
    ("I forgot my password", "I can't remember my password"),
    ("I forgot my password", "The parcel never arrived"),
    ("a dog", "a puppy"),
    ("Wo ist mein Paket?", "Mein Paket ist nie angekommen"),
    ("The waiter was rude. " * 150, "rude staff"),
    ("The waiter was rude. " * 150, "The soup was cold. " * 120),
]


def knowing(first, second):
    return KIND[first] == KIND[second]


def group(texts=KIND, **options):
    return ideastack.group(list(texts), method="kwikbucks", model="fast", **options)


def score(result):
    labels = [-1 - at if label < 0 else label for at, label in enumerate(result.labels)]
    return adjusted_rand_score(list(KIND.values()), labels)


@pytest.mark.parametrize("budget", [0, 1, 7, 32, 96, 5000])
@pytest.mark.parametrize("verdict", [knowing, lambda a, b: True, lambda a, b: False, lambda a, b: len(a + b) % 2])
def test_it_keeps_to_the_budget_and_asks_nothing_twice(budget, verdict):
    asked = []
    result = group(judge=lambda a, b: asked.append(frozenset((a, b))) or verdict(a, b), budget=budget)
    assert len(set(asked)) == len(asked) == result.details["spent"] <= result.details["budget"] == budget
    assert all(len(pair) == 2 for pair in asked)


def test_the_score_rises_with_the_budget():
    scores = [score(group(judge=knowing, budget=per_text * len(KIND))) for per_text in (0, 3, 10)]
    assert scores[0] < scores[1] <= scores[2] == 1


def test_with_no_budget_the_weak_signal_decides():
    assert group(["dog", "dogs", "invoice"], judge=knowing, budget=0).labels == [0, 0, -1]


def test_the_judge_overrules_the_weak_signal():
    assert group(judge=lambda a, b: False, budget=5000).groups == []
    assert group(["dog", "dogs"], judge=lambda a, b: False, budget=1).groups == []
    assert set(group(judge=lambda a, b: True).labels) == {0}


def test_a_score_counts_as_yes_from_a_half():
    assert group(judge=lambda a, b: np.float32(0.5 if knowing(a, b) else 0.49)).labels == group(judge=knowing).labels


def test_a_batch_judge_gets_batches():
    sizes = []
    judge = BatchJudge(lambda pairs: sizes.append(len(pairs)) or np.array([knowing(*pair) for pair in pairs]))
    assert group(judge=judge).labels == group(judge=knowing).labels
    assert len(sizes) < sum(sizes) / 3


def test_batches_grow_although_the_clusters_are_few():
    sizes = []
    group(map(str, range(400)), judge=BatchJudge(lambda pairs: sizes.append(len(pairs)) or [True] * len(pairs)))
    assert len(sizes) < 60


@pytest.mark.parametrize(
    ("judge", "cause"),
    [
        (lambda a, b: "no", "True, False or a score"),
        (lambda a, b: None, "True, False or a score"),
        (lambda a, b: 3.5, "True, False or a score"),
        (BatchJudge(lambda pairs: []), "0 answers"),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "not a cross-encoder"),
        (7, "A judge is"),
        (None, "needs a judge"),
    ],
)
def test_a_bad_judge_is_refused(judge, cause):
    with pytest.raises(IdeastackError, match=cause) as refusal:
        group(judge=judge)
    assert refusal.value.field.endswith("judge")


def test_a_cross_encoder_knows_a_paraphrase():
    assert group([*PAIRS[0], PAIRS[1][1]], judge=JUDGES[0]).labels == [0, 0, -1]


@pytest.mark.parametrize("name", JUDGES)
def test_a_cross_encoder_agrees_with_sentence_transformers_in_any_batch(name):
    model = CrossEncoder(name)
    expected = TorchCrossEncoder(name, device="cpu").predict(PAIRS, activation_fn=lambda logits: logits)
    np.testing.assert_allclose(model.logits(PAIRS), expected, atol=0.3)
    assert model.logits(PAIRS[:4]).tolist() == [model.logits([pair])[0] for pair in PAIRS[:4]]
