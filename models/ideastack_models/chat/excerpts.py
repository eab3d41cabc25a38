"""How much of a job the model is shown, so that a request's size does not grow with the job's."""

from collections.abc import Iterable
from itertools import accumulate, islice

from ideastack_models.chat.client import Chat, estimate_tokens

MOST_ANSWERS = 600
MOST_CHARACTERS = 500  # Of one answer.
MOST_TOKENS = 40_000
SHARE_OF_TOKENS = 1 / 3  # Of those left. The rest are for thinking, the reply and the themes.
TOKENS_AROUND = 5  # An answer's number and quotes.


def excerpt(text: str) -> str:
    return " ".join(text.split())[:MOST_CHARACTERS]


def how_many_fit(texts: Iterable[str], chat: Chat) -> int:
    """How many of these, from the first, one request has room for."""
    room = min(MOST_TOKENS, SHARE_OF_TOKENS * chat.tokens_left)
    costs = (estimate_tokens(excerpt(text)) + TOKENS_AROUND for text in islice(texts, MOST_ANSWERS))
    return sum(total <= room for total in accumulate(costs))
