"""A job as Redis holds it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from ideastack_formats.arrangement.excerpt import Excerpt
from ideastack_formats.options import Options
from ideastack_jobs.pages import Page, Rewrite
from ideastack_jobs.state import State

LARGE_BYTES = 2**20  # Of JSON, which takes some 40 ms to parse and write again.
_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass
class Record:
    """Content stays the JSON that was stored, so that a poll never parses a result."""

    state: State
    content: dict[str, Any]  # JSON, or a hash as a flat list.
    pages: dict[str, list[Page]]  # Of the result and the notes, if it was read with both.

    @classmethod
    def from_reply(cls, values: list[Any]) -> Record:
        content = dict(zip(map(bytes.decode, values[1::2]), values[2::2], strict=True))
        pages = {}
        for name in content.keys() & {"result", "notes"}:
            keys, parts = content[name][::2], content[name][1::2]
            content[name] = b"".join(parts)
            if "notes" in content:
                pages[name] = list(zip(map(bytes.decode, keys), parts, strict=True))
        return cls(State.model_validate_json(values[0]), content, pages)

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

    def excerpt(self) -> Excerpt:
        """Of a record that has a result, and was read with its notes."""
        return Excerpt(self.content["result"], self.content["notes"])

    def rewrite(self, excerpt: Excerpt) -> Rewrite:
        return Rewrite.of(*excerpt.dump(), self.pages, self.state.revision)


def milliseconds(moment: datetime) -> int:
    return max(0, -((_EPOCH - moment) // timedelta(milliseconds=1)))
