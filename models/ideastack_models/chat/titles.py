"""What is asked of a title, and which of the model's titles may be shown."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from ideastack_formats.moderation import moderator
from ideastack_formats.options import Options
from ideastack_formats.renaming import MAX_NAME_CHARACTERS, as_shown

TITLE_RULES = (
    "A title says in one to five plain words what its answers share, and differs from every other title. "
    "Write it in the language that most of the answers are in. "
)
_DECORATION = re.compile(r"[*`\"“”„«»]|^[\s#=+@>_-]+|_+$")
_LINK_OR_MARKUP = re.compile(r"://|www\.|\w@\w|[<>{}|\\]|\]\(", re.IGNORECASE)
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co"}
_JOINERS = "\u200c\u200d"  # Persian and Indic spelling needs these.


def fit_titles(offered: Mapping[int, object], taken: Iterable[str], options: Options) -> dict[int, str]:
    """Those that are plain, short, not hidden by moderation, and like no other title or `taken` name."""
    hides, used = moderator(options), {name_key(name) for name in taken}
    titles = {}
    for at, given in offered.items():
        title = _plain(given)
        if title and name_key(title) not in used and not (hides and hides(title)):
            titles[at] = title
            used.add(name_key(title))
    return titles


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _plain(given: object) -> str | None:
    if not isinstance(given, str) or len(given) > 2 * MAX_NAME_CHARACTERS or _LINK_OR_MARKUP.search(given):
        return None
    if any(unicodedata.category(c) in _UNPRINTABLE and c not in _JOINERS for c in given.strip()):
        return None
    title = as_shown(_DECORATION.sub("", as_shown(given.replace("*", ""))))
    is_plain = any(map(str.isalnum, title)) and title[0] not in "=+-@" and not _LINK_OR_MARKUP.search(title)
    return title if is_plain and len(title) <= MAX_NAME_CHARACTERS else None
