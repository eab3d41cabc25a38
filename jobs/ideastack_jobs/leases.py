"""What workers do to jobs: hold a step, read its input, keep vectors, and finish it."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json
from redis import OutOfMemoryError

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.problems import Problem
from ideastack_jobs.record import Record, stored
from ideastack_jobs.scripts import Scripts, job_key

RENEW_SECONDS = 2  # A lease lasts 6.


@dataclass
class Lease:
    """One attempt at one step. Once the lease has lapsed, or the job is gone, its writes change nothing."""

    scripts: Scripts
    step: str
    token: str
    record: Record  # As it was at the claim.

    @classmethod
    def claim(cls, scripts: Scripts, job: str, step: str) -> "Lease | None":
        token = secrets.token_hex(8)
        verdict, values = scripts.run("claim", job, step=step, token=token)
        if verdict != "ok":
            return None
        record = Record.from_reply(values, "result", "callback_url" if step == "deliver" else "notes")
        return cls(scripts, step, token, record)

    @property
    def job(self) -> str:
        return self.record.state.id

    def renew(self) -> bool:
        return self._run("renew") == "ok"

    def entries(self, start: int = 0, end: int = 0) -> list[bytes]:
        """Entries of the log; an `end` of 0 means all that follow."""
        entries: Any = self.scripts.redis.lrange(job_key(self.job, "log"), start, end - 1)
        return list(entries)

    def vectors(self, fields: Sequence[str]) -> list[bytes | None]:
        rows: Any = self.scripts.redis.hmget(job_key(self.job, "vectors"), list(fields))
        return list(rows)

    def keep(self, vectors: dict[str, bytes]) -> None:
        with suppress(OutOfMemoryError):  # They can be computed again.
            self._run("keep", *(part for pair in vectors.items() for part in pair))

    def save(self, arrangement: Arrangement, covered: int, revision: int, stages: dict[str, float]) -> bool:
        """Finish with a result for `covered` entries. False if the stored one is past `revision`: try again."""
        return self._run("finish", *stored(arrangement), covered=covered, revision=revision, stages=stages) != "lost"

    def finish(self, stages: dict[str, float], delivered: bool | None = None) -> None:
        self._run("finish", stages=stages, delivered=delivered)

    def fail(self, problem: Problem) -> None:
        self._run("finish", to_json(problem), failed=True, stages={})

    def _run(self, name: str, *payloads: str | bytes, **arguments: Any) -> str:
        return self.scripts.run(name, self.job, *payloads, step=self.step, token=self.token, **arguments)[0]
