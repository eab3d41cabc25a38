"""What callers do to jobs. With an `owner`, another owner's job is missing."""

import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol
from weakref import WeakValueDictionary

from pydantic_core import from_json, to_json

from ideastack_formats.arrangement.excerpt import Excerpt
from ideastack_formats.edits import Edit
from ideastack_formats.items import MAX_BYTES
from ideastack_formats.jobs import Closing, JobChange, NewJob
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.rounds import Join
from ideastack_jobs import input_log
from ideastack_jobs.callers import SCREEN, Caller, Guest, Idempotency, arguments_for, new_code
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.input_log import Batch
from ideastack_jobs.pages import Rewrite
from ideastack_jobs.record import Record, milliseconds
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.state import Room, State
from ideastack_jobs.verdicts import raise_if_refused
from ideastack_jobs.views import job_of


class Aside(Protocol):
    def __call__[Done](self, owner: str, work: Callable[[], Done], /) -> Done: ...


SMALL_RESULT = 2**16  # Bytes. Reading a larger one for each of many callers would hold Redis up.
LARGE_EDIT = 300  # Items and groups.


class Store:
    """`aside(owner, work)` runs the work on a large result, where it holds up no other owner."""

    def __init__(self, settings: Settings, scripts: Scripts, aside: Aside = lambda _, work: work()) -> None:
        self.aside = aside
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self.settings = settings
        self.scripts = scripts

    def create(
        self,
        job: NewJob,
        batch: Batch,
        owner: str | None = None,
        once: Idempotency | None = None,
        address: str | None = None,
    ) -> Record:
        """`batch` stands for the job's items."""
        options = _moderated(job.options) if job.join else job.options
        self.settings.allowed(options).check_judge()
        if job.callback_url is not None:
            self.settings.check_callback(job.callback_url, owner or "")
        state = State(
            id=secrets.token_hex(16),
            owner=owner or "",
            request=once.request if once else None,
            retention=round(self.settings.retention * 1000),
            webhook="pending" if job.callback_url else None,
        )
        metadata = b"" if job.metadata is None else to_json(job.metadata)
        content = [to_json(job.prompt), _stored_options(options), (job.callback_url or "").encode(), metadata]
        content += batch.entries
        arguments = _closing(job) | _traits(options, job.prompt) | _once(once) | _about(batch, owner)
        arguments |= {"max_backlog": self.settings.max_backlog, "address": address}
        while True:
            if job.join:
                state.room, carried = self._room(job.join, owner)
                arguments |= carried
            verdict, values = self.run(
                "create", state.id, to_json(state, exclude_none=True), *content, caller=owner, **arguments
            )
            if verdict == "ok":
                return Record.from_reply(values)

    def read(
        self, id: str, caller: Caller = None, known_version: int | None = None, largest: int | None = None
    ) -> Record:
        """The job; without its result if it is still at `known_version`, or if that may have over `largest` bytes."""
        _, values = self.run("read", id, caller=caller, fields=["result"], version=known_version, largest=largest)
        return Record.from_reply(values)

    def read_whole(self, id: str, caller: Caller = None) -> Record:
        """The job with its notes, to change the result."""
        return Record.from_reply(self.run("read", id, caller=caller, fields=["result", "notes"])[1])

    def newest(self, owner: str | None, limit: int, before: int | None = None) -> tuple[list[Record], int | None]:
        """The owner's newest jobs, without their results; and if there are more, the `before` that gives those."""
        _, found = self.run("list", "", caller=owner, limit=limit + 1, before=before and str(before))
        records = [Record.from_reply(job[1:]) for job in found[:limit]]
        return records, int(found[limit - 1][0]) if len(found) > limit else None

    def add(self, id: str, batch: Batch, caller: Caller = None, once: Idempotency | None = None) -> int:
        """Store more items, and return the job's version."""
        arguments = {"max_bytes": MAX_BYTES, **_about(batch, caller), **_once(once)}
        verdict, values = self.run("add", id, *batch.entries, caller=caller, **arguments)
        if verdict == "count":
            raise self.read(id, largest=0).options.too_many_items()
        if verdict == "spent":
            at = [id for entry in batch.entries for id in from_json(entry)["items"]].index(values[0].decode())
            raise IdeastackError("This id was withdrawn, and stays spent", field=f"items.{at}.id", status=409)
        return int(values[0])

    def change(
        self,
        id: str,
        change: JobChange,
        owner: str | None = None,
        once: Idempotency | None = None,
        address: str | None = None,
    ) -> Record:
        """Gives the job, without its result if that is large."""
        while True:
            record = self.read(id, owner, largest=0)
            options = record.options if change.options is None else self._merged(record, change.options)
            payload = b"" if change.options is None else _stored_options(options)
            arguments = _closing(change) | _traits(options, record.prompt) | _once(once)
            arguments |= {"epoch": record.state.epoch, "new_model": options.model != record.options.model}
            arguments |= {"voting": change.voting, "of_words": not options.traits.groups_items, "address": address}
            if change.join:
                arguments |= {"locked": change.join.locked, "code": new_code() if change.join.new_code else None}
            verdict, values = self.run("change", id, payload, largest=SMALL_RESULT, **arguments)
            if verdict == "count":
                raise options.too_many_items()
            if verdict == "ok":
                return Record.from_reply(values)

    def edit(self, id: str, edit: Edit, owner: str | None = None, once: Idempotency | None = None) -> Record:
        with self.turn(id):
            while True:
                verdict, values = self.run("read", id, caller=owner, fields=["result", "notes"], **_once(once))
                record = Record.from_reply(values)
                if verdict == "replayed":
                    return record
                if not record.state.final:
                    raise IdeastackError("There is no final result to edit yet", status=409)
                is_large = len(edit.groups) + len(edit.moves()) > LARGE_EDIT
                rewrite = self._changed(record, partial(_edit, edit, record.options), is_large)
                arguments: dict[str, Any] = {"epoch": record.state.epoch, "revision": record.state.revision}
                arguments |= rewrite.arguments | _once(once)
                verdict, values = self.run("edit", id, *rewrite.new, largest=SMALL_RESULT, **arguments)
                if verdict == "ok":
                    return Record.from_reply(values)

    def withdraw(self, id: str, item: str, caller: Caller = None) -> None:
        with self.turn(id):
            while True:
                record = self.read_whole(id, caller)
                of_words = not record.options.traits.groups_items
                arguments: dict[str, Any] = {"caller": caller, "revision": record.state.revision, "of_words": of_words}
                payloads = [item.encode(), input_log.withdrawal(item)]
                if record.content["result"]:
                    rewrite = self._changed(record, lambda excerpt: excerpt.withdraw({item}))
                    payloads, arguments = payloads + rewrite.new, arguments | rewrite.arguments
                if self.run("withdraw", id, *payloads, **arguments)[0] == "ok":
                    return

    def check_ready(self) -> None:
        """Raises if new work would be refused."""
        raise_if_refused(self.scripts.run("ops/ready")[0])

    def delete(self, id: str, owner: str | None = None) -> None:
        self.run("delete", id, caller=owner)

    def run(
        self, name: str, id: str, *payloads: str | bytes, caller: Caller = None, **arguments: Any
    ) -> tuple[str, list[Any]]:
        """One of lua/api/. Raises for a verdict that is a refusal."""
        if id and not id.isalnum():  # With a colon, an id would name another of a job's keys.
            raise_if_refused("missing")
        verdict, values = self.scripts.run(f"api/{name}", id, *payloads, **arguments_for(caller), **arguments)
        raise_if_refused(verdict)
        return verdict, values

    def turn(self, id: str) -> threading.Semaphore:
        """Of changes to one result that ran at once, all but one would lose their compare-and-set and start again."""
        return self._turns.setdefault(id, threading.Semaphore())

    def _changed(self, record: Record, change: Callable[[Excerpt], None], is_large: bool = False) -> Rewrite:
        def work() -> Rewrite:
            change(excerpt := record.excerpt())
            return record.rewrite(excerpt)

        return self.aside(record.state.owner, work) if is_large or record.is_large else work()

    def _merged(self, record: Record, changes: dict[str, Any]) -> Options:
        with validating("options"):
            options = Options.model_validate(record.options.model_dump(exclude_unset=True) | changes)
        self.settings.allowed(options).check_judge()
        return _moderated(options) if record.state.room else options

    def _room(self, join: Join, owner: str | None) -> tuple[Room, dict[str, Any]]:
        """A new room, and what the script needs to carry an earlier one over into it."""
        room = Room(ideas=3, votes=3, code=new_code(), screen=SCREEN + secrets.token_hex(16))
        carried = {}
        if join.after:
            try:
                previous = self.read(join.after, owner)
            except IdeastackError:
                raise_if_refused("no round")
            if previous.state.room:
                room.ideas, room.votes = previous.state.room.ideas, previous.state.room.votes
            carried = previous.state.model_dump(include={"tally", "revision"})
            carried |= {"after": join.after, "points": job_of(previous).scores or {}}
        return room.model_copy(update=join.model_dump(include={"ideas", "votes"}, exclude_none=True)), carried


