"""The letters and words that a reader sees in a text, whatever characters spell them."""

import re
import unicodedata
from collections.abc import Callable

MASK = "*"  # Stands for any one letter.

# Cyrillic and Greek, by their small forms: a word must fold alike in either case, or a blocklist in them would miss.
_LOOK_ALIKES = dict(
    zip("авсԁеһніјкморԛгѕтԝхуьαβϲεηικμνορτυχωɑɡı", "abcdehhijkmopqrstwxybabcenikuvoptuxwagi", strict=True)
)
_LATIN_NAME = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL )?([A-Z])(?: WITH .*)?$")
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"  # Invisible, though not format characters.
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_NUMBER = re.compile(r"\d+")


class _Translation(dict[int, str]):
    """A table for `str.translate` that fills as characters turn up."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        translated = self._translate(chr(code))
        if len(self) < 50_000:  # All of Unicode would take 100 MB.
            self[code] = translated
        return translated


def _visible(character: str) -> str:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace():
        return " "
    if category in ("Cc", "Cf", "Me") or character in _BLANKS or "VARIATION SELECTOR" in name:
        return ""
    plain = unicodedata.normalize("NFKC", character)
    if category == "So" and (latin := _LATIN_NAME.search(name)):
        return latin[1]
    # A sign such as the trade mark's is not part of the word before it.
    return " " if category == "So" and len(plain) > 1 else plain


def _bare(character: str) -> str:
    if character == "æ":
        return "ae"
    if latin := _LATIN_NAME.search(unicodedata.name(character, "")):
        return latin[1].lower()
    parts = (part for part in unicodedata.normalize("NFD", character) if not _is_accent(part))
    return "".join(_LOOK_ALIKES.get(part, part) for part in parts)


def _is_accent(character: str) -> bool:
    # Other marks, such as the vowels of Devanagari, are letters to their readers.
    name = unicodedata.name(character, "")
    return unicodedata.category(character) == "Mn" and name.startswith(("COMBINING", "ARABIC", "HEBREW"))


def _separated(character: str) -> str:
    category = unicodedata.category(character)
    if category == "So" or unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
        return f" {character} "
    return character if category[0] in "LMN" else " "


_VISIBLE, _BARE, _SEPARATED = _Translation(_visible), _Translation(_bare), _Translation(_separated)
_SEPARATED_BUT_MASKS = _Translation(lambda character: MASK if character == MASK else _separated(character))
# Composing sorts a run of accents in quadratic time, and no language stacks this many.
_PILED_ACCENTS = re.compile(r"([^\w\s]{30})(?=[^\w\s])")


def visible(text: str) -> str:
    """Without invisible characters, and with plain letters for full-width, bold and circled ones."""
    text = text.translate(_VISIBLE)
    return text if text.isascii() else unicodedata.normalize("NFC", _PILED_ACCENTS.sub("\\1\0", text)).replace("\0", "")


def bare(word: str) -> str:
    """A lower-case word without accents, and with Latin letters for their look-alikes."""
    return word if word.isascii() else word.translate(_BARE)


def words_of(text: str, masks: bool = False) -> list[str]:
    """In lower case. A number, an emoji and a character of a script without spaces are each a word."""
    text = text.casefold().translate(_SEPARATED_BUT_MASKS if masks else _SEPARATED)
    return _NUMBER.sub(r" \g<0> ", text).split() if _NUMBER.search(text) else text.split()
