"""The copy of a text that the encoder reads."""

import re
import unicodedata
from functools import lru_cache

from ideastack_formats.markup import without_markup

REMEMBERED = 2048  # Texts. What a draft has worked out for each, a final need not.
_SENTENCE_MARKS = ".,;:!?¡¿\"'“”„‘’«»。、 "
_JOINS = re.compile(r"(?<=[^\W\d])[-'’ ,]+(?=[^\W\d])")


@lru_cache(REMEMBERED)
def clean(text: str) -> str:
    """Markup and invisible characters out, NFKC, emoji to names, all-capitals to lower case; "" if no word is left."""
    text = without_markup(text)
    if not (text.isascii() and text.isprintable()):
        text = _visible(unicodedata.normalize("NFKC", _name_emoji(text)))
    text = " ".join(text.split())
    if not any(map(str.isalnum, text)):
        return ""
    return text.replace("İ", "i").lower() if text.isupper() else text


def fold(cleaned: str) -> str:
    """Texts with the same fold are duplicates. Capitals do not show whether a Turkish i has its dot."""
    return cleaned.lower() if cleaned.isascii() else cleaned.casefold().replace("ı", "i").replace("i\u0307", "i")


@lru_cache(REMEMBERED)
def bare(folded: str) -> str:
    """Without the marks around a text, or what parts its words: "car wash!" is "carwash", but "C#" is not "C"."""
    return _JOINS.sub("", folded.rstrip(_SENTENCE_MARKS).lstrip(_SENTENCE_MARKS[1:]))


def symbols(text: str) -> str:
    """What is neither a word nor a sentence's punctuation: it tells "C#" from "C", and "A-" from "A"."""
    joined = text[:-1].replace("-", "") + text[-1:]
    return "".join(c for c in joined if not c.isalnum() and c not in _SENTENCE_MARKS)


def _name_emoji(text: str) -> str:
    if all(unicodedata.category(character) not in ("So", "Me", "Cn") for character in set(text)):
        return text
    import emoji  # Its table takes 60 ms to load.

    return emoji.replace_emoji(text, lambda _, known: f" {known['en'].strip(':').replace('_', ' ')} ")


def _visible(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf"))
