"""Names that are made without a model: after a withdrawal, and for a host's new group."""

import unicodedata
from collections.abc import Collection, Iterable
from itertools import count

from ideastack_formats.results import NAME_SEPARATOR, Group

MAX_NAME_CHARACTERS = 60
_CUT = "…"


def unused_name(wishes: Iterable[str], taken: Collection[str]) -> str:
    """The first of these texts that no other group is called, tidied. `taken` holds case-folded names."""
    for wish in wishes:
        name = " ".join(wish.split())
        if len(name) > MAX_NAME_CHARACTERS:
            name = name[: MAX_NAME_CHARACTERS - 1].rstrip() + _CUT
        if _letters(name) and name.casefold() not in taken:
            return name
    return next(name for number in count(1) if (name := f"Group {number}").casefold() not in taken)


def name_without(text: str, group: Group) -> str:
    """The group's name less what quotes `text`, unless a member says the same; "" if nothing is left."""
    parts = group.name.split(NAME_SEPARATOR)
    return NAME_SEPARATOR.join(
        part for part in parts if not _quotes(part, text) or any(_quotes(part, item.text) for item in group.items)
    )


def _quotes(part: str, text: str) -> bool:
    if part.endswith(_CUT):
        return _letters(part) in _letters(text)
    return _letters(part) in map(_letters, text.split(NAME_SEPARATOR))


def _letters(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if unicodedata.category(c)[0] in "LNS")
