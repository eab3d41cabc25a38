"""A heading for each theme: the names of its largest members."""

from collections.abc import Sequence

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.renaming import MAX_NAME_CHARACTERS, unused_name
from ideastack_formats.results import NAME_SEPARATOR
from ideastack_models.arrays import Ints
from ideastack_models.naming.names import SHORT_WORDS, name_groups
from ideastack_models.text.tokens import split_words
from ideastack_models.themes.members import Members

# Both chosen by reading the headings of model-written rooms.
MOST_PARTS = 3
LEAST_SHARE = 0.3  # Of the largest member's items. A smaller member is not named, but for the second group.


def name_themes(members: Members, themes: Sequence[Ints], group_names: Sequence[str]) -> list[str]:
    """No two are the same. Each theme's members come largest first."""
    leading = [_leading(members, theme, len(group_names)) for theme in themes]
    names = dict(enumerate(group_names))
    names |= _loose_names(members, [at for some in leading for at in some if at not in names])
    headings, taken = [], set[str]()
    for some in leading:
        wishes = _wishes(members, [names[at] for at in some])
        heading = next((wish for wish in wishes if wish.casefold() not in taken), None) or unused_name([], taken)
        headings.append(heading)
        taken.add(heading.casefold())
    return headings


def _leading(members: Members, theme: Ints, groups: int) -> list[int]:
    """The members that a heading may name. A phrase from one long answer seldom reads well, so those are last."""
    is_large = members.items[theme] >= LEAST_SHARE * members.items[theme[0]]
    is_large[:2] |= theme[:2] < groups  # Or a heading over several groups would be only the name of one.
    large = theme[is_large].tolist()
    lengths = members.corpus.vocabulary.lengths
    return [at for at in large if at < groups or lengths[members.rows[at][0]] <= SHORT_WORDS][:MOST_PARTS] or large[:2]


def _loose_names(members: Members, loose: list[int]) -> dict[int, str]:
    if not loose:
        return {}
    clusters, typicality = [members.rows[at] for at in loose], np.ones(len(members.of_row), np.float32)
    names = name_groups(members.corpus, clusters, typicality, [None] * len(loose), Options())
    return dict(zip(loose, names, strict=True))


def _wishes(members: Members, names: list[str]) -> list[str]:
    """Headings, the best first. Of a name that has several parts, only the first is joined to other names."""
    if len(names) == 1:
        return names
    return [_joined(members, [name.partition(NAME_SEPARATOR)[0] or name for name in names]), *names]


def _joined(members: Members, names: list[str]) -> str:
    """The first name, with each other that fits and repeats no subject."""
    subject, heading = members.corpus.vocabulary.subject, names[0]
    for name in names[1:]:
        longer = heading + NAME_SEPARATOR + name
        if len(longer) <= MAX_NAME_CHARACTERS and subject(split_words(heading)).isdisjoint(subject(split_words(name))):
            heading = longer
    return heading
