"""The further groups that an answer speaks of: each of its clauses is placed as if it were an answer."""

from collections.abc import Sequence

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.codebook.centroids import Space
from ideastack_models.codebook.classifier import Classifier, classifier_for
from ideastack_models.codebook.clauses import clauses
from ideastack_models.codebook.codes import distinct_seeds
from ideastack_models.corpus import Corpus
from ideastack_models.methods.elbow.weights import weights_for
from ideastack_models.text.cleaning import bare, fold

# A clause counts for a code by its own fit and the whole answer's support, which adds 0.01 to the micro F1.
# By cross-validation on coded comments.
CLAUSE_FIT = 0.7
SUPPORT = 6
WITH_SUPPORT = 1.5
# To the centroid of a group that is no code. In labelled rooms with some answers joined, two thirds of these are right.
CLAUSE_NEARNESS = 0.7
NON_ANSWER = 0.5  # The chance from which a clause is an aside, as in "not sure, maybe pizza".
AT_ONCE = 1024


def further_groups(
    corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Ints], options: Options
) -> list[list[int]]:
    """For each row of the corpus, positions in `groups`, without its own. `clusters` has each group's rows."""
    found = [(row, clause) for row, text in enumerate(corpus.wordings) for clause in clauses(text)]
    further: list[set[int]] = [set() for _ in corpus.texts]
    if groups and found:
        placer = _Placer(corpus, groups, clusters, options)
        for part in chunks(len(found), AT_ONCE):
            rows, texts = zip(*found[part], strict=True)
            for row, at in zip(rows, placer.place(texts, np.array(rows)).tolist(), strict=True):
                further[row].add(at)
        for at, members in enumerate(clusters):
            for row in members.tolist():
                further[row].discard(at)
    return [sorted(positions - {-1}) for positions in further]


class _Placer:
    def __init__(self, corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Ints], options: Options) -> None:
        self._corpus, self._probes = corpus, weights_for(corpus.encoder).probes
        self._space = Space.of(corpus.encoder, self._probes.meanings)
        self._centroids = np.stack([self._centroid(rows) for rows in clusters])
        self._classifier = classifier_for(corpus, options, self._probes.meanings)
        positions = {group.name: at for at, group in enumerate(groups)}
        self._of_seed = np.array([positions.get(name, -1) for name in distinct_seeds(options.seeds)], np.intp)
        self._said = {bare(fold(corpus.wordings[row])): at for at, rows in enumerate(clusters) for row in rows.tolist()}

    def place(self, texts: Sequence[str], rows: Ints) -> Ints:
        """Each clause's group, or -1: that of an answer that says just this, else by the codebook, else the nearest."""
        vectors = self._corpus.encoder.encode(texts)
        nearness = self._space.nearness(self._space.points(vectors), self._centroids)
        places = np.where(nearness.max(axis=1) > CLAUSE_NEARNESS, nearness.argmax(axis=1), -1)
        if self._classifier:
            places[np.isin(places, self._of_seed[self._classifier.codes])] = -1  # It has the last word on its codes.
            coded, codes = self._coded(self._classifier, texts, vectors, rows)
            places[coded] = self._of_seed[codes]
        places = np.array([self._said.get(bare(fold(text)), at) for text, at in zip(texts, places, strict=True)])
        return np.where(self._probes.non_answer.chance(vectors) > NON_ANSWER, -1, places)

    def _coded(self, classifier: Classifier, texts: Sequence[str], vectors: Floats, rows: Ints) -> tuple[Ints, Ints]:
        """The clauses that have a code, and those codes."""
        codes, fits = classifier.predict(texts, texts, vectors)
        coded = np.flatnonzero(fits > CLAUSE_FIT)
        if len(coded):
            wholes = [self._corpus.wordings[row] for row in rows[coded]]
            support = classifier.support(wholes, self._corpus.vectors[rows[coded]], codes[coded])
            coded = coded[fits[coded] + SUPPORT * support > WITH_SUPPORT]
        return coded, codes[coded]

    def _centroid(self, rows: Ints) -> Floats:
        sums = [self._space.points(self._corpus.vectors[rows[part]]).sum(axis=0) for part in chunks(len(rows))]
        centroid: Floats = np.sum(sums, axis=0) / len(rows)
        return centroid
