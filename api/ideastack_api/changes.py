"""Tells a process's waiting requests when their jobs change, over one subscription."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from redis import RedisError

from ideastack_jobs.connection import RETRY_SECONDS
from ideastack_jobs.record import Record
from ideastack_jobs.scripts import PREFIX
from ideastack_jobs.store import SMALL_RESULT, Store

PING_SECONDS = 1.5


class Watch:
    """One job's listeners, who share one reading of each change."""

    def __init__(self, store: Store, job: str) -> None:
        self.listeners = 0
        self.onlookers = 0  # Those of them who have no key and no token.
        self.news = 0  # How many announcements have come, but for those of a tally.
        self.changes = 0  # With those.
        self.status = ""  # By the last news; "" if some may have been missed.
        self._store, self._job = store, job
        # Two, so that a vote wakes no player.
        self._on_news, self._on_change = threading.Condition(), threading.Condition()
        self._reading = threading.Lock()
        self._read: tuple[int, Record] | None = None

    def announce(self, status: str) -> None:
        with self._on_change:
            self.changes += 1
            self._on_change.notify_all()
        if status != "tally":
            with self._on_news:
                self.news, self.status = self.news + 1, status
                self._on_news.notify_all()

    def wait(self, seen: int, seconds: float) -> bool:
        """Whether there was more than `seen` news in time."""
        with self._on_news:
            return self._on_news.wait_for(lambda: self.news > seen, seconds)

    def wait_for_change(self, seen: int, seconds: float) -> bool:
        with self._on_change:
            return self._on_change.wait_for(lambda: self.changes > seen, seconds)

    def read(self) -> Record:
        """The job, no older than the last announcement, and without its result if that is large."""
        changes = self.changes
        with self._reading:
            if not self._read or self._read[0] < changes:
                self._read = self.changes, self._store.read(self._job, largest=SMALL_RESULT)
            return self._read[1]


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._watches: dict[str, Watch] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    @contextmanager
    def watching(self, job: str) -> Iterator[Watch]:
        """Pub/sub forgets: watch first, then read."""
        with self._lock:
            watch = self._watches[job] = self._watches.get(job) or Watch(self._store, job)
            watch.listeners += 1
        try:
            yield watch
        finally:
            with self._lock:
                watch.listeners -= 1
                if not watch.listeners:
                    del self._watches[job]

    def _listen(self) -> None:
        while True:
            try:
                self._listen_once()
            except RedisError:
                time.sleep(RETRY_SECONDS)

    def _listen_once(self) -> None:
        with self._store.scripts.redis.pubsub() as channel:
            channel.subscribe(f"{PREFIX}changes")
            silent = False
            while (message := channel.get_message(timeout=PING_SECONDS)) or not silent:
                silent = not message
                if silent:
                    channel.ping()  # A connection can die without a word.
                elif message["type"] == "subscribe":
                    for each in list(self._watches.values()):
                        each.announce("")
                elif message["type"] == "message":
                    job, _, status = message["data"].decode().split()
                    if watch := self._watches.get(job):
                        watch.announce(status)