def _edit(edit: Edit, options: Options, excerpt: Excerpt) -> None:
    if excerpt.arrangement.notes.of_words or not options.traits.groups_items:
        raise IdeastackError("Topics group words, not items, and cannot be edited", status=409)
    excerpt.edit(edit)


def _moderated(options: Options) -> Options:
    """In a round that players join, `moderate` is on unless the host has turned it off."""
    return options if "moderate" in options.model_fields_set else options.model_copy(update={"moderate": True})


def _about(batch: Batch, caller: Caller) -> dict[str, Any]:
    """A player's ideas have ids of our own, whichever form the owner's items have."""
    return {"form": None if isinstance(caller, Guest) else batch.form, "authors": batch.authors or None}


def _stored_options(options: Options) -> bytes:
    return options.model_dump_json(exclude_unset=True).encode()


def _closing(closing: Closing) -> dict[str, Any]:
    return {
        "deadline": closing.deadline and milliseconds(closing.deadline),
        "closes_in": None if closing.closes_in is None else round(max(0, closing.closes_in) * 1000),
    }


def _traits(options: Options, prompt: str | None) -> dict[str, Any]:
    texts = [
        prompt or "",
        *options.candidates,
        *(text for seed in options.seeds for text in (seed.name, *seed.examples)),
    ]
    sizes = {"option_texts": len(texts), "option_bytes": len("".join(texts).encode())}
    return {
        "max_items": options.traits.max_items,
        "slow": not options.traits.live,
        "asks_chat": options.asks_chat,
        **sizes,
    }


def _once(once: Idempotency | None) -> dict[str, Any]:
    return vars(once) if once else {}
