"""Everyday nouns in English. Alone, a word like "Eichhörnchen" means little to an encoder; "squirrel" it knows."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ideastack_models.wording.lexicon import ENGLISH, NUMBERS

MAX_WORDS = 3  # In a longer answer the context is enough.
_MARKS = ".,;:!?¡¿\"'"
# For es, pt, de, fr, nl and no.
_PLURALS = [("s", "es"), ("s", "es"), ("n", "e", "en"), ("s", "x"), ("s", "en"), ("r", "er", "en")]
_UNMISTAKABLE = 5  # Letters. A shorter plural, or word in a phrase, is often something else in another language.


def in_english(text: str) -> str:
    """A short answer with the nouns that are listed put into English; a number word as its digits."""
    if text.count(" ") >= MAX_WORDS:
        return text
    english, whole = _english(), text.casefold().strip(_MARKS)
    if found := NUMBERS.get(whole) or english.get(whole):
        return found
    return " ".join(
        [english.get(word.casefold(), word) if len(word) >= _UNMISTAKABLE else word for word in text.split()]
    )


def nouns() -> Iterator[tuple[str, str, list[str]]]:
    """Each noun's topic, its English and its other languages."""
    topic = ""
    for line in Path(__file__).with_name("nouns.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(": "):
            topic = line.removeprefix(": ")
        elif not line.startswith("#"):
            english, *others = line.split("|")
            yield topic, english, others


@cache
def _english() -> dict[str, str]:
    singulars, plurals = {}, {}
    for _, english, others in nouns():
        for words, endings in zip(others, _PLURALS, strict=True):
            for word in filter(None, words.casefold().split(",")):
                singulars[word] = english
                plurals.update({word + end: english for end in endings if len(word + end) >= _UNMISTAKABLE})
    return {word: english for word, english in (plurals | singulars).items() if word not in ENGLISH}
