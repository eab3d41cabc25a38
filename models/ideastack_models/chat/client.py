"""One grouping's questions to the chat model, within the operator's limits on tokens and time."""

import asyncio
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ideastack_formats.chat_settings import ChatSettings
from ideastack_models.chat.replies import ChatError, Schema, without_thinking
from ideastack_models.chat.waiting import run_within

if TYPE_CHECKING:
    from ideastack_models.chat.endpoint import Endpoint

REQUESTS_AT_ONCE = 4
BYTES_PER_TOKEN = 2  # Prose has about four. Too few is the safe side: the model's tokeniser is not known here.
SHORTEST_REPLY = 16  # Tokens. With fewer left, nothing is asked.
TOO_FEW_TOKENS = "would need more tokens than IDEASTACK_CHAT_TOKENS allows"

_current: ContextVar[Chat | None] = ContextVar("chat", default=None)


class Chat:
    def __init__(self, settings: ChatSettings) -> None:
        self.settings = settings
        self.failure: str | None = None
        self._requests = self._tokens = 0
        self._seconds_left = settings.chat_seconds

    @property
    def tokens_left(self) -> int:
        return self.settings.chat_tokens - self._tokens

    @property
    def details(self) -> dict[str, Any]:
        """Flat, since a withdrawal keeps only plain numbers and booleans."""
        details = {"chat_requests": self._requests, "chat_tokens": self._tokens, "chat_failed": bool(self.failure)}
        return details | ({"chat_failure": self.failure} if self.failure else {})

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """A `ChatError` ends the block, and goes in `details`."""
        try:
            yield
        except ChatError as error:
            self.failure = self.failure or str(error)

    def ask(self, instructions: str, question: object, schema: Schema) -> str:
        """The reply, less the model's thinking. Raises `ChatError`."""
        if replies := self.ask_all(instructions, [question], schema):
            return replies[0]
        raise ChatError("was not asked again")  # `failure` already has the cause.

    def ask_all(self, instructions: str, questions: Sequence[object], schema: Schema | None = None) -> dict[int, str]:
        """The replies by position. Some are missing if the tokens or the time ran out, and `failure` says which."""
        # As JSON in a message of their own, so that no answer can pass for a part of the instructions.
        waiting = enumerate([json.dumps(question, ensure_ascii=False) for question in questions])
        lanes, endpoint = min(REQUESTS_AT_ONCE, len(questions)), self._endpoint
        replies: dict[int, str] = {}

        async def take_turns(client: Any, share: int) -> None:
            """Each lane has a share of the tokens, so that requests in flight cannot overspend together."""
            for at, question in waiting:
                sent = estimate_tokens(instructions + question + json.dumps(schema, separators=(",", ":")))
                if share - sent < SHORTEST_REPLY:
                    self.failure = str(ChatError(TOO_FEW_TOKENS))
                if self.failure:
                    return
                self._requests += 1
                completion = await endpoint.complete(client, instructions, question, schema, share - sent)
                spent = completion.tokens or sent + estimate_tokens(completion.content)
                self._tokens, share = self._tokens + spent, share - spent
                replies[at] = without_thinking(completion.content)

        async def work() -> None:
            async with endpoint.connect() as client, asyncio.TaskGroup() as tasks:
                for _ in range(lanes):
                    tasks.create_task(take_turns(client, self.tokens_left // lanes))

        start = time.monotonic()
        try:
            if self._seconds_left <= 0:
                raise TimeoutError
            run_within(self._seconds_left, work)
        except TimeoutError:
            self.failure = self.failure or str(ChatError("took longer than IDEASTACK_CHAT_SECONDS allows"))
        except Exception as error:
            raise _named(error) from None
        finally:
            self._seconds_left -= time.monotonic() - start
        return dict(sorted(replies.copy().items()))

    @cached_property
    def _endpoint(self) -> Endpoint:
        from ideastack_models.chat.endpoint import Endpoint  # `openai` takes half a second to import.

        return Endpoint(self.settings)


@contextmanager
def one_chat(chat: Chat | None = None) -> Iterator[Chat]:
    """Blocks inside this one get the same `Chat`, and so share its limits."""
    chat = chat or _current.get() or Chat(ChatSettings.load())
    token = _current.set(chat)
    try:
        yield chat
    finally:
        _current.reset(token)


def estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN + 1


def _named(error: Exception) -> ChatError:
    """By its type alone, since a library's message can quote the URL or a header."""
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    return error if isinstance(error, ChatError) else ChatError(f"could not be asked ({type(error).__name__})")
