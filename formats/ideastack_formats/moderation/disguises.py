"""The ways to read a text: as written, and with each combination of disguises undone."""

import html
import re
from typing import NamedTuple

from ideastack_formats.moderation.letters import MASK, visible, words_of

_REFERENCE = re.compile(r"&(?:\w{2,31}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<!--[^<>]*-->|\[/?[a-z]\]")
_CAPITAL = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_FRAME = re.compile(r"(?<![a-z])xx|xx(?![a-z])", re.IGNORECASE)  # As in "xXnameXx".
_SINGLE = r"(?:[^\W_]|[@$!*])"
_SPELT_OUT = re.compile(rf"(?<![^\W_])(?<!\w['’]){_SINGLE}(?:(?:[^\w@$!*'’]|_){{1,3}}{_SINGLE}(?![^\W_])){{2,}}+")
_BETWEEN_SINGLES = re.compile(r"[^\w@$!*]|_")
# Not apostrophes: "who're" is two words.
_INSIDE_WORD = re.compile(r"(?<=[^\W_])(?:[^\w\s@$!'’]|_){1,4}(?=[^\W_])")
_SIGN = re.compile(r"[0134578@$€!|+#%]")
_SIGNED_WORD = re.compile(r"(?:[^\W_]|[@$€*]|[!|+#%]{1,3}(?=[^\W_]))+")
_SIGNS = str.maketrans("0134578@$€!|+#%", "oieastbaseiit**")
_OTHER_SIGNS = _SIGNS | str.maketrans("1|@4", "lluu")
_MASKED = re.compile(r"[^\W\d_]\*[\w*]")
# One search that spares most texts all the others.
_MAY_BE_DISGUISED = re.compile(r"[^a-z ,.?'](?<!^[A-Z])(?<! [A-Z])|[,.?]\S|xx|\b\w\W+\w\W+\w\b", re.ASCII)


class Readings(NamedTuple):
    """Each is a list of words."""

    written: list[list[str]]  # As it stands, and split where a nickname runs words together.
    undisguised: list[list[str]]


def readings(text: str) -> Readings:
    if not _MAY_BE_DISGUISED.search(text):
        return Readings([words_of(text)], [])
    text = visible(_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text))
    written = {text, _TAG.sub("", text)}
    written |= {_CAPITAL.sub(" ", _FRAME.sub(" ", form)) for form in written}
    forms = set(written)
    for undo in _join_singles, _join_singles_but_first:
        forms |= {_SPELT_OUT.sub(undo, form) for form in written}
    forms |= {_INSIDE_WORD.sub("", form) for form in forms}
    forms |= {_with_letters(form, signs) for form in forms if _SIGN.search(form) for signs in (_SIGNS, _OTHER_SIGNS)}
    masked = [[_unbolded(word) for word in words_of(form, masks=True)] for form in forms if _MASKED.search(form)]
    return Readings([words_of(form) for form in written], [words_of(form) for form in forms - written] + masked)


def _join_singles(letters: re.Match[str]) -> str:
    return _BETWEEN_SINGLES.sub("", letters[0])


def _join_singles_but_first(letters: re.Match[str]) -> str:
    """The first may be a word of its own, such as "a"."""
    joined = _join_singles(letters)
    return f"{joined[0]} {joined[1:]}"


def _with_letters(text: str, signs: dict[int, int]) -> str:
    def spell(match: re.Match[str]) -> str:
        word = match[0]
        # Two digits or more at the end are a number, as in a nickname; so is a word that is mostly digits.
        stem = word.rstrip("0123456789") if word[-2:].isdigit() and word[-2:] not in ("55", "77") else word
        if word.isalpha() or 3 * sum(map(str.isdigit, stem)) > 2 * len(stem) - stem[:1].isdigit():
            return word
        return stem.translate(signs) + word[len(stem) :]

    return _SIGNED_WORD.sub(spell, text)


def _unbolded(word: str) -> str:
    """Stars around a word are Markdown, and a single one after it is a footnote's."""
    is_markup = word.startswith(MASK) or word.find(MASK) == len(word) - 1
    return word.strip(MASK) if is_markup else word
