"""The textbook steps, against SciPy's, NumPy's and scikit-learn's own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from ideastack_models.arrays import unit
from ideastack_models.clustering.kmeans import centres_of, kmeans
from ideastack_models.clustering.linkage import grow_tree
from ideastack_models.clustering.svd import main_axes, svd


def blobs(seed, size, dimensions=40, topics=5):
    generator = np.random.default_rng(seed)
    centres = generator.standard_normal((topics, dimensions))
    return unit((centres[np.arange(size) % topics] + 0.4 * generator.standard_normal((size, dimensions))).astype("f4"))


@given(seed=st.integers(0, 99), size=st.integers(2, 40), height=st.floats(0, 1.5))
def test_a_cut_is_scipys(seed, size, height):
    points = blobs(seed, size)
    theirs = fcluster(linkage(points, "average", "cosine"), height, "distance")
    assert adjusted_rand_score(grow_tree(points, "average").cut(height), theirs) == 1


@pytest.mark.parametrize(("size", "rank"), [(10, None), (200, None), (200, 12)])
def test_the_svd_finds_the_largest_singular_values(size, rank):
    points = blobs(0, size)
    axes = main_axes(points, rank)
    np.testing.assert_allclose(axes.T @ axes, np.eye(axes.shape[1]), atol=1e-3)
    expected = np.linalg.svd(points, compute_uv=False)[:3]
    np.testing.assert_allclose(np.linalg.norm(svd(points, rank), axis=0)[:3], expected, rtol=0.02)


def test_kmeans_ends_where_scikit_learns_does():
    points, seeds = blobs(1, 100), np.arange(100) // 25
    theirs = KMeans(4, init=centres_of(points, seeds), n_init=1, tol=0).fit_predict(points)
    assert adjusted_rand_score(kmeans(points, seeds, 50), theirs) == 1
