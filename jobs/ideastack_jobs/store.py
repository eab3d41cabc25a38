"""What callers do to jobs. With an `owner`, another owner's job is missing."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from ideastack_formats.edits import Edit
from ideastack_formats.items import MAX_BYTES, Item
from ideastack_formats.jobs import Closing, JobChange, NewJob
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, validating
from ideastack_jobs import input_log
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.record import Record, milliseconds, stored
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.state import State

SMALL_RESULT = 2**16  # Bytes. Reading a larger one for each of many callers would hold Redis up.

# A script's verdict: status, field, detail.
_REFUSALS = {
    "missing": (404, None, "There is no such job; it may have expired"),
    "no item": (404, None, "The job has no such item"),
    "reused": (422, "Idempotency-Key", "This key was used with another body"),
    "backlog": (429, None, "Too many of your jobs are waiting; try again shortly"),
    "disk": (503, None, "The store's disk is nearly full; delete jobs, or try again later"),
    "sealed": (409, "items", "This job's method takes no later items"),
    "form": (422, "items", "A job's items are all strings or all have ids, and this job began with the other form"),
    "bytes": (413, "items", f"A job holds at most {MAX_BYTES // 2**20} MB of text"),
    "closed": (409, "deadline", "The job is closed, and never reopens; further items are placed as late ones"),
    "open": (422, "options.method", "This method takes no deadline; close the job first"),
}


@dataclass(frozen=True)
class Idempotency:
    """Digests of a request's owner, path and key, and of its body."""

    request: str
    body: str


