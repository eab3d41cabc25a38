"""What kind of thing a cell or a column holds."""

import re
from collections import Counter

WORDS = "words"
_KINDS = re.compile(
    r"(?P<date>(?:\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}|\d\d?[ -]\w{3,9}[ -]\d{2,4}|\w{3,9} \d\d?, \d{4}|\d\d?:\d\d)"
    r"(?:\W{0,2}(?:\w\w ?)?\d\d?[:.]\d\d.{0,24}|:\d\d| ?[ap]m)?)"  # The time and its zone, in any language.
    r"|(?P<year>(?:19|20)\d\d)"
    r"|(?P<number>[-+$€£]?\d[\d\s.,/-]*(?:[%€]|e[-+]\d+)?|true|false)"
    r"|(?P<address>[^\s@]+@[^\s@]+|https?://\S+)"
    r"|(?P<code>(?=.*\d)[a-z\d_-]+)"  # P7, R_2x9, a UUID.
    r"|(?P<numbered>[^\W\d]+ \d+)"  # Student 7.
    r"|(?P<missing>n/?a|nan|null|none|unknown|[-?]+)",
    re.IGNORECASE,
)
_NESTED = re.compile(r'[\[{](?:["\d\[{].*)?[\]}]')  # A list or an object inside a JSON record.


def kind_of(text: str) -> str:
    if _NESTED.fullmatch(text):
        return "nested"
    match = _KINDS.fullmatch(text) if len(text) < 200 else None
    return (match and match.lastgroup) or WORDS


def column_kind(cells: list[str]) -> str:
    """The kind of more than two thirds of the filled cells, or else words."""
    counts = Counter(kind for kind in map(kind_of, filter(None, cells)) if kind != "missing")
    return next((kind for kind, count in counts.items() if 3 * count > 2 * counts.total()), WORDS)


def is_text(cells: list[str]) -> bool:
    return 2 * sum(kind_of(cell) in (WORDS, "numbered", "missing") for cell in cells) >= len(cells) > 0
