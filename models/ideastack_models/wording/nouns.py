"""Everyday nouns in English. Alone, a word like "Eichhörnchen" means little to an encoder; "squirrel" it knows."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ideastack_models.wording.lexicon import AMBIGUOUS

MAX_WORDS = 3  # In a longer answer the context is enough.
UNMISTAKABLE = 5  # Letters. A shorter word, in a phrase or with an ending, is often something else.
_MARKS = ".,;:!?¡¿\"'"
_PLURALS = [("s", "es"), ("s", "es"), ("n", "e", "en"), ("s", "x"), ("s", "en"), ("r", "er")]  # In the file's order.


def in_english(text: str) -> str:
    """A short answer with the nouns that are listed put into English."""
    if text.count(" ") >= MAX_WORDS:
        return text
    english, whole = _english(), text.casefold().strip(_MARKS)
    if found := english.get(whole):
        return found
    if english.keys().isdisjoint(whole.split()):
        return text
    return " ".join(english.get(word.casefold(), word) if len(word) >= UNMISTAKABLE else word for word in text.split())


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
                plurals.update({word + end: english for end in endings if len(word) >= UNMISTAKABLE})
    return {word: english for word, english in (plurals | singulars).items() if word not in AMBIGUOUS}