class Store:
    def __init__(self, settings: Settings, scripts: Scripts) -> None:
        self.settings = settings
        self.scripts = scripts

    def create(self, job: NewJob, owner: str | None = None, once: Idempotency | None = None) -> Record:
        self.settings.allowed(job.options).check_judge()
        if job.callback_url is not None:
            self.settings.check_callback(job.callback_url, owner or "")
        state = State(
            id=secrets.token_hex(16),
            owner=owner or "",
            request=once.request if once else None,
            retention=round(self.settings.retention * 1000),
            webhook="pending" if job.callback_url else None,
        )
        content = to_json(job.prompt), _stored_options(job.options), job.callback_url or ""
        payloads: list[str | bytes] = [to_json(state, exclude_none=True), *content, *input_log.entries_of(job.items)]
        arguments = _closing(job) | _traits(job.options, job.prompt) | _once(once)
        arguments |= {"form": input_log.form_of(job.items), "max_backlog": self.settings.max_backlog}
        return Record.from_reply(self._run("create", state.id, *payloads, owner=owner, **arguments)[1])

    def read(
        self, id: str, owner: str | None = None, known_version: int | None = None, largest: int | None = None
    ) -> Record:
        """The job; without its result if it is still at `known_version`, or if that has over `largest` bytes."""
        _, values = self._run("read", id, owner=owner, fields=["result"], version=known_version, largest=largest)
        return Record.from_reply(values)

    def read_whole(self, id: str, owner: str | None = None) -> Record:
        """The job with its notes, to change the result."""
        return Record.from_reply(self._run("read", id, owner=owner, fields=["result", "notes"])[1])

    def add(
        self, id: str, items: Sequence[str | Item], owner: str | None = None, once: Idempotency | None = None
    ) -> int:
        """Store more items, and return the job's version."""
        arguments = {"form": input_log.form_of(items), "max_bytes": MAX_BYTES, **_once(once)}
        verdict, values = self._run("add", id, *input_log.entries_of(items), owner=owner, **arguments)
        if verdict == "count":
            raise self.read(id, largest=0).options.too_many_items()
        if verdict == "spent":
            at = [item.id for item in items if isinstance(item, Item)].index(values[0].decode())
            raise IdeastackError("This id was withdrawn, and stays spent", field=f"items.{at}.id", status=409)
        return int(values[0])

    def change(self, id: str, change: JobChange, owner: str | None = None, once: Idempotency | None = None) -> Record:
        """Gives the job, without its result if that is large."""
        while True:
            record = self.read(id, owner, largest=0)
            options = record.options if change.options is None else self._merged(record, change.options)
            payload = "" if change.options is None else _stored_options(options)
            arguments = _closing(change) | _traits(options, record.prompt) | _once(once)
            arguments |= {"epoch": record.state.epoch, "new_model": options.model != record.options.model}
            verdict, values = self._run("change", id, payload, largest=SMALL_RESULT, **arguments)
            if verdict == "count":
                raise options.too_many_items()
            if verdict == "ok":
                return Record.from_reply(values)

    def edit(self, id: str, edit: Edit, owner: str | None = None, once: Idempotency | None = None) -> Record:
        while True:
            verdict, values = self._run("read", id, owner=owner, fields=["result", "notes"], **_once(once))
            record = Record.from_reply(values)
            if verdict == "replayed":
                return record
            arrangement = record.arrangement()
            if not arrangement or not record.state.final:
                raise IdeastackError("There is no final result to edit yet", status=409)
            if arrangement.notes.of_words or not record.options.traits.groups_items:
                raise IdeastackError("Topics group words, not items, and cannot be edited", status=409)
            arrangement.edit(edit)
            result, notes = stored(arrangement)
            seen = {"epoch": record.state.epoch, "revision": record.state.revision}
            verdict, values = self._run("edit", id, result, notes, **seen, **_once(once))
            if verdict == "ok":
                return Record.from_reply([*values, b"result", result])

    def withdraw(self, id: str, item: str, owner: str | None = None) -> None:
        while True:
            record = self.read_whole(id, owner)
            if arrangement := record.arrangement():
                arrangement.withdraw({item})
            payloads: list[str | bytes] = [
                item,
                input_log.withdrawal(item),
                *(stored(arrangement) if arrangement else ()),
            ]
            of_words = not record.options.traits.groups_items
            if self._run("withdraw", id, *payloads, revision=record.state.revision, of_words=of_words)[0] == "ok":
                return

    def check_ready(self) -> None:
        """Raises if new work would be refused."""
        _refuse(self.scripts.run("ops/ready")[0])

    def delete(self, id: str, owner: str | None = None) -> None:
        self._run("delete", id, owner=owner)

    def _merged(self, record: Record, changes: dict[str, Any]) -> Options:
        with validating("options"):
            options = Options.model_validate(record.options.model_dump(exclude_unset=True) | changes)
        self.settings.allowed(options).check_judge()
        return options

    def _run(self, name: str, id: str, *payloads: str | bytes, **arguments: Any) -> tuple[str, list[Any]]:
        # With a colon, an id would name another of a job's keys.
        if not id.isalnum():
            _refuse("missing")
        verdict, values = self.scripts.run(f"api/{name}", id, *payloads, **arguments)
        _refuse(verdict)
        return verdict, values


def _refuse(verdict: str) -> None:
    if verdict in _REFUSALS:
        status, field, detail = _REFUSALS[verdict]
        raise IdeastackError(detail, field=field, status=status)


def _stored_options(options: Options) -> str:
    return options.model_dump_json(exclude_unset=True)


def _closing(closing: Closing) -> dict[str, Any]:
    return {
        "deadline": closing.deadline and milliseconds(closing.deadline),
        "closes_in": None if closing.closes_in is None else round(max(0, closing.closes_in) * 1000),
    }


def _traits(options: Options, prompt: str | None) -> dict[str, Any]:
    texts = [prompt or "", *options.seed_groups, *options.candidates]
    sizes = {"option_texts": len(texts), "option_bytes": len("".join(texts).encode())}
    return {"max_items": options.traits.max_items, "slow": not options.traits.live, **sizes}


def _once(once: Idempotency | None) -> dict[str, Any]:
    return vars(once) if once else {}
