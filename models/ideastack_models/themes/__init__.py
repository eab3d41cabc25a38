"""A second level of headings, over the groups and the loose answers."""

from collections.abc import Sequence

import numpy as np

from ideastack_formats.items import id_order
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Theme
from ideastack_models.arrays import Ints
from ideastack_models.corpus import Corpus
from ideastack_models.themes.headings import name_themes
from ideastack_models.themes.members import Members
from ideastack_models.themes.partitioning import partition


def find_themes(corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Ints], options: Options) -> list[Theme]:
    """The largest first. `clusters` has each group's rows, and the corpus's other rows are the loose answers."""
    if not corpus.texts:
        return []
    members = Members(corpus, clusters)
    parts = partition(members)
    themes = []
    for name, part in zip(name_themes(members, parts, [group.name for group in groups]), parts, strict=True):
        ids = [groups[at].id for at in np.sort(part[part < len(groups)]).tolist()]
        loose = (item.id for at in part[part >= len(groups)].tolist() for item in corpus.items[members.rows[at][0]])
        themes.append(Theme(name=name, groups=ids, items=sorted(loose, key=id_order)))
    return themes
