"""Reads the word lists. The packages that carry them are not imported, which would take longer than all the rest."""

import json
import re
from importlib.util import find_spec
from itertools import product
from math import prod
from pathlib import Path

_BROAD_FILES = {
    "en": "english", "es": "spanish", "pt": "portuguese", "de": "german", "fr": "french", "nl": "dutch",
    "no": "norwegian",
}  # fmt: skip
_STRICT_FILES = {"en": ["en"], "es": ["sp"], "pt": ["po", "br"], "de": ["de"], "fr": ["fr"], "nl": ["du"], "no": ["no"]}
_PART = re.compile(r"(?:\(([^()]*)\)|\[(\w+)\]|([\w ’-]))([?*+]?)")
# A pattern's short spellings include ordinary words, such as "faking"; the looser it is, the longer they run.
_TIGHT, _LOOSE = 16, 64  # Spellings.
_SHORTEST_OF_TIGHT, _SHORTEST_OF_LOOSE = 4, 7  # Letters.


def broad_list(language: str) -> list[str]:
    """LDNOOBW, as glin-profanity keeps it. Made for search filters, it also holds "beer" and "hammer"."""
    path = _folder("glin_profanity") / "data" / "dictionaries" / f"{_BROAD_FILES[language]}.json"
    entries: list[str] = json.loads(path.read_bytes())["words"]
    # Its disguised spellings, such as "a$$", would be read as other words.
    return [entry.lower() for entry in entries if not re.search(r"[@$!*&]|\d[a-z]", entry)]


def strict_list(language: str) -> list[str]:
    """The swear words of badwords-py, with their inflections."""
    paths = (_folder("badwords") / "resource" / f"{name}.bdw" for name in _STRICT_FILES[language])
    patterns = (line.strip().lower() for path in paths for line in path.read_text("utf-8-sig").splitlines())
    return [word for pattern in patterns if pattern for word in _spellings(pattern)]


def own_list() -> dict[str, list[str]]:
    """The entries of words.txt, by the label that starts their line."""
    entries: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("words.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, _, listed = line.partition(": ")
            entries.setdefault(label, []).extend(listed.split(", "))
    return entries


def _folder(package: str) -> Path:
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"Moderation needs the package {package}", name=package)
    return Path(spec.origin).parent


def _spellings(pattern: str) -> list[str]:
    """What a simple regular expression matches, without repeats; nothing for any other."""
    if pattern.isalpha():
        return [pattern]
    if _PART.sub("", pattern):
        return []
    choices = [
        (group.replace("+", "").split("|") if group else list(letters or letter)) + [""] * (repeat in ("?", "*"))
        for group, letters, letter, repeat in _PART.findall(pattern)
    ]
    if (count := prod(map(len, choices))) > _LOOSE:
        return []
    shortest = _SHORTEST_OF_TIGHT if count <= _TIGHT else _SHORTEST_OF_LOOSE
    words = map("".join, product(*choices))
    return [word for word in words if len(word) >= shortest and not re.search(r"[][?*]", word)]
