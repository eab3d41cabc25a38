"""What themes are made of: the groups, and then the loose answers."""

from collections.abc import Sequence

import numpy as np

from ideastack_models.arrays import Floats, Ints, unit
from ideastack_models.corpus import Corpus


class Members:
    """Each is some rows of the corpus. A loose answer is one row."""

    def __init__(self, corpus: Corpus, clusters: Sequence[Ints]) -> None:
        self.corpus = corpus
        self.of_row: Ints = np.full(len(corpus.texts), -1)
        for at, rows in enumerate(clusters):
            self.of_row[rows] = at
        loose = np.flatnonzero(self.of_row < 0)
        self.of_row[loose] = len(clusters) + np.arange(len(loose))
        self.rows: list[Ints] = [*clusters, *loose[:, None]]
        self.texts: Ints = np.bincount(self.of_row)  # How many each has.
        self.items: Ints = np.bincount(self.of_row, corpus.counts).astype(np.intp)

    def __len__(self) -> int:
        return len(self.rows)

    def vectors(self, some: Ints) -> Floats:
        """The direction of each one's mean."""
        return unit(self.corpus.totals([self.rows[at] for at in some.tolist()]))
