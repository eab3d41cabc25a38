"""A few words from a group's sentences that say what the group is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ideastack_formats.renaming import MAX_NAME_CHARACTERS, as_shown, clauses
from ideastack_models.arrays import Ints
from ideastack_models.corpus import Corpus
from ideastack_models.text.lexicon import is_negated
from ideastack_models.text.tokens import split_words
from ideastack_models.text.vocabulary import GRAMMATICAL, READ_CHARACTERS

MAX_WORDS = 4
COUNTED = 40  # Of a group's most typical texts, so many say which words matter,
QUOTED = 4  # and the phrase is taken from one of so many.
LEAST_CONTRAST = 0.001  # What is left of a word that is as common outside the group.
PER_WORD = 0.12  # What each word costs a phrase, as a share of the group's best word.
PER_RANK = 0.05  # What a phrase gives up for coming from the next most typical text.
PER_CUT = 0.3  # For an end that falls between two telling words, and so likely inside a phrase.
IF_ALONE = 0.3  # One word seldom says enough.
NEGATION_REACH = 3  # Words before a phrase, or after it.


class KeyPhrases:
    """Words are weighted as in class-based TF-IDF: by their share of the group, and their rarity outside it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def of(self, rows: Ints, quoted: Sequence[int]) -> Iterator[str]:
        """Spans of the `quoted` texts, the best first, for a group whose `rows` come most typical first."""
        weights = self._weights(rows[:COUNTED].tolist(), len(rows))
        spans = [
            (score - PER_RANK * rank, span)
            for rank, row in enumerate(quoted[:QUOTED])
            for clause in clauses(_opening(as_shown(min(item.text for item in self._corpus.items[row]))))
            for score, span in self._spans(clause.split(), weights)
        ]
        return (span for _, span in sorted(spans, key=lambda scored: -scored[0]) if len(span) <= MAX_NAME_CHARACTERS)

    def _weights(self, rows: list[int], size: int) -> dict[str, float]:
        vocabulary = self._corpus.vocabulary
        stems, number = vocabulary.stems, vocabulary.number
        words = [{word for word in vocabulary.words_of[row] if word in self._rarities} for row in rows]
        users = Counter(stem for some in words for stem in {stems[number[word]] for word in some})
        others = max(1, len(vocabulary.lengths) - size)
        weights = {}
        for word in set().union(*words):
            share = users[stems[number[word]]] / len(rows)
            elsewhere = max(0, vocabulary.uses[number[word]] - share * size) / others
            weights[word] = share * max(share - elsewhere, LEAST_CONTRAST * share) ** 0.5 * self._rarities[word]
        best = max(weights.values(), default=1)
        return {word: weight / best for word, weight in weights.items()}

    def _spans(self, tokens: list[str], weights: dict[str, float]) -> Iterator[tuple[float, str]]:
        """Those that begin and end on a word that says something. A span takes in a "not" that is near it."""
        words = [split_words(token) for token in tokens]
        worth = [max((weights.get(word, 0) for word in some), default=0) for some in words]
        denials = [at for at, some in enumerate(words) if is_negated(some)]
        ends = [at for at, value in enumerate(worth) if value]
        for first, start in enumerate(ends):
            opening = min((at for at in denials if 0 < start - at <= NEGATION_REACH), default=start)
            for end in ends[first : first + MAX_WORDS]:
                if end - start < MAX_WORDS:
                    closing = max((at + 1 for at in denials if 0 <= at - end <= NEGATION_REACH), default=end)
                    length = closing + 1 - opening
                    cuts = (start - 1 in ends) + (end + 1 in ends)
                    score = sum(worth[start : end + 1]) - PER_WORD * length - IF_ALONE * (length == 1) - PER_CUT * cuts
                    yield score, " ".join(tokens[opening : closing + 1])

    @cached_property
    def _rarities(self) -> dict[str, float]:
        """Of the words that may be a subject: how rare each is in its language."""
        vocabulary = self._corpus.vocabulary
        rarities = np.clip(GRAMMATICAL + 0.5 - vocabulary.zipf, 0, 2.5)
        return {
            word: rarity / (1 + (word in vocabulary.slips))
            for word, rarity in zip(vocabulary.words, rarities.tolist(), strict=True)
            if word not in vocabulary.function_words and not is_negated([word])
        }


def _opening(text: str) -> str:
    """As much as is read of a text, without a word that is cut short."""
    return text if len(text) <= READ_CHARACTERS else text[: READ_CHARACTERS + 1].rsplit(" ", 1)[0]
