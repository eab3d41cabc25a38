"""The text that a reader would see, where an answer was pasted from a rich-text editor."""

import html
import re

_REFERENCE = re.compile(r"&(?:\w{2,31}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<!--[^<>]*-->")
# A closing tag, a line break or an attribute. Without one, "List<String>" and "a <b and c> d" are plain text.
_SIGN_OF_HTML = re.compile(r"""</[a-zA-Z][\w:]*>|<(?:br|p)\s*/?>|<[a-zA-Z]+ [\w-]+=["']""", re.IGNORECASE)
_BOLD = re.compile(r"\*\*([^*]+)\*\*")


def without_markup(text: str) -> str:
    """Without HTML's tags and character references, or Markdown's bold."""
    if "&" in text:
        text = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    if "<" in text and _SIGN_OF_HTML.search(text):
        text = _TAG.sub(" ", text)
    return _BOLD.sub(r"\1", text) if "**" in text else text
