"""What workers do to jobs: hold a step, read its input, keep vectors, and finish it."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import to_json
from redis import OutOfMemoryError

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.problems import Problem
from ideastack_jobs.record import Record, stored
from ideastack_jobs.scripts import Scripts, job_key
from ideastack_jobs.state import Step

Outcome = Literal["delivered", "refused", "gone"]


@dataclass
class Lease:
    """One attempt at one step. Once the lease has lapsed, or the step is cancelled, its writes change nothing."""

    scripts: Scripts
    name: str
    step: Step
    record: Record  # As it was at the claim.

    @classmethod
    def claim(cls, scripts: Scripts, queue: str, passed_over: Collection[str] = ()) -> Lease | None:
        """The queue's next step, unless it is one of these owners'."""
        verdict, values = scripts.run("worker/claim", queue=queue, token=secrets.token_hex(8), passed_over=passed_over)
        if verdict != "ok":
            return None
        return cls(scripts, values[0].decode(), Step.model_validate_json(values[1]), Record.from_reply(values[2:]))

    @property
    def job(self) -> str:
        return self.record.state.id

    def renew(self) -> bool:
        return self._run("renew") == "ok"

    def entries(self, start: int = 0, end: int = 0) -> list[bytes]:
        """Entries of the log; an `end` of 0 means all that follow."""
        return list(self.scripts.command("LRANGE", job_key(self.job, "log"), start, end - 1))

    def vectors(self, fields: Sequence[str]) -> list[bytes | None]:
        return list(self.scripts.command("HMGET", job_key(self.job, "vectors"), *fields))

    def keep(self, vectors: dict[str, bytes]) -> None:
        with suppress(OutOfMemoryError):  # They can be computed again.
            self._run("keep", *(part for pair in vectors.items() for part in pair))

    def save(self, arrangement: Arrangement, covered: int, revision: int, stages: dict[str, float]) -> bool:
        """Finish with a result for `covered` entries. False if the stored one is past `revision`: try again."""
        return self._run("finish", *stored(arrangement), covered=covered, revision=revision, stages=stages) != "lost"

    def finish(self, stages: dict[str, float], outcome: Outcome | None = None, retry_after: int | None = None) -> None:
        self._run("finish", stages=stages, outcome=outcome, retry_after=retry_after)

    def fail(self, problem: Problem) -> None:
        self._run("finish", to_json(problem), failed=True, stages={})

    def _run(self, name: str, *payloads: str | bytes, **arguments: Any) -> str:
        arguments |= {"step": self.name, "token": self.step.token}
        return self.scripts.run(f"worker/{name}", self.job, *payloads, **arguments)[0]
