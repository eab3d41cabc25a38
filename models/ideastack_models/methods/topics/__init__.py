"""What reviews talk about: their words are grouped, and counted again as topics."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ideastack_formats.items import Item, id_order
from ideastack_formats.languages import language_codes
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Result
from ideastack_models.arrays import Floats, Ints, members_of, unit
from ideastack_models.clustering.kmeans import kmeans
from ideastack_models.clustering.linkage import grow_tree
from ideastack_models.corpus import Corpus
from ideastack_models.encoders import Encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.methods.topics.chart import draw_rankings
from ideastack_models.naming.names import name_groups
from ideastack_models.pipeline import cohesion
from ideastack_models.text.cleaning import clean
from ideastack_models.text.frequencies import Frequencies
from ideastack_models.text.stop_words import stop_words
from ideastack_models.text.tokens import split_words

DEFAULT_FACTOR = 0.3  # How well topics find the groups of labelled rooms peaks from 0.2 to 0.3, and gently.
MAX_WORDS = 10_000  # The most frequent are kept; the tree over them takes 0.8 GB.
MAX_WORD_CHARACTERS = 128  # A word is its own id, and anything longer is no word.
LANGUAGE_SHARE = 0.05  # Of the words, from which a language counts as in use.
SAME_VECTOR = 0.01  # A Ward distance that is only rounding.


def group_words(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    reviews = _as_words(texts, options)
    counts = _count_words(reviews, prompt, options)
    words = heapq.nsmallest(MAX_WORDS, counts, key=lambda word: (-counts[word], word))
    corpus = _corpus_of(words, encoder)
    with one_blas_thread():
        clusters = _tight_clusters(unit(corpus.vectors), options.factor or DEFAULT_FACTOR)
        clusters.sort(key=lambda rows: (-sum(counts[corpus.texts[row]] for row in rows), rows[0]))
        groups = _as_groups(corpus, clusters, options)
    grouped = {item.id for group in groups for item in group.items}
    lone = [word for word in words if word not in grouped]
    topics = [_topic([item.id for item in group.items], group.id, counts) for group in groups]
    topics += [_topic([word], None, counts) for word in lone]
    topics.sort(key=lambda topic: (-topic["count"], topic["topic"]))
    _add_mentions(topics, reviews)
    before = [(word, counts[word]) for word in words]
    details = {
        "words": len(counts),
        "before": [{"word": word, "count": count} for word, count in before],
        "after": topics,
        "chart": draw_rankings(before, [[(word, counts[word]) for word in topic["words"]] for topic in topics]),
    }
    return Result(groups=groups, ungrouped=[Item(id=word, text=word) for word in lone], details=details)


def _as_words(texts: Mapping[str, str], options: Options) -> dict[str, str]:
    """Each review that is not ignored, by id, as its words with a space between."""
    ignored = set(map(_spaced, options.ignore))
    return {id: words for id in sorted(texts, key=id_order) if (words := _spaced(texts[id])) not in ignored}


def _spaced(text: str) -> str:
    return " ".join(split_words(clean(text)))


def _count_words(reviews: Mapping[str, str], prompt: str | None, options: Options) -> Counter[str]:
    """How often each word that says something occurs."""
    counts = Counter(word for words in reviews.values() for word in words.split())
    # Answers echo the question's words, whatever they are about.
    dropped = set(stop_words(_languages(counts, options)))
    dropped |= {*map(_spaced, options.ignore), *_spaced(prompt or "").split()}
    dropped -= {word for text in options.keep for word in _spaced(text).split()}
    for word in [word for word in counts if word in dropped or not _is_word(word)]:
        del counts[word]
    return counts


def _languages(counts: Counter[str], options: Options) -> list[str]:
    if options.language:
        return language_codes(options.language)
    return Frequencies(list(counts), np.array(list(counts.values()), np.float32)).main_languages(LANGUAGE_SHARE)


def _is_word(word: str) -> bool:
    shortest = 2 if word.isascii() else 1
    return shortest <= len(word) <= MAX_WORD_CHARACTERS and any(map(str.isalpha, word))


def _corpus_of(words: list[str], encoder: Encoder) -> Corpus:
    """The words that the encoder knows, still the most frequent first."""
    vectors = encoder.encode(words)
    known = np.flatnonzero(vectors.any(axis=1))
    return Corpus(
        texts=[words[row] for row in known],
        wordings=[words[row] for row in known],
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
    return kmeans(vectors, tree.cut(max(tree.heights[-max(k, 1)], SAME_VECTOR)))


def _as_groups(corpus: Corpus, clusters: Sequence[Ints], options: Options) -> list[Group]:
    if options.naming == "typical" or not clusters:
        names = [corpus.texts[rows[0]] for rows in clusters]
    else:
        typicality = corpus.typicality(clusters)
        central = [rows[np.argsort(-typicality[rows], kind="stable")] for rows in clusters]
        names = name_groups(corpus, central, typicality, [None] * len(clusters), options)
    return [
        Group(
            id=f"g{number}",
            name=name,
            cohesion=cohesion(corpus.vectors[rows], np.ones(len(rows), np.intp)),
            items=[corpus.items[row][0] for row in rows],
        )
        for number, (rows, name) in enumerate(zip(clusters, names, strict=True), 1)
    ]


def _topic(words: list[str], group: str | None, counts: Counter[str]) -> dict[str, Any]:
    count = sum(counts[word] for word in words)
    return {"topic": words[0], "group": group, "count": count, "words": words, "mentions": []}


def _add_mentions(topics: Sequence[dict[str, Any]], reviews: Mapping[str, str]) -> None:
    topic_of = {word: at for at, topic in enumerate(topics) for word in topic["words"]}
    for id, words in reviews.items():
        for at in {topic_of[word] for word in words.split() if word in topic_of}:
            topics[at]["mentions"].append(id)
