import ideastack

HIKES = ["go hiking", "a long hike", "hiking in the hills", "hike a trail"]
FILMS = ["watch a film", "go to the cinema", "see a movie", "movie night"]


def group(**options):
    return ideastack.group(HIKES + FILMS, method="hdbscan", model="fast", **options)


def test_dense_clusters_are_found():
    found = [{item.text for item in group.items} for group in group(min_group_size=3).groups]
    assert sorted(found, key=min) == [set(HIKES), set(FILMS)]


def test_no_cluster_is_smaller_than_asked():
    assert group(min_group_size=5).groups == group(min_group_size=50).groups == []
