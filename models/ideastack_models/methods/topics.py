"""What reviews talk about: their words are grouped, and counted again as topics."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster

from ideastack_formats.items import Item, id_order
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Result
from ideastack_models.agglomeration import grow_tree
from ideastack_models.arrays import Floats, Ints, members_of, unit
from ideastack_models.cleaning import clean
from ideastack_models.cores import one_blas_thread
from ideastack_models.encoders import Encoder
from ideastack_models.names import name_groups
from ideastack_models.pictures.rankings import draw_rankings
from ideastack_models.pipeline import cohesion
from ideastack_models.plain.kmeans import centres_of, kmeans
from ideastack_models.room import Room
from ideastack_models.words import split_words, stop_words

DEFAULT_FACTOR = 0.3  # How well topics find the groups of labelled rooms peaks from 0.2 to 0.3, and gently.
MAX_WORDS = 10_000  # The most frequent are kept; the tree over them takes 0.8 GB.
MAX_WORD_CHARACTERS = 128  # A word is its own id, and anything longer is no word.
KMEANS_ROUNDS = 2  # The seeds are near a fixed point already.
SAME_VECTOR = 0.01  # A Ward distance that is only rounding.


def group_words(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    counts, mentions = _count_words(texts, prompt, options)
    words = sorted(counts, key=lambda word: (-counts[word], word))[:MAX_WORDS]
    room = _room_of(words, encoder)
    with one_blas_thread():
        clusters = _tight_clusters(unit(room.vectors), options.factor or DEFAULT_FACTOR)
        clusters.sort(key=lambda rows: (-sum(counts[room.texts[row]] for row in rows), rows[0]))
        groups = _as_groups(room, clusters, options)
    grouped = {item.id for group in groups for item in group.items}
    lone = [word for word in words if word not in grouped]
    topics = [_topic([item.id for item in group.items], group.id, counts, mentions) for group in groups]
    topics += [_topic([word], None, counts, mentions) for word in lone]
    topics.sort(key=lambda topic: (-topic["count"], topic["topic"]))
    before = [(word, counts[word]) for word in words]
    details = {
        "words": len(counts),
        "before": [{"word": word, "count": count} for word, count in before],
        "after": topics,
        "chart": draw_rankings(before, [[(word, counts[word]) for word in topic["words"]] for topic in topics]),
    }
    return Result(groups=groups, ungrouped=[Item(id=word, text=word) for word in lone], details=details)


def _count_words(
    texts: Mapping[str, str], prompt: str | None, options: Options
) -> tuple[Counter[str], dict[str, list[str]]]:
    """How often each word that says something occurs, and in which texts."""
    counts: Counter[str] = Counter()
    mentions = defaultdict(list)
    ignored = {" ".join(split_words(clean(text))) for text in options.ignore}
    for id in sorted(texts, key=id_order):
        words = split_words(clean(texts[id]))
        if " ".join(words) not in ignored:
            counts.update(words)
            for word in set(words):
                mentions[word].append(id)
    # Answers echo the question's words, whatever they are about.
    dropped = stop_words(options.language, counts) | ignored | set(split_words(clean(prompt or "")))
    dropped -= {word for text in options.keep for word in split_words(clean(text))}
    return Counter({word: count for word, count in counts.items() if word not in dropped and _is_word(word)}), mentions


def _is_word(word: str) -> bool:
    shortest = 2 if word.isascii() else 1
    return shortest <= len(word) <= MAX_WORD_CHARACTERS and any(map(str.isalpha, word))


def _room_of(words: list[str], encoder: Encoder) -> Room:
    """The words that the encoder knows, still the most frequent first."""
    vectors = encoder.encode(words)
    known = np.flatnonzero(vectors.any(axis=1))
    return Room(
        texts=[words[row] for row in known],
        items=[[Item(id=words[row], text=words[row])] for row in known],
        vectors=vectors[known],
        left_out=[],
        prompt="",
        prompt_vector=np.zeros(vectors.shape[1], np.float32),
        encoder=encoder,
    )


def _tight_clusters(vectors: Floats, factor: float) -> list[Ints]:
    """The clusters of two words or more that are no looser than their average."""
    clusters = [rows for rows in members_of(_cluster(vectors, round(len(vectors) * factor))) if len(rows) > 1]
    looseness = [np.linalg.norm(vectors[rows] - vectors[rows].mean(axis=0), axis=1).mean() for rows in clusters]
    average = np.mean(looseness, dtype=np.float64) if clusters else 0
    return [rows for rows, loose in zip(clusters, looseness, strict=True) if loose <= average]


def _cluster(vectors: Floats, k: int) -> Ints:
    """k-means, seeded from Ward's tree: for thousands of centres that is far quicker than k-means++."""
    if k >= len(vectors) or len(vectors) < 2:
        return np.arange(len(vectors))
    tree = grow_tree(vectors, "ward")
    seeds = fcluster(tree, max(tree[-max(k, 1), 2], SAME_VECTOR), "distance") - 1
    return kmeans(vectors, centres_of(vectors, seeds), KMEANS_ROUNDS)


def _as_groups(room: Room, clusters: Sequence[Ints], options: Options) -> list[Group]:
    if options.naming == "typical" or not clusters:
        names = [room.texts[rows[0]] for rows in clusters]
    else:
        typicality = room.typicality(clusters)
        central = [rows[np.argsort(-typicality[rows], kind="stable")] for rows in clusters]
        names = name_groups(room, central, [None] * len(clusters), options)
    return [
        Group(
            id=f"g{number}",
            name=name,
            cohesion=cohesion(room.vectors[rows], np.ones(len(rows), np.intp)),
            items=[room.items[row][0] for row in rows],
        )
        for number, (rows, name) in enumerate(zip(clusters, names, strict=True), 1)
    ]


def _topic(words: list[str], group: str | None, counts: Counter[str], mentions: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "topic": words[0],
        "group": group,
        "count": sum(counts[word] for word in words),
        "words": words,
        "mentions": sorted({id for word in words for id in mentions[word]}, key=id_order),
    }
