"""A job as Redis holds it, and as the public sees it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from pydantic_core import from_json, to_json

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.arrangement.notes import Notes
from ideastack_formats.jobs import Job
from ideastack_formats.options import Options
from ideastack_formats.results import Result
from ideastack_jobs.state import State

_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass
class Record:
    """Content stays the JSON that was stored, so that a poll never parses a result."""

    state: State
    content: dict[str, bytes | None]  # A result that was left out for its size is b"".

    @classmethod
    def from_reply(cls, values: list[Any]) -> "Record":
        content = dict(zip(map(bytes.decode, values[1::2]), values[2::2], strict=True))
        return cls(State.model_validate_json(values[0]), content)

    @property
    def settled(self) -> bool:
        return self.state.status in ("done", "failed")

    @property
    def prompt(self) -> str | None:
        prompt: str | None = from_json(self.content["prompt"] or b"null")
        return prompt

    @cached_property
    def options(self) -> Options:
        return Options.model_validate_json(self.content["options"] or b"{}")

    def arrangement(self) -> Arrangement | None:
        if not self.content["result"]:
            return None
        result = Result.model_validate_json(self.content["result"])
        return Arrangement(result, Notes.stored_with(result, self.content["notes"] or b""))

    def job(self) -> Job:
        return Job.model_validate_json(self.json())

    def json(self) -> bytes:
        """The public `Job`."""
        before, after = self.around_result(self.fields(), bool(result := self.content.get("result")))
        return b"".join([before, memoryview(result or b"")[1:], after])

    def fields(self) -> dict[str, Any]:
        """The public `Job`, but for its result."""
        state = self.state
        return {
            "id": state.id,
            "status": state.status,
            "version": state.version,
            "deadline": None if state.deadline is None else _moment(state.deadline),
            "expires_at": _moment(state.expires),
            "progress": 1.0 if state.status == "done" else round(float(state.progress), 3),
            "webhook": state.webhook,
            **{name: from_json(self.content[name] or b"null") for name in ("prompt", "options", "error")},
        }

    def around_result(self, fields: dict[str, Any], has_result: bool) -> tuple[bytes, bytes]:
        """The JSON before and after a stored result's, less its opening brace."""
        start = b'{"final":%b,' % to_json(self.state.final) if has_result else b"null"
        return b'%b,"result":%b' % (to_json(fields)[:-1], start), b"}"


def stored(arrangement: Arrangement) -> tuple[bytes, bytes]:
    """Result and notes. Whether a result is final is in the state, so that a draft becomes final untouched."""
    return to_json(arrangement.result, exclude={"final"}), to_json(arrangement.notes)


def milliseconds(moment: datetime) -> int:
    return max(0, -((_EPOCH - moment) // timedelta(milliseconds=1)))


def _moment(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)
