"""The routes of a job. Each parses, calls the store and replies."""

import re
import time

from flask import Blueprint, Response, request
from pydantic_core import to_json

from ideastack_api.access import address, caller, idempotency, owner, player, reader
from ideastack_api.aside import aside
from ideastack_api.context import bodies, body, changes, preferred_wait, rounds, store
from ideastack_api.events import event_stream
from ideastack_api.operations import Role, json_reply, operation
from ideastack_formats.edits import Edit
from ideastack_formats.jobs import Job, JobChange, JobList, MoreItems, NewJob, Receipt
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.input_log import Batch
from ideastack_jobs.record import LARGE_BYTES, Record
from ideastack_jobs.store import SMALL_RESULT
from ideastack_jobs.views import head

jobs = Blueprint("jobs", __name__)


MAX_LISTED = 100

_READERS: set[Role] = {"owner", "player", "screen", "anybody"}
_PAGING = {"limit": f"How many jobs, up to {MAX_LISTED}; 20 by default", "before": "As `next` gives it"}
_VERSION = re.compile(r"\b[0-9]{1,11}\b")  # In an ETag, which a proxy may have made weak.


@operation(jobs, "POST /v1/jobs", takes=NewJob, gives={200: Job, 202: Job}, headers=["Prefer"])
def create_job() -> Response:
    """Make a job

    With a deadline it stays open for more items until then. The reply is 200 only if it waited for the result.
    """
    record = _awaited(store().create(*_with_batch(NewJob), owner(), idempotency(), address()))
    response = _job_reply(record, 200 if record.state.is_settled and preferred_wait() else 202)
    response.location = f"{request.script_root}/v1/jobs/{record.state.id}"
    return response


@operation(
    jobs, "GET /v1/jobs/<id>", gives={200: Job, 304: None}, headers=["Prefer", "If-None-Match"], callers=_READERS
)
def read_job(id: str) -> Response:
    """Read a job

    Where keys are set, a reader without one gets no result until it is final, and then opaque item ids.
    """
    known = max(map(int, _VERSION.findall(request.headers.get("If-None-Match", ""))), default=None)
    record = _awaited(store().read(id, caller(), known, SMALL_RESULT))
    return _job_reply(record, 304 if record.state.version == known else 200)


@operation(jobs, "GET /v1/jobs", gives={200: JobList}, query=_PAGING)
def list_jobs() -> Response:
    """List the owner's jobs, the newest first"""
    limit = _number("limit", MAX_LISTED) or 20
    records, before = store().newest(owner(), limit, _number("before", 10**17))
    listed = b",".join(head(record) + b',"result":null}' for record in records)
    following = before and f"{request.script_root}/v1/jobs?limit={limit}&before={before}"
    response = json_reply(b'{"jobs":[%b],"next":%b}' % (listed, to_json(following)))
    response.headers["Cache-Control"] = "no-store"
    return response


@operation(jobs, "PATCH /v1/jobs/<id>", takes=JobChange, gives={200: Job}, headers=["Prefer"])
def change_job(id: str) -> Response:
    """Move the deadline, regroup with other options, retry, open or close voting, or change who may join"""
    return _job_reply(_awaited(store().change(id, body(JobChange), owner(), idempotency(), address())))


@operation(jobs, "DELETE /v1/jobs/<id>", gives={204: None})
def delete_job(id: str) -> Response:
    """Stop the work and erase the job"""
    store().delete(id, owner())
    return Response(status=204)


@operation(jobs, "POST /v1/jobs/<id>/items", takes=MoreItems, gives={202: Receipt}, callers={"owner", "player"})
def add_items(id: str) -> Response:
    """Add or replace items, before the deadline or after it"""
    if guest := player():
        version, ids = rounds().add(id, body(MoreItems).items, guest, idempotency())
        return json_reply(Receipt(version=version, ids=ids), 202)
    _, batch = _with_batch(MoreItems)
    return json_reply(Receipt(version=store().add(id, batch, owner(), idempotency())), 202)


@operation(jobs, "DELETE /v1/jobs/<id>/items/<path:item>", gives={204: None}, callers={"owner", "player"})
def withdraw_item(id: str, item: str) -> Response:
    """Withdraw an item

    It is gone at once from the result and from generated names. Its id stays spent.
    """
    if guest := player():
        rounds().take_back(id, item, guest)
    else:
        store().withdraw(id, item, owner())
    return Response(status=204)


@operation(jobs, "POST /v1/jobs/<id>/edits", takes=Edit, gives={200: Job})
def edit_job(id: str) -> Response:
    """Move or hide items; make, name, select or release groups; or undo an edit"""
    return _job_reply(store().edit(id, body(Edit), owner(), idempotency()))


@operation(jobs, "GET /v1/jobs/<id>/events", gives={200: {"text/event-stream": {"type": "string"}}}, callers=_READERS)
def follow_job(id: str) -> Response:
    """Follow a job

    Server-sent events: the job, at once and at each new status or result; `progress` events in between.
    """
    return event_stream(changes(), bodies(), store(), id, caller(), reader())


def _with_batch[WithItems: (NewJob, MoreItems)](shape: type[WithItems]) -> tuple[WithItems, Batch]:
    """The request less its items, and those. Reading 200,000 takes a second, for which others must not wait."""

    def read() -> tuple[WithItems, Batch]:
        given = body(shape)
        return given.model_copy(update={"items": []}), Batch.of(given.items)

    return aside(("items", owner()), read) if len(request.get_data()) > LARGE_BYTES else read()


def _number(name: str, most: int) -> int | None:
    given = request.args.get(name)
    if given is not None and not (re.fullmatch("[0-9]{1,18}", given) and 0 < int(given) <= most):
        raise IdeastackError(f"Give a whole number from 1 to {most:,}", field=name)
    return int(given) if given else None


def _awaited(record: Record) -> Record:
    """The job once it is done or failed, or when the wait that the caller prefers is over."""
    if record.state.is_settled or not (seconds := preferred_wait()):
        return record
    id, end = record.state.id, time.monotonic() + seconds
    with changes().watching(id) as watch:
        seen = watch.news
        record = store().read(id, largest=SMALL_RESULT)
        while not record.state.is_settled:
            if not watch.wait(seen, end - time.monotonic()):
                return store().read(id, largest=SMALL_RESULT)
            seen = watch.news
            if watch.status not in ("open", "queued", "running"):
                record = watch.read()
    return record


def _job_reply(record: Record, status: int = 200) -> Response:
    response, state = json_reply(b"", status), record.state
    if status != 304:
        sent = bodies().of(record, reader())
        state, response.response, response.content_length = sent.state, sent.pieces, sent.size
    response.headers["ETag"] = f'"{state.version}"'
    response.headers["Cache-Control"] = "private, no-cache"
    if not state.is_settled:
        response.headers["Retry-After"] = "1"
    return response
