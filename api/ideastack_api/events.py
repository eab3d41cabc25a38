"""A job as server-sent events. A message is the whole job, so a client that reconnects or lags misses nothing."""

from collections.abc import Iterator
from contextlib import ExitStack

from flask import Response
from pydantic_core import to_json
from redis import RedisError

from ideastack_api.bodies import Bodies, ReaderTooSlow
from ideastack_api.changes import Changes, Watch
from ideastack_api.refusals import explained
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.record import Record
from ideastack_jobs.store import SMALL_RESULT, Store

HEARTBEAT_SECONDS = 15
_PROGRESS = "id", "status", "version", "progress"


def event_stream(
    changes: Changes, bodies: Bodies, store: Store, job: str, owner: str | None, keyless: bool
) -> Response:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    with ExitStack() as stack:
        watch = stack.enter_context(changes.watching(job))
        try:
            events = _events(watch, watch.news, store.read(job, owner, largest=SMALL_RESULT), bodies, keyless)
        except RedisError as error:
            events = iter([_unavailable(error)])  # With 200: on any other status, an EventSource gives up for good.
        response = Response(events, mimetype="text/event-stream", headers=headers)
        response.call_on_close(stack.pop_all().close)
    return response


def _events(watch: Watch, seen: int, record: Record, bodies: Bodies, keyless: bool) -> Iterator[bytes]:
    version, shown = 0, None
    try:
        while True:
            if record.state.version > version and _beyond_progress(record) == shown:
                version = record.state.version
                progress = {name: value for name, value in record.fields().items() if name in _PROGRESS}
                yield b"event: progress\nid: %d\ndata: %b\n\n" % (version, to_json(progress))
            elif record.state.version > version:
                body = bodies.of(record, keyless)
                version, shown = body.record.state.version, _beyond_progress(body.record)
                piece = b"retry: 1000\nid: %d\ndata: %b" % (version, next(body.pieces))
                for following in body.pieces:
                    yield piece
                    piece = following
                yield piece + b"\n\n"
            while not watch.wait(seen, HEARTBEAT_SECONDS):
                yield b": heartbeat\n\n"
            seen = watch.news
            record = watch.read()
    except ReaderTooSlow:
        return  # It reconnects.
    except RedisError as error:
        yield _unavailable(error)
    except IdeastackError as error:
        yield b"event: deleted\ndata: {}\n\n" if error.status == 404 else _unavailable(error)


def _beyond_progress(record: Record) -> object:
    state = record.state
    return state.status, state.revision, state.final, state.epoch, state.deadline, state.webhook


def _unavailable(error: Exception) -> bytes:
    return b"retry: 1000\nevent: unavailable\ndata: %b\n\n" % to_json(explained(error).problem)
