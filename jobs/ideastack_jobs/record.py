"""A job as Redis holds it, and as the public sees it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from pydantic_core import from_json, to_json

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.arrangement.notes import Notes
from ideastack_formats.jobs import Job, Status
from ideastack_formats.options import Options
from ideastack_formats.results import Result
from ideastack_formats.shape import Output

ENCODING_SHARE = 0.9  # Of a large job's time.
_EPOCH = datetime.fromtimestamp(0, UTC)


class Hook(Output):
    version: int  # Of the job, when it became done or failed.


class State(Output):
    """The fields that Python reads; lua/create.lua explains them all."""

    id: str
    owner: str
    status: Status
    version: int
    deadline: int | None = None
    expires: int
    webhook: str | None = None
    hook: Hook | None = None
    length: int
    basis: int
    unkept: int = 0  # At a claim: where the entries begin that no step has encoded.
    takes_tail: bool = False  # At a claim: whether the step is to encode those too.
    chunks: int
    chunks_done: int
    epoch: int
    final: bool
    result_epoch: int
    revision: int
    replayed: bool = False


@dataclass
class Record:
    """Content stays the JSON that was stored, so that a poll never parses a result."""

    state: State
    content: dict[str, bytes | None]

    @classmethod
    def from_reply(cls, values: list[Any], *fields: str) -> "Record":
        content = dict(zip(("prompt", "options", "error", *fields), values[1:], strict=False))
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

    def json(self, with_draft: bool = True) -> bytes:
        """The public `Job`."""
        state, result = self.state, self.content.get("result")
        progress = ENCODING_SHARE * state.chunks_done / (state.chunks + state.chunks_done) if state.chunks_done else 0
        head = {
            "id": state.id,
            "status": state.status,
            "version": state.version,
            "deadline": None if state.deadline is None else _moment(state.deadline),
            "expires_at": _moment(state.expires),
            "progress": 1.0 if state.status == "done" else 0.0 if state.status == "open" else round(progress, 3),
            "webhook": state.webhook,
        }
        shown = result and (state.final or with_draft)
        return b'%b,"prompt":%b,"options":%b,"error":%b,"result":%b}' % (
            to_json(head)[:-1],
            *(self.content[name] or b"null" for name in ("prompt", "options", "error")),
            b'{"final":%b,%b' % (to_json(state.final), result[1:]) if result and shown else b"null",
        )


def stored(arrangement: Arrangement) -> tuple[bytes, bytes]:
    """Result and notes. Whether a result is final is in the state, so that a draft becomes final untouched."""
    return to_json(arrangement.result, exclude={"final"}), to_json(arrangement.notes)


def milliseconds(moment: datetime) -> int:
    return max(0, -((_EPOCH - moment) // timedelta(milliseconds=1)))


def _moment(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)
