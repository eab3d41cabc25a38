"""The methods as their authors describe them, on sentence-transformers, scikit-learn and SciPy."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances_argmin

from ideastack_models.arrays import Ints, members_of


def group_tags(model: Any, tags: Sequence[str], max_groups: int, name_size: int = 3) -> tuple[Ints, list[str]]:
    """Each tag's label, and a `diverse` name for each group of two or more."""
    vectors = model.encode(list(tags), normalize_embeddings=True, show_progress_bar=False)
    labels = AgglomerativeClustering(max_groups, metric="cosine", linkage="average").fit_predict(vectors)
    names = []
    for rows in members_of(labels):
        if len(rows) > 1:
            centres = KMeans(min(name_size, len(rows)), random_state=0).fit(vectors[rows]).cluster_centers_
            names.append(" | ".join(tags[row] for row in rows[pairwise_distances_argmin(centres, vectors[rows])]))
    return labels, names


def rank_topics(
    model: Any, reviews: Sequence[str], stop_words: Collection[str], factor: float
) -> list[tuple[str, set[int]]]:
    """Each topic's most frequent word and the reviews that mention it, the most frequent topic first."""
    counter = CountVectorizer(stop_words=list(stop_words), token_pattern=r"\b(?!\d+\b)\w\w+\b")
    table = counter.fit_transform(reviews).tocsc()
    words, counts = counter.get_feature_names_out(), np.asarray(table.sum(axis=0)).ravel()
    vectors = model.encode(list(words), normalize_embeddings=True, show_progress_bar=False)
    kmeans = KMeans(round(len(words) * factor), random_state=0).fit(vectors)
    distances = np.linalg.norm(vectors - kmeans.cluster_centers_[kmeans.labels_], axis=1)
    clusters = members_of(kmeans.labels_)
    average = np.mean([distances[rows].mean() for rows in clusters if len(rows) > 1])
    topics = [part for rows in clusters for part in ([rows] if distances[rows].mean() <= average else rows[:, None])]
    topics.sort(key=lambda rows: -counts[rows].sum())
    return [(words[rows[counts[rows].argmax()]], set(table[:, rows].indices.tolist())) for rows in topics]
