"""A job as Redis holds it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from pydantic_core import from_json, to_json

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.arrangement.notes import Notes
from ideastack_formats.options import Options
from ideastack_formats.results import Result
from ideastack_jobs.state import State

LARGE_BYTES = 2**19  # Of JSON, which takes some 20 ms to parse and write again.
_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass
class Record:
    """Content stays the JSON that was stored, so that a poll never parses a result."""

    state: State
    content: dict[str, Any]  # JSON, or a hash as a flat list.

    @classmethod
    def from_reply(cls, values: list[Any]) -> Record:
        content = dict(zip(map(bytes.decode, values[1::2]), values[2::2], strict=True))
        return cls(State.model_validate_json(values[0]), content)

    @property
    def is_partial(self) -> bool:
        """Whether the result, and what is counted from it, was left out."""
        return "result" not in self.content

    @property
    def is_large(self) -> bool:
        return len(self.content.get("result") or b"") > LARGE_BYTES

    @property
    def prompt(self) -> str | None:
        prompt: str | None = self.parsed("prompt")
        return prompt

    def parsed(self, name: str) -> Any:
        return from_json(self.content[name] or b"null")

    def hash(self, name: str) -> dict[str, str]:
        flat = list(map(bytes.decode, self.content.get(name, ())))
        return dict(zip(flat[::2], flat[1::2], strict=True))

    @cached_property
    def options(self) -> Options:
        return Options.model_validate_json(self.content["options"] or b"{}")

    def arrangement(self) -> Arrangement | None:
        if not self.content["result"]:
            return None
        result = Result.model_validate_json(self.content["result"])
        return Arrangement(result, Notes.stored_with(result, self.content["notes"] or b""))


def stored(arrangement: Arrangement) -> tuple[bytes, bytes]:
    """Result and notes. Whether a result is final is in the state, so that a draft becomes final untouched."""
    return to_json(arrangement.result, exclude={"final"}), to_json(arrangement.notes)


def milliseconds(moment: datetime) -> int:
    return max(0, -((_EPOCH - moment) // timedelta(milliseconds=1)))
