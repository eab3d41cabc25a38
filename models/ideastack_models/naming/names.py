"""A name for each group: one of its answers, or a span of one."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.renaming import as_shown, unused_name
from ideastack_formats.results import NAME_SEPARATOR
from ideastack_models.arrays import Floats, Ints, members_of, unit
from ideastack_models.clustering.kmeans import kmeans
from ideastack_models.clustering.linkage import grow_tree
from ideastack_models.corpus import Corpus
from ideastack_models.naming.key_phrases import KeyPhrases

# An answer of up to so many words and characters can be read at a glance. A longer one is a sentence.
SHORT_WORDS, SHORT_CHARACTERS = 6, 40
# What a name gives up in cosine to its group's mean. Chosen by reading the names of labelled rooms' groups.
PER_VAGUENESS = (
    0.5  # Times its cosine to the whole job's mean. Words that the encoder barely knows are near everything.
)
PER_CHARACTER = 0.003
IF_A_SENTENCE = 0.06
IF_MISSPELT = 1.0  # Three slips of a word are more typical of each other than the word is.
PER_RARITY = 0.04  # For each step of the Zipf scale that its rarest word is below FAMILIAR.
FAMILIAR = 3.5
PER_REPEAT = 0.05  # What it gains for each doubling of the people who sent it.
IF_LOUD = 0.2  # An emoji, a shout or markup, where plain words would do.
CANDIDATES = 200  # Only a group's most typical members compete.
DIVERSE_SAMPLE = 500
DIVERSE_ROUNDS = 5


def name_groups(
    corpus: Corpus, clusters: Sequence[Ints], typicality: Floats, given: Sequence[str | None], options: Options
) -> list[str]:
    """A name for each cluster, whose rows come most typical first. No two are the same."""
    taken = {name.casefold() for name in given if name}
    merits, phrases = _merits(corpus, clusters, typicality), KeyPhrases(corpus)
    names = []
    for rows, name in zip(clusters, given, strict=True):
        if name is None and options.naming in ("nearest", "diverse"):
            size = options.name_size
            members = rows[:size] if options.naming == "nearest" else _spread(corpus, rows, size)
            parts = (unused_name(_wishes(corpus, rows, [row], phrases), ()) for row in members.tolist())
            name = NAME_SEPARATOR.join(dict.fromkeys(parts))
            name = None if name.casefold() in taken else name
        if name is None:
            best = rows[np.argsort(-merits[rows], kind="stable")].tolist()
            name = unused_name(_wishes(corpus, rows, best, phrases), taken)
        taken.add(name.casefold())
        names.append(name)
    return names


def _merits(corpus: Corpus, clusters: Sequence[Ints], typicality: Floats) -> Floats:
    """For each row, how well it would name its cluster: typical, common, short and well spelt."""
    rows, vocabulary = np.concatenate([rows[:CANDIDATES] for rows in clusters]), corpus.vocabulary
    lengths = np.array([len(corpus.texts[row]) for row in rows.tolist()])
    merits = np.full(len(corpus.texts), -np.inf, np.float32)
    merits[rows] = (
        typicality[rows]
        - PER_VAGUENESS * (corpus.vectors @ corpus.vectors.mean(axis=0))[rows].round(3)
        + PER_REPEAT * np.log2(corpus.counts[rows])
        - PER_CHARACTER * np.minimum(lengths, SHORT_CHARACTERS)
        - IF_A_SENTENCE * ((lengths > SHORT_CHARACTERS) | (vocabulary.lengths[rows] > SHORT_WORDS))
        - IF_MISSPELT * vocabulary.misspelt[rows]
        - PER_RARITY * np.maximum(FAMILIAR - vocabulary.rarest[rows], 0)
        - IF_LOUD * np.array([_is_loud(corpus, row) for row in rows.tolist()])
    )
    return merits


def _is_loud(corpus: Corpus, row: int) -> bool:
    text, items = corpus.texts[row], corpus.items[row]
    return text[-1] == "!" or (items[0].text != text and all(" ".join(item.text.split()) != text for item in items))


def _wishes(corpus: Corpus, rows: Ints, best: list[int], phrases: KeyPhrases) -> Iterator[str]:
    """Names for the cluster of `rows`, from these members: each itself or, from the first sentence on, key phrases."""
    for at, row in enumerate(best):
        text = _as_typed(corpus, row)
        if len(text) > SHORT_CHARACTERS or text.count(" ") >= SHORT_WORDS:
            yield from phrases.of(rows, best[at:])
            yield from (_as_typed(corpus, other) for other in best[at:])
            return
        yield text


def _as_typed(corpus: Corpus, row: int) -> str:
    """The row's commonest spelling; among equals, words before emoji, and then the calmest and shortest."""
    if len(corpus.items[row]) == 1:
        return as_shown(corpus.items[row][0].text)
    typed = Counter(as_shown(item.text) for item in corpus.items[row])
    read = corpus.texts[row].casefold()
    return min(typed, key=lambda text: (-typed[text], text.casefold() != read, text.isupper(), len(text), text))


def _spread(corpus: Corpus, rows: Ints, size: int) -> Ints:
    """The member nearest each centre of a k-means inside the group, the largest part's first."""
    if len(rows) <= size:
        return rows
    rows = rows[:: -(-len(rows) // DIVERSE_SAMPLE)]
    vectors = corpus.vectors[rows]
    seeds = grow_tree(unit(vectors - vectors.mean(axis=0)), "average").after(len(rows) - size)
    parts = sorted(members_of(kmeans(vectors, seeds, DIVERSE_ROUNDS)), key=len, reverse=True)
    return rows[[part[np.round(vectors[part] @ vectors[part].mean(axis=0), 3).argmax()] for part in parts]]
