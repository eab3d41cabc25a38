import numpy as np
import pytest
from scipy.spatial.distance import pdist

import ideastack
from ideastack_models.arrays import unit
from ideastack_models.clustering.linkage import cosine_distances

KINDS = [
    ["pizza", "pasta", "burger", "sandwich"],
    ["guitar", "piano", "violin", "drums"],
    ["dog", "puppy", "cat", "kitten"],
    ["car", "truck", "bus", "vehicle"],
]
TAGS = [tag for kind in KINDS for tag in kind]


def group(tags=TAGS, **options):
    return ideastack.group(tags, method="threshold", model="fast", **options)


def texts(result):
    return sorted(sorted(item.text for item in group.items) for group in result.groups)


def test_max_groups_finds_the_categories():
    assert texts(group(max_groups=4)) == sorted(map(sorted, KINDS))


@pytest.mark.parametrize("max_groups", [1, 2, 3, 4])
def test_max_groups_takes_the_lowest_threshold_that_fits(max_groups):
    result = group(max_groups=max_groups)
    assert len(result.groups) == max_groups
    assert group(threshold=result.details["threshold"]).labels == result.labels
    assert len(group(threshold=result.details["threshold"] - 0.001).groups) > max_groups


def test_repeated_tags_count_towards_max_groups():
    result = group(TAGS * 2, max_groups=6)
    assert len(result.groups) == 6
    assert not result.ungrouped


def test_a_limit_that_is_never_reached_changes_nothing():
    assert texts(group(max_groups=100)) == texts(group())


def test_a_given_threshold_is_raised_only_if_it_gives_too_many_groups():
    assert group(threshold=0.01, max_groups=2).details["threshold"] == 0.01
    assert len(group(threshold=0.8, max_groups=2).groups) == 2


def test_the_threshold_runs_from_no_group_to_one():
    assert group(threshold=0.01).groups == []
    assert texts(group(threshold=2)) == [sorted(TAGS)]


def test_two_synonyms_alone_are_joined_and_two_strangers_are_not():
    assert group(["hiking", "a hike"]).labels == [0, 0]
    assert group(["hiking", "invoice"]).labels == [-1, -1]


def test_distances_are_scipys():
    points = unit(np.random.default_rng(0).normal(size=(600, 8)).astype(np.float32))
    np.testing.assert_allclose(cosine_distances(points), pdist(points, "cosine"), atol=1e-5)
