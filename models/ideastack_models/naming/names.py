"""Names for groups, in the room's own words."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.renaming import MAX_NAME_CHARACTERS, unused_name
from ideastack_formats.results import NAME_SEPARATOR
from ideastack_models.arrays import Floats, Ints, chunks, members_of
from ideastack_models.clustering.kmeans import centres_of, kmeans
from ideastack_models.corpus import Corpus
from ideastack_models.methods.elbow.weights import weights_for
from ideastack_models.trees import Tree

# What a name gives up in cosine to its group's mean. Chosen by reading the names of labelled rooms' groups.
PER_CHARACTER = 0.003
IF_CUT_SHORT = 0.1
PER_GARBLE = 0.03  # For each unit of log-odds that it is misspelt.
IF_RETYPED = 1.0  # Three slips of a word are more typical of each other than the word is.
IF_NOT_AS_READ = 0.02  # An emoji or a shout, where a plain word would do.
CANDIDATES = 200  # Only a group's most typical members compete.
DIVERSE_SAMPLE = 500
DIVERSE_ROUNDS = 5


def name_groups(
    corpus: Corpus, clusters: Sequence[Ints], given: Sequence[str | None], options: Options, retyped: Sequence[int] = ()
) -> list[str]:
    """A name for each cluster, whose rows come most typical first. No two are the same."""
    taken = {name.casefold() for name in given if name}
    merits = _merits(corpus, clusters, retyped) if options.naming == "typical" and clusters else None
    names = []
    for rows, name in zip(clusters, given, strict=True):
        if name is None:
            if merits is not None:
                name = unused_name(_as_typed(corpus, rows[np.argsort(-merits[rows], kind="stable")]), taken)
            else:
                size = options.name_size
                name = _joined(
                    corpus, rows[:size] if options.naming == "nearest" else _spread(corpus, rows, size), taken
                )
            taken.add(name.casefold())
        names.append(name)
    return names


def _merits(corpus: Corpus, clusters: Sequence[Ints], retyped: Sequence[int]) -> Floats:
    """For each row, how well it would name its cluster: typical, short and well spelt."""
    rows = np.concatenate([rows[:CANDIDATES] for rows in clusters])
    lengths = np.array([len(corpus.texts[row]) for row in rows.tolist()])
    altered = np.array([corpus.texts[row] not in (item.text for item in corpus.items[row]) for row in rows.tolist()])
    merits = np.full(len(corpus.texts), -np.inf, np.float32)
    merits[rows] = corpus.typicality(clusters)[rows] - IF_NOT_AS_READ * altered
    merits[rows] -= PER_CHARACTER * np.minimum(lengths, 2 * MAX_NAME_CHARACTERS) + IF_CUT_SHORT * (
        lengths > MAX_NAME_CHARACTERS
    )
    merits[list(retyped)] -= IF_RETYPED
    if weights := weights_for(corpus.encoder):
        for part in chunks(len(merits)):
            merits[part] -= PER_GARBLE * np.maximum(weights.probes.garbled(corpus.vectors[part]), 0)
    return merits


def _as_typed(corpus: Corpus, rows: Ints) -> Iterator[str]:
    """Each row's commonest spelling; among equals, words before emoji, and then the calmest and shortest."""
    for row in rows:
        typed = Counter(" ".join(item.text.split()) for item in corpus.items[row])
        read = corpus.texts[row].casefold()
        yield min((-count, text.casefold() != read, text.isupper(), len(text), text) for text, count in typed.items())[
            -1
        ]


def _joined(corpus: Corpus, rows: Ints, taken: set[str]) -> str:
    name = NAME_SEPARATOR.join(dict.fromkeys(unused_name([text], ()) for text in _as_typed(corpus, rows)))
    return unused_name(_as_typed(corpus, rows), taken) if name.casefold() in taken else name


def _spread(corpus: Corpus, rows: Ints, size: int) -> Ints:
    """The member nearest each centre of a k-means inside the group, the largest part's first."""
    if len(rows) <= size:
        return rows
    rows = rows[:: -(-len(rows) // DIVERSE_SAMPLE)]
    vectors = corpus.vectors[rows]
    offsets = vectors - vectors.mean(axis=0)
    start = Tree(offsets @ offsets.T).after(len(rows) - size)
    parts = sorted(members_of(kmeans(vectors, centres_of(vectors, start), DIVERSE_ROUNDS)), key=len, reverse=True)
    return rows[[part[np.round(vectors[part] @ vectors[part].mean(axis=0), 3).argmax()] for part in parts]]
