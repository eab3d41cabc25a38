"""The part of an answer that is encoded: what is left without the prompt's echo and an empty opening."""

from functools import lru_cache

from ideastack_models.wording.lexicon import (
    AGAINST,
    CHOICE,
    DUTCH,
    FILLER,
    NEGATION,
    READ_CHARACTERS,
    stem,
    words_of,
)

OPENING_WORDS = 3  # "I think we" is an opening; "a", or "to the", is grammar.


def gist(cleaned: str, prompt: str) -> str:
    if cleaned.count(" ") < 2 or len(cleaned) > READ_CHARACTERS:
        return cleaned
    tokens = cleaned.split()
    words = [words_of(token) for token in tokens]
    asked = _echoable(prompt)
    echoes = [False, *(bool(asked and parts) and all(stem(word) in asked for word in parts) for parts in words), False]
    # One word of the prompt may well be the answer's subject; two in a row are an echo.
    kept = [at for at in range(len(tokens)) if not (echoes[at + 1] and (echoes[at] or echoes[at + 2]))]
    first = next((at for at in kept if not FILLER.issuperset(words[at])), None)
    if first is None:
        return cleaned
    return " ".join(tokens[at] for at in kept if at >= first or first < OPENING_WORDS)


@lru_cache(maxsize=64)
def _echoable(prompt: str) -> frozenset[str]:
    words = set(words_of(prompt))
    if words & CHOICE or ("of" in words and words & DUTCH):
        return frozenset()
    return frozenset(map(stem, words - NEGATION - AGAINST))
