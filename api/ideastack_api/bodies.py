"""A job's JSON, for sending. All who are sent one result share one copy of it, however slowly they read."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakValueDictionary

from cachetools import TTLCache
from gevent.lock import Semaphore

from ideastack_api.aside import aside
from ideastack_api.keyless import keyless_fields, keyless_result
from ideastack_jobs.record import Record
from ideastack_jobs.store import SMALL_RESULT, Store

KEPT_BYTES = 192 * 2**20
KEPT_SECONDS = 30  # After its last use.
PIECE = 2**16
LONG_TO_REWRITE = 2**19  # Bytes of result: about 20 ms.

_Key = tuple[str, int, bool]


class ReaderTooSlow(ConnectionAbortedError):
    """The result that was being sent has made room for others."""


@dataclass(frozen=True)
class Body:
    record: Record  # Perhaps newer than the one that was given.
    size: int
    pieces: Iterator[bytes]


class Bodies:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._results: TTLCache[_Key, bytes] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=len)
        self._turns: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    def of(self, record: Record, keyless: bool) -> Body:
        """`record` may lack a large result."""
        if _is_shown(record, keyless) and _key(record, keyless) not in self._results:
            with self._turns.setdefault(record.state.id, Semaphore()):
                record = self._keep(record, keyless)
        shown, key = _is_shown(record, keyless), _key(record, keyless)
        before, after = record.around_result(keyless_fields(record.fields()) if keyless else record.fields(), shown)
        size = len(self._results[key]) if shown else 1
        if size <= PIECE:
            whole = before + (self._results[key][1:] if shown else b"") + after
            return Body(record, len(whole), iter([whole]))
        light = Record(record.state, record.content | {"result": b""})
        return Body(light, len(before) + size - 1 + len(after), self._pieces(before, key, size, after))

    def _keep(self, record: Record, keyless: bool) -> Record:
        for largest in SMALL_RESULT, None:  # Another reader may have fetched a newer one meanwhile.
            if _key(record, keyless) not in self._results and not record.content["result"]:
                record = self._store.read(record.state.id, largest=largest)
        if (result := record.content["result"]) and _key(record, keyless) not in self._results:
            if keyless:
                stored, state = result, record.state

                def rewrite() -> bytes:
                    return keyless_result(stored, state.secret)

                result = aside(("keyless", state.owner), rewrite) if len(stored) > LONG_TO_REWRITE else rewrite()
            self._results[_key(record, keyless)] = result
        return record

    def _pieces(self, before: bytes, key: _Key, size: int, after: bytes) -> Iterator[bytes]:
        yield before
        for start in range(1, size, PIECE):
            if key not in self._results:
                raise ReaderTooSlow
            self._results[key] = self._results[key]  # Starts its time anew.
            yield self._results[key][start : start + PIECE]
        yield after


def _is_shown(record: Record, keyless: bool) -> bool:
    return record.content["result"] is not None and (record.state.final or not keyless)


def _key(record: Record, keyless: bool) -> _Key:
    return record.state.id, record.state.revision, keyless
