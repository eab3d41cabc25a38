"""A job's JSON, for sending. All who are sent one result share one copy of it, however slowly they read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from cachetools import TTLCache
from gevent.lock import Semaphore

from ideastack_api.aside import aside
from ideastack_jobs.record import Record
from ideastack_jobs.state import State
from ideastack_jobs.store import SMALL_RESULT, Store
from ideastack_jobs.views import Reader, head, tail, tail_key

KEPT_BYTES = 192 * 2**20
KEPT_SECONDS = 30  # After its last use.
PIECE = 2**16


class ReaderTooSlow(ConnectionAbortedError):
    """The result that was being sent has made room for others."""


@dataclass(frozen=True)
class Body:
    state: State  # Perhaps newer than the record that was given.
    size: int
    pieces: Iterator[bytes]


class Bodies:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._tails: TTLCache[object, bytes] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=len)
        self._turns: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    def of(self, record: Record, reader: Reader) -> Body:
        """`record` may have had its result left out."""
        if not (rest := self._tails.get(tail_key(record.state, reader))):
            with self._turns.setdefault(record.state.id, Semaphore()):
                record, rest = self._keep(record, reader)
        start = head(record, reader)
        pieces = iter([start + rest]) if len(rest) <= PIECE else self._pieces(start, tail_key(record.state, reader))
        return Body(record.state, len(start) + len(rest), pieces)

    def _keep(self, record: Record, reader: Reader) -> tuple[Record, bytes]:
        for largest in SMALL_RESULT, None:  # Another reader may have fetched a newer one meanwhile.
            if record.is_partial and tail_key(record.state, reader) not in self._tails:
                record = self._store.read(record.state.id, largest=largest)
        state = record.state
        if not (rest := self._tails.get(tail_key(state, reader))):
            render = partial(tail, record, reader)
            is_long = record.is_large and (reader != "owner" or state.is_counted)
            rest = aside(("view", state.owner), render) if is_long else render()
            self._tails[tail_key(state, reader)] = rest
        return record, rest

    def _pieces(self, start: bytes, key: object) -> Iterator[bytes]:
        piece, sent = start, 0
        while piece:
            yield piece
            if key not in self._tails:
                raise ReaderTooSlow
            self._tails[key] = self._tails[key]  # Starts its time anew.
            piece, sent = self._tails[key][sent : sent + PIECE], sent + PIECE
