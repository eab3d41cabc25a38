"""One request to an OpenAI-compatible endpoint, in a form that it takes."""

from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import openai
from pydantic import ValidationError

from ideastack_formats.chat_settings import ChatSettings
from ideastack_models.chat.replies import ChatError, Completion, Schema

RETRIES = 3  # Of a busy or unreachable endpoint. The library backs off, and obeys Retry-After.
CONNECT_SECONDS = 5
_REFUSALS = HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY
_FAULTS = HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.NOT_IMPLEMENTED  # How some servers refuse a schema.


class Dialect(NamedTuple):
    limit_name: str
    longest_reply: int
    takes_schema: bool


# Tried in turn, until one is not refused. Some servers silently ignore `max_completion_tokens`, reasoning models refuse
# `max_tokens`, and a small model refuses a limit above its own. None has `temperature`, which reasoning models refuse.
DIALECTS = (
    Dialect("max_tokens", 16_000, takes_schema=True),
    Dialect("max_completion_tokens", 16_000, takes_schema=True),
    Dialect("max_tokens", 16_000, takes_schema=False),
    Dialect("max_completion_tokens", 16_000, takes_schema=False),
    Dialect("max_tokens", 2000, takes_schema=False),
)


class Endpoint:
    def __init__(self, settings: ChatSettings) -> None:
        self._model = settings.judge_model
        self._key = settings.judge_key.get_secret_value() if settings.judge_key else ""
        self._url = urlsplit(settings.judge_url or "")
        self._query = dict(parse_qsl(self._url.query, keep_blank_values=True))
        self._dialects = list(DIALECTS)  # Less those that were refused.

    def connect(self) -> openai.AsyncOpenAI:
        path = self._url.path.rstrip("/").removesuffix("/chat/completions")  # Azure's portal gives the whole.
        return openai.AsyncOpenAI(
            base_url=self._url._replace(path=path, query="", fragment="").geturl(),
            default_query=self._query,
            api_key="set with the headers",
            max_retries=RETRIES,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            # Neither a proxy variable nor a redirect may take the answers elsewhere.
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=False, follow_redirects=False, event_hooks={"request": [self._set_headers]}
            ),
        )

    async def complete(
        self, client: openai.AsyncOpenAI, instructions: str, question: str, schema: Schema | None, tokens: int
    ) -> Completion:
        """No error quotes the library's, which can hold the URL or an answer."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        dialects = [dialect for dialect in self._dialects if schema or not dialect.takes_schema]
        while True:
            name, longest, takes_schema = dialects[0]
            body: dict[str, object] = {"model": self._model, "messages": messages, name: min(tokens, longest)}
            if takes_schema:
                form = {"name": "reply", "strict": True, "schema": schema}
                body["response_format"] = {"type": "json_schema", "json_schema": form}
            try:
                reply = await client.post("chat/completions", body=body, cast_to=bytes)
                self._dialects = dialects
                return Completion.model_validate_json(reply)
            except openai.APIStatusError as error:
                if takes_schema and error.status_code in _FAULTS:
                    dialects = [dialect for dialect in dialects if not dialect.takes_schema]
                elif error.status_code in _REFUSALS and len(dialects) > 1:
                    dialects = dialects[1:]
                else:
                    raise ChatError(f"answered with status {error.status_code}") from None
            except ValidationError:
                raise ChatError("did not send a chat completion") from None

    async def _set_headers(self, request: Any) -> None:
        """All of them afresh, since the library adds what it finds in OPENAI_ variables."""
        headers = {
            "Host": request.url.netloc.decode(),
            "User-Agent": "ideastack",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Content-Length": str(len(request.content)),
        }
        if self._url.username:
            headers["Authorization"] = request.headers["Authorization"]  # Basic, made from the URL.
        elif self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        if self._key and "api-version" in self._query:
            headers["api-key"] = self._key  # Azure's name for it.
        request.headers.clear()
        request.headers.update(headers)
