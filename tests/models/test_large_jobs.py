"""Past the sample, a job gets the same care as a room. The texts are the package's model-written ones."""

import random
from itertools import pairwise

import pytest
from sklearn.metrics import adjusted_rand_score

import ideastack
from ideastack_models.fitting.data import written_rooms
from ideastack_models.methods.elbow import SAMPLE_SIZE

APART = [
    *[("2 hours", "five hours"), ("more homework", "less homework"), ("too easy", "too hard")],
    *[("zu laut", "zu leise"), ("więcej przerw", "mniej przerw")],
]
TOGETHER = [("two hours", "2 hours"), ("swiming", "swimming")]


def texts_of(*suites):
    return sorted({text for room in written_rooms() if room.suite in suites for text in room.labels})


def clusters(result):
    return [label if label >= 0 else -1 - at for at, label in enumerate(result.labels)]


@pytest.mark.parametrize("size", [SAMPLE_SIZE // 2, 1000, 2500])
@pytest.mark.parametrize("seed", range(2))
def test_opposites_amounts_and_slips_are_minded_at_any_size(size, seed):
    others = random.Random(seed).sample(texts_of("classroom", "wordclouds"), size)
    texts = [*(text for pair in APART + TOGETHER for text in pair), *others, *["yes"] * 9, *["no"] * 9]
    label = dict(zip(texts, clusters(ideastack.group(texts)), strict=True))
    assert [pair for pair in [*APART, ("yes", "no")] if label[pair[0]] == label[pair[1]]] == []
    assert [pair for pair in TOGETHER if label[pair[0]] != label[pair[1]]] == []


def test_the_groups_do_not_jump_where_the_sample_ends():
    texts = random.Random(0).sample(texts_of("surveys"), SAMPLE_SIZE + 150)
    sizes = range(SAMPLE_SIZE - 150, SAMPLE_SIZE + 151, 100)
    results = [clusters(ideastack.group(texts[:size])) for size in sizes]
    before, across, after = (adjusted_rand_score(less, more[: len(less)]) for less, more in pairwise(results))
    assert across > min(before, after) - 0.1


def test_the_levels_of_a_large_job_nest():
    texts = texts_of("surveys")
    levels = [clusters(ideastack.group(texts, detail=detail)) for detail in range(-2, 3)]
    for coarser, finer in pairwise(levels):
        assert len(set(zip(coarser, finer, strict=True))) == len(set(finer)) > len(set(coarser))


def test_max_groups_ungroups_nothing_and_pours_nothing_into_no_idea():
    blank = ["no idea", "don't know", "I do not know", "no comment", "dunno"]
    texts = [*blank, *texts_of("surveys")]
    free, limited = ideastack.group(texts), ideastack.group(texts, max_groups=12)
    assert len(limited.groups) == 12 < len(free.groups)
    assert {item.id for item in limited.ungrouped} <= {item.id for item in free.ungrouped}
    before, after = (result.groups[result.labels[0]].items for result in (free, limited))
    assert len(after) < len(before) + 20
