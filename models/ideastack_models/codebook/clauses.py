"""The separate points of an answer: its sentences, clauses and list entries."""

import re

from ideastack_models.text.wording import wording

MOST_CLAUSES = 12  # Each is encoded. What is left of a longer answer stays in its last one.
# "And" and "but" in the core languages. Those that are everyday words of another ("en", "men") are left out.
_CONJUNCTIONS = "and|but|also|however|although|as well as|y|pero|e|und|aber|sowie|et|mais|maar|og"
_BREAK = re.compile(
    r"(?:[;!?|•。、]|(?<!\d),|,(?!\d)|(?<=\w\w)\.+(?=\s|\.|$)|(?<=[a-z]{2})\.(?=[A-Z][a-z])"
    rf"|\s[-–—&+/]\s|(?<=\w{{3}})/(?=[^\W\d]{{3}})|\s(?:{_CONJUNCTIONS})\s)"
    rf"(?:[\s.,;!?]|(?i:{_CONJUNCTIONS})\s)*"
)


def clauses(text: str) -> list[str]:
    """Of a text as the encoder reads it, and in that form. None if it makes only one point."""
    parts = (part.strip() for part in _BREAK.split(text, MOST_CLAUSES - 1))
    found = list(dict.fromkeys(wording(part) for part in parts if any(map(str.isalpha, part))))
    return found if len(found) > 1 else []
