"""What workers do to jobs: hold a step, read its input, keep vectors, and finish it."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import batched
from typing import Any, Literal

from pydantic_core import to_json
from redis import OutOfMemoryError

from ideastack_formats.problems import Problem
from ideastack_jobs.input_log import Entry, checksum
from ideastack_jobs.pages import Rewrite
from ideastack_jobs.record import Record
from ideastack_jobs.scripts import Scripts, job_key
from ideastack_jobs.state import Step

Outcome = Literal["delivered", "refused", "gone"]

RANGES_AT_ONCE = 1000


@dataclass
class Lease:
    """One attempt at one step. Once the lease has lapsed, or the step is cancelled, its writes change nothing."""

    scripts: Scripts
    name: str
    step: Step
    record: Record  # As it was at the claim.

    @classmethod
    def claim(
        cls, scripts: Scripts, queue: str, passed_over: Collection[str] = (), joining: int | None = None
    ) -> Lease | None:
        """The queue's next step, unless it is one of these owners'. With `joining`, only if it fits in that batch."""
        token = secrets.token_hex(8)
        verdict, values = scripts.run(
            "worker/claim", queue=queue, token=token, passed_over=passed_over, joining=joining
        )
        if verdict != "ok":
            return None
        return cls(scripts, values[0].decode(), Step.model_validate_json(values[1]), Record.from_reply(values[2:]))

    def batch(self) -> list[Lease]:
        """This step and, if it is a room's small chunk, those of other rooms that wait right behind it."""
        leases = [self]
        while leases[-1].step.joinable:
            work = sum(lease.step.work for lease in leases)
            if not (lease := self.claim(self.scripts, self.step.queue, joining=work)):
                break
            leases.append(lease)
        return leases

    @property
    def chunk(self) -> range:
        """The range of the log that an `encode` step is for."""
        _, start, end = self.name.split(":")
        return range(int(start), int(end))

    @property
    def job(self) -> str:
        return self.record.state.id

    def renew(self) -> bool:
        return self._run("renew") == "ok"

    def entries(self, *ranges: range) -> list[Entry]:
        """Of the log; none once the job is gone."""
        entries: list[Entry] = []
        for some in batched(filter(None, ranges), RANGES_AT_ONCE, strict=False):
            _, found = self.scripts.run("worker/entries", self.job, ranges=[(part.start, part.stop) for part in some])
            for places, (before, totals, log) in zip(some, found, strict=False):
                positions = [before, *(int(total.split()[1]) for total in totals)]
                entries += map(Entry, places, positions, log, strict=False)
        return entries

    def entries_at(self, places: Iterable[int]) -> list[Entry]:
        return self.entries(*(range(place, place + 1) for place in places))

    def vectors(self, fields: Sequence[str]) -> list[bytes | None]:
        return self.scripts.run("worker/vectors", self.job, *fields)[1]

    def sketches(self, encoder: str) -> dict[int, bytes]:
        """By the entry's place; none if they are another encoder's."""
        found = self.scripts.command("HGETALL", job_key(self.job, "sketches"))
        is_usable = found.pop(b"encoder", None) == encoder.encode()
        return {int(place): records for place, records in found.items()} if is_usable else {}

    def keep(self, vectors: dict[str, bytes], encoder: str = "", sketches: Sequence[tuple[Entry, bytes]] = ()) -> None:
        payloads = [*(part for pair in vectors.items() for part in pair), *(records for _, records in sketches)]
        entries = [(entry.place, checksum(entry.json).decode()) for entry, _ in sketches]
        with suppress(OutOfMemoryError):  # They can be computed again.
            self._run("keep", *payloads, encoder=encoder, entries=entries)

    def save(self, rewrite: Rewrite, covered: int, revision: int, stages: dict[str, float]) -> bool:
        """Finish with a result for `covered` entries. False if the stored one is past `revision`: try again."""
        arguments = rewrite.arguments | {"covered": covered, "revision": revision, "stages": stages}
        return self._run("finish", *rewrite.new, **arguments) != "lost"

    def finish(self, stages: dict[str, float], outcome: Outcome | None = None, retry_after: int | None = None) -> None:
        self._run("finish", stages=stages, outcome=outcome, retry_after=retry_after)

    def fail(self, problem: Problem) -> None:
        self._run("finish", to_json(problem), failed=True, stages={})

    def _run(self, name: str, *payloads: str | bytes, **arguments: Any) -> str:
        arguments |= {"step": self.name, "token": self.step.token}
        return self.scripts.run(f"worker/{name}", self.job, *payloads, **arguments)[0]
