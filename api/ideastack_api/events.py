"""A job as server-sent events. A message is the whole job, so a client that reconnects or lags misses nothing."""

from collections.abc import Iterator
from contextlib import ExitStack

from flask import Response
from pydantic_core import to_json
from redis import RedisError

from ideastack_api.bodies import Bodies, Body, ReaderTooSlow
from ideastack_api.changes import Changes, Watch
from ideastack_api.refusals import explained
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.callers import Caller, Guest
from ideastack_jobs.record import Record
from ideastack_jobs.state import State
from ideastack_jobs.store import SMALL_RESULT, Store
from ideastack_jobs.views import Reader, fields

HEARTBEAT_SECONDS = 15
TALLY_SECONDS = 0.1  # Votes, players and ideas that come closer together share an event.
ONLOOKERS_A_TALLY = 5  # So many readers without a key are served in that time; more have to wait longer.
_PROGRESS = "id", "status", "version", "progress"


def event_stream(changes: Changes, bodies: Bodies, store: Store, job: str, caller: Caller, reader: Reader) -> Response:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    with ExitStack() as stack:
        listener = _Listener(stack.enter_context(changes.watching(job)), bodies, store, caller, reader)
        try:
            events = listener.events(store.read(job, caller, largest=SMALL_RESULT))
        except RedisError as error:
            events = iter([_unavailable(error)])  # With 200: on any other status, an EventSource gives up for good.
        response = Response(events, mimetype="text/event-stream", headers=headers)
        response.call_on_close(stack.pop_all().close)
    return response


class _Listener:
    def __init__(self, watch: Watch, bodies: Bodies, store: Store, caller: Caller, reader: Reader) -> None:
        self._watch, self._bodies, self._store, self._caller, self._reader = watch, bodies, store, caller, reader
        # There are hundreds of players, on phones, so they are told only of what changes their page.
        self._is_player = isinstance(caller, Guest) and caller.is_player
        self._is_onlooker = reader == "anybody" and not self._is_player
        self._news, self._changes = watch.news, watch.changes

    def events(self, record: Record) -> Iterator[bytes]:
        version, shown = 0, None
        self._watch.onlookers += self._is_onlooker
        try:
            while True:
                if record.state.version > version and self._gist(record.state) != shown:
                    body = self._bodies.of(record, self._reader)
                    version, shown = body.state.version, self._gist(body.state)
                    yield from _message(body)
                elif record.state.version > version and record.state.progress:
                    version = record.state.version
                    progress = {name: value for name, value in fields(record).items() if name in _PROGRESS}
                    yield b"event: progress\nid: %d\ndata: %b\n\n" % (version, to_json(progress))
                while not self._wait():
                    yield b": heartbeat\n\n"
                self._news, self._changes = self._watch.news, self._watch.changes
                earlier, record = record.state.room, self._watch.read()
                if self._is_player and earlier and record.state.room and record.state.room.removed > earlier.removed:
                    self._store.read(record.state.id, self._caller, largest=0)  # Raises if it was this player.
        except ReaderTooSlow:
            return  # It reconnects.
        except RedisError as error:
            yield _unavailable(error)
        except IdeastackError as error:
            yield b"event: deleted\ndata: {}\n\n" if error.status == 404 else _unavailable(error)
        finally:
            self._watch.onlookers -= self._is_onlooker

    def _wait(self) -> bool:
        watch = self._watch
        if self._is_player:
            return watch.wait(self._news, HEARTBEAT_SECONDS)
        pause = TALLY_SECONDS * max(1, self._is_onlooker * watch.onlookers / ONLOOKERS_A_TALLY)
        return watch.wait(self._news, min(pause, HEARTBEAT_SECONDS)) or watch.wait_for_change(
            self._changes, HEARTBEAT_SECONDS
        )

    def _gist(self, state: State) -> object:
        """What has to change for this listener to be sent the whole job."""
        stage = state.final, state.failed, state.epoch, state.deadline, state.voting, state.room and state.room.next
        if self._is_player:
            return stage, state.closed, state.final and state.revision
        counts = state.room and (state.room, state.count, state.withdrawn)
        return stage, state.status, state.revision, state.webhook, state.tally, counts


def _message(body: Body) -> Iterator[bytes]:
    piece = b"retry: 1000\nid: %d\ndata: %b" % (body.state.version, next(body.pieces))
    for following in body.pieces:
        yield piece
        piece = following
    yield piece + b"\n\n"


def _unavailable(error: Exception) -> bytes:
    return b"retry: 1000\nevent: unavailable\ndata: %b\n\n" % to_json(explained(error).problem)
