"""Reads what a model replied, trusting none of it."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

Schema = dict[str, Any]  # JSON Schema. It keeps a small model to the form, but a server may ignore it.
TEXT: Schema = {"type": "string"}

_OBJECT_START = re.compile(r'\{\s*"')
_MOST_STARTS = 200  # Each may be read to the reply's end.


class ChatError(Exception):
    """Why the model was of no use. It never quotes the URL, the key, an answer or the reply."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The endpoint {cause}")


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None


class _Choice(BaseModel):
    message: _Message


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def content(self) -> str:
        content = self.choices[0].message.content or ""
        return content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")

    @property
    def tokens(self) -> int:
        """As the server counted them; 0 if it did not."""
        usage = self.usage or _Usage()
        return max(0, usage.total_tokens or (usage.prompt_tokens or 0) + (usage.completion_tokens or 0))


def object_of(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def without_thinking(content: str) -> str:
    """A template may have opened the block, and a reply that was cut short does not close it."""
    return content.rpartition("</think>")[2].partition("<think>")[0]


def object_in(reply: str, *keys: str) -> dict[str, Any]:
    """The last JSON object with one of these keys, whatever fences and remarks are around it."""
    found, end = None, 0
    for start in [match.start() for match in _OBJECT_START.finditer(reply)][:_MOST_STARTS]:
        if start >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder(strict=False).raw_decode(reply, start)
                found = value if value.keys() & keys else found
    if found is None:
        raise ChatError("did not reply with the JSON that it was asked for" if reply.strip() else "sent an empty reply")
    return dict(found)
