"""What the encoder is given for a cleaned text. It depends on no other answer, so it can be encoded on arrival."""

from functools import lru_cache

from ideastack_models.text.cleaning import REMEMBERED
from ideastack_models.text.frequencies import zipf_by_language
from ideastack_models.text.prompt_echo import without_echo

SHORT = 3  # Words. In a longer text a capital changes little.
NEARLY_AS_FREQUENT = 0.7  # On the Zipf scale.


@lru_cache(REMEMBERED)
def wording(cleaned: str, prompt: str = "") -> str:
    return _without_capital(without_echo(cleaned, prompt))


def _without_capital(text: str) -> str:
    """Phones begin every answer with a capital, and encoders then take a lone word for a name.

    That costs rooms of single words up to 0.1. A German noun, or a word in no dictionary, is better left as it is.
    """
    first = text.partition(" ")[0].rstrip(".,!?")
    if not first.istitle() or text.count(" ") >= SHORT:
        return text
    zipf = zipf_by_language(first)
    may_be_german = zipf.get("de", 0) >= max(zipf.values(), default=0) - NEARLY_AS_FREQUENT
    return text if may_be_german else text[0].replace("İ", "i").lower() + text[1:]
