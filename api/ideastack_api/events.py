"""A job as server-sent events. Each event is the whole job, so a client that reconnects has missed nothing."""

from collections.abc import Generator
from contextlib import ExitStack

from flask import Response
from redis import RedisError

from ideastack_api.changes import Changes, Watch
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.record import Record
from ideastack_jobs.store import Store

HEARTBEAT_SECONDS = 15


def event_stream(changes: Changes, store: Store, job: str, owner: str | None, with_drafts: bool) -> Response:
    with ExitStack() as stack:
        watch = stack.enter_context(changes.watching(job))
        seen = watch.news
        events = _events(watch, seen, store.read(job, owner), with_drafts)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        response = Response(events, mimetype="text/event-stream", headers=headers)
        response.call_on_close(stack.pop_all().close)
    return response


def _events(watch: Watch, seen: int, record: Record, with_drafts: bool) -> Generator[bytes, None, None]:
    sent = 0
    while True:
        if record.state.version > sent:
            sent = record.state.version
            yield b"retry: 1000\nid: %d\ndata: %b\n\n" % (sent, record.json(with_drafts))
        while not watch.wait(seen, HEARTBEAT_SECONDS):
            yield b": heartbeat\n\n"
        seen = watch.news
        try:
            record = watch.read()
        except IdeastackError:
            yield b"event: deleted\ndata: {}\n\n"
            return
        except RedisError:
            return  # The client reconnects.
