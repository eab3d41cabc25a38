"""Names that are made without a model: after a withdrawal, and for a host's new group."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import count

from ideastack_formats.items import Item
from ideastack_formats.markup import without_markup
from ideastack_formats.results import NAME_SEPARATOR

MAX_NAME_CHARACTERS = 60
_CLAUSE_END = re.compile(r"[.,;:!?…]+(?:\s|$)|\s[-–—/]\s|[()\[\]\"“”«»。、，；！？]")


def unused_name(wishes: Iterable[str], taken: Collection[str]) -> str:
    """The first of these texts that fits and that no other group is called. `taken` holds case-folded names."""
    for name in _whole_before_parts(wishes):
        if len(name) <= MAX_NAME_CHARACTERS and (name[:1].isalnum() or _letters(name)) and name.casefold() not in taken:
            return name
    return next(name for number in count(1) if (name := f"Group {number}").casefold() not in taken)


def as_shown(text: str) -> str:
    """An answer as a name shows it: without markup, or the stop that ends a sentence."""
    text = " ".join(without_markup(text).split()).rstrip(",;: ")
    return text.removesuffix(".").rstrip() if text.count(".") == 1 else text


def clauses(text: str) -> list[str]:
    return [clause for part in _CLAUSE_END.split(text) if (clause := part.strip())]


def name_without(text: str, name: str, members: Collection[Item]) -> str:
    """A group's name less what quotes `text`, unless a member says the same; "" if nothing is left."""

    def may_stay(part: str) -> bool:
        if _is_whole(part, text):
            return any(_is_whole(part, item.text) for item in members)
        return not _quotes(part, text) or any(_quotes(part, item.text) for item in members)

    return NAME_SEPARATOR.join(filter(may_stay, name.split(NAME_SEPARATOR)))


def quotes_any(texts: Iterable[str]) -> Callable[[str], bool]:
    """A quick test of whether `name_without` could take anything from a name, on account of any of these."""
    letters = " ".join(_letters(form) for text in texts for form in (text, as_shown(text)))
    return lambda name: any(_letters(part) in letters for part in name.split(NAME_SEPARATOR))


def _whole_before_parts(wishes: Iterable[str]) -> Iterator[str]:
    """Each text; then the long ones' clauses, and then their words, the longest first. Nothing is cut short."""
    too_long = []
    for name in map(as_shown, wishes):
        yield name
        too_long += [name] * (len(name) > MAX_NAME_CHARACTERS)
    parts = [clause for name in too_long for clause in sorted(clauses(name), key=len, reverse=True)]
    yield from parts
    yield from (word for clause in parts for word in sorted(clause.split(), key=len, reverse=True))


def _is_whole(part: str, text: str) -> bool:
    return _letters(part) in map(_letters, as_shown(text).split(NAME_SEPARATOR))


def _quotes(part: str, text: str) -> bool:
    return _letters(part) in _letters(text) or _letters(part) in _letters(as_shown(text))


def _letters(text: str) -> str:
    return "".join(filter(_is_letter, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=2**14)
def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNS"
