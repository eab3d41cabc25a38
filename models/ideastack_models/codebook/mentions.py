"""The further groups that an answer speaks of."""

from collections.abc import Sequence

from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Ints
from ideastack_models.corpus import Corpus


def further_groups(
    corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Ints], options: Options
) -> list[list[int]]:
    """For each row of the corpus, positions in `groups`, without its own. `clusters` has each group's rows."""
    return [[] for _ in corpus.texts]
