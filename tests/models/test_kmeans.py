import pytest

import ideastack

KINDS = [
    ["apple", "banana", "lemon", "mango"],
    ["car", "truck", "bus", "van"],
    ["violin", "piano", "guitar", "cello"],
]
TAGS = [tag for tags in KINDS for tag in tags]


def group(texts, **options):
    return ideastack.group(texts, method="kmeans", model="fast", **options)


def test_the_elbow_finds_the_kinds():
    result = group(TAGS)
    assert sorted(sorted(item.text for item in group.items) for group in result.groups) == sorted(map(sorted, KINDS))
    assert result.details == {"k": 3}


@pytest.mark.parametrize("k", [1, 2, 5, 12])
def test_n_groups_fixes_k(k):
    result = group(TAGS, n_groups=k)
    assert result.details["k"] == len(result.groups) + len(result.ungrouped) == k


def test_k_is_never_more_than_the_distinct_texts():
    assert group(TAGS * 2, n_groups=100).details["k"] == len(TAGS)
