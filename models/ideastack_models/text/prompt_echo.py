"""What is left of an answer that repeats its question."""

from functools import lru_cache

from ideastack_models.text.lexicon import OR, is_negated
from ideastack_models.text.tokens import split_words
from ideastack_models.text.vocabulary import READ_CHARACTERS, Vocabulary

ECHO_WORDS = 2  # One word of the prompt may well be the answer's subject.
_SAME_START = 5  # Letters. An echo may change a word's ending.


def without_echo(cleaned: str, prompt: str) -> str:
    if cleaned.count(" ") < ECHO_WORDS or len(cleaned) > READ_CHARACTERS or not (asked := _echoable(prompt)):
        return cleaned
    tokens = cleaned.split()
    echoes = [False, *(asked.issuperset(word[:_SAME_START] for word in split_words(t) or [""]) for t in tokens), False]
    kept = [token for at, token in enumerate(tokens) if not (echoes[at + 1] and (echoes[at] or echoes[at + 2]))]
    return " ".join(kept) if any(len(token) > 2 for token in kept) else cleaned


@lru_cache(maxsize=64)
def _echoable(prompt: str) -> frozenset[str]:
    """Nothing, if the prompt offers a choice: an answer that repeats its words has made one."""
    words = set(split_words(prompt))
    languages = Vocabulary([prompt]).languages if words else []
    if not languages or languages[0] not in OR or not words.isdisjoint([OR[languages[0]], "vs", "versus"]):
        return frozenset()
    return frozenset(word[:_SAME_START] for word in words if not is_negated([word]))
