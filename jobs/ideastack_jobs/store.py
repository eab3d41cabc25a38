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
from ideastack_jobs import log
from ideastack_jobs.record import Record, milliseconds, stored
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.settings import Settings

# A script's verdict: status, field, detail.
_REFUSALS = {
    "missing": (404, None, "There is no such job; it may have expired"),
    "no item": (404, None, "The job has no such item"),
    "reused": (422, "Idempotency-Key", "This key was used with another body"),
    "backlog": (429, None, "Too many jobs are waiting; try again shortly"),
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
            self.settings.check_callback(job.callback_url)
        entries, facts = log.appended(job.items)
        payloads: list[str | bytes] = [to_json(job.prompt), _stored_options(job.options), job.callback_url or ""]
        limits = {"retention": round(self.settings.retention * 1000), "max_backlog": self.settings.max_backlog}
        arguments = facts | limits | _closing(job) | _traits(job.options) | _once(once)
        _, values = self._run("create", secrets.token_hex(16), *payloads, *entries, owner=owner, **arguments)
        return Record.from_reply(values, "result")

    def read(self, id: str, owner: str | None = None, known_version: int | None = None) -> Record:
        """The job; without its result if it is still at `known_version`."""
        _, values = self._run("read", id, owner=owner, fields=["result"], version=known_version)
        return Record.from_reply(values, "result")

    def read_whole(self, id: str, owner: str | None = None, once: Idempotency | None = None) -> Record:
        """The job with its notes, to change the result."""
        _, values = self._run("read", id, owner=owner, fields=["result", "notes"], **_once(once))
        return Record.from_reply(values, "result", "notes")

    def add(
        self, id: str, items: Sequence[str | Item], owner: str | None = None, once: Idempotency | None = None
    ) -> int:
        """Store more items, and return the job's version."""
        sending = items
        while True:
            entries, facts = log.appended(sending)
            verdict, values = self._run("add", id, *entries, owner=owner, max_bytes=MAX_BYTES, **facts, **_once(once))
            if verdict == "ok":
                return int(values[0])
            if verdict == "count":
                raise self.read(id).options.too_many_items()
            if verdict == "spent":
                at = [item.id for item in items if isinstance(item, Item)].index(values[0].decode())
                raise IdeastackError("This id was withdrawn, and stays spent", field=f"items.{at}.id", status=409)
            unchanged = set(map(bytes.decode, values[0]))
            sending = [item for item in sending if isinstance(item, Item) and item.id not in unchanged]

    def change(self, id: str, change: JobChange, owner: str | None = None, once: Idempotency | None = None) -> Record:
        while True:
            record = self.read_whole(id, owner, once)
            if record.state.replayed:
                return record
            options = record.options if change.options is None else self._merged(record, change.options)
            payload = "" if change.options is None else _stored_options(options)
            arguments = _seen(record) | _closing(change) | _traits(options) | _once(once)
            verdict, values = self._run("change", id, payload, **arguments)
            if verdict == "count":
                raise options.too_many_items()
            if verdict == "ok":
                return Record.from_reply(values, "result")

    def edit(self, id: str, edit: Edit, owner: str | None = None, once: Idempotency | None = None) -> Record:
        while True:
            record = self.read_whole(id, owner, once)
            if record.state.replayed:
                return record
            arrangement = record.arrangement()
            if not arrangement or not record.state.final:
                raise IdeastackError("There is no final result to edit yet", status=409)
            if arrangement.notes.of_words or not record.options.traits.groups_items:
                raise IdeastackError("Topics group words, not items, and cannot be edited", status=409)
            arrangement.edit(edit)
            verdict, values = self._run("edit", id, *stored(arrangement), **_seen(record), **_once(once))
            if verdict == "ok":
                return Record.from_reply(values, "result")

    def withdraw(self, id: str, item: str, owner: str | None = None) -> None:
        is_position = item.isascii() and item.isdecimal() and len(item) < 10 and item == str(int(item))
        while True:
            record = self.read_whole(id, owner)
            arrangement = record.arrangement()
            if arrangement:
                arrangement.withdraw({item})
            verdict, _ = self._run(
                "withdraw",
                id,
                item,
                log.withdrawal(item),
                *(stored(arrangement) if arrangement else ()),
                revision=record.state.revision,
                position=int(item) if is_position else None,
                of_words=not record.options.traits.groups_items,
            )
            if verdict == "ok":
                return

    def delete(self, id: str, owner: str | None = None) -> None:
        self._run("delete", id, owner=owner)

    def _merged(self, record: Record, changes: dict[str, Any]) -> Options:
        with validating("options"):
            options = Options.model_validate(record.options.model_dump(exclude_unset=True) | changes)
        self.settings.allowed(options).check_judge()
        return options

    def _run(self, name: str, id: str, *payloads: str | bytes, **arguments: Any) -> tuple[str, list[Any]]:
        # With a colon, an id would name another of a job's keys.
        verdict, values = self.scripts.run(name, id, *payloads, **arguments) if id.isalnum() else ("missing", [])
        if verdict in _REFUSALS:
            status, field, detail = _REFUSALS[verdict]
            raise IdeastackError(detail, field=field, status=status)
        return verdict, values


def _stored_options(options: Options) -> str:
    return options.model_dump_json(exclude_unset=True)


def _closing(closing: Closing) -> dict[str, Any]:
    return {
        "deadline": closing.deadline and milliseconds(closing.deadline),
        "closes_in": None if closing.closes_in is None else round(max(0, closing.closes_in) * 1000),
    }


def _traits(options: Options) -> dict[str, Any]:
    return {"max_items": options.traits.max_items, "slow": not options.traits.live}


def _once(once: Idempotency | None) -> dict[str, Any]:
    return vars(once) if once else {}


def _seen(record: Record) -> dict[str, Any]:
    return {"epoch": record.state.epoch, "revision": record.state.revision}
