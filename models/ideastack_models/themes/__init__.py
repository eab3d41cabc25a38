"""A second level of headings, over the groups and the loose answers."""

from collections.abc import Sequence

from ideastack_formats.options import Options
from ideastack_formats.results import Group, Theme
from ideastack_models.arrays import Ints
from ideastack_models.corpus import Corpus


def find_themes(corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Ints], options: Options) -> list[Theme]:
    """`clusters` has each group's rows, the most typical first. The corpus's other rows are the loose answers."""
    return [Theme(name=group.name, groups=[group.id], items=[]) for group in groups]
