"""Runs the Lua scripts that make every change. lua/lib/keys.lua lays out the keys."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import redis
from pydantic_core import to_json

from ideastack_jobs.connection import RETRY_SECONDS, connect, is_demoted

PREFIX = "ideastack:"
AT_ONCE = 16  # Scripts in flight from one process. Redis runs one at a time, and a connection is costly to make.
BYTES_A_SECOND = 1e6  # At the slowest, for Redis to take in a payload and have it on disk.
_LIBRARY = "keys", "metrics", "timing", "message", "steps", "input_log", "pages", "rooms", "life", "upgrade", "requests"
_ALLOW_OOM = "--! allow-oom"


class Scripts:
    """A caller with `patience` waits that many seconds for a Redis that is away, and repeats its script."""

    def __init__(self, url: str, *, timeout: float, patience: float = 0) -> None:
        self.redis = connect(url, timeout)
        self.now: int | None = None  # In place of Redis's clock.
        self._timeout, self._patience = timeout, patience
        self._secret = secrets.token_hex(16)  # Lua has no randomness of its own.
        self._turns = threading.Semaphore(AT_ONCE)
        self._failures = 0
        self._clock_offset: float | None = None  # Of Redis's clock from ours, in seconds.

    def run(self, name: str, job: str = "", *payloads: str | bytes, **arguments: Any) -> tuple[str, list[Any]]:
        """The script's verdict, and what it returned after that. An argument of None is left out."""
        while True:
            verdict, values = self._patiently(lambda: self._run_in_turn(name, job, payloads, arguments))
            if verdict != "late":
                return verdict, values

    def command(self, *words: str | int) -> Any:
        return self._patiently(lambda: self.redis.execute_command(*words))  # type: ignore[no-untyped-call]

    def _patiently[Reply](self, ask: Callable[[], Reply]) -> Reply:
        end, redialled = time.monotonic() + self._patience, False
        while True:
            try:
                return ask()
            except redis.RedisError as error:
                if not is_demoted(error) and not isinstance(error, redis.ConnectionError | redis.TimeoutError):
                    raise
                self.redis.connection_pool.disconnect(inuse_connections=False)  # They went the same way.
                if time.monotonic() < end:
                    time.sleep(RETRY_SECONDS)
                elif redialled or not is_demoted(error):
                    raise
                redialled = True

    def _run_in_turn(
        self, name: str, job: str, payloads: tuple[str | bytes, ...], arguments: dict[str, Any]
    ) -> tuple[str, list[Any]]:
        timeout = self._timeout + sum(map(len, payloads)) / BYTES_A_SECOND
        # Waiting for a turn is no sign of trouble, however long a rush makes it; a failure of those ahead is.
        failures = self._failures
        with self._turns:
            if self._failures > failures:
                raise redis.ConnectionError("Redis has just failed to answer")
            # A frozen Redis would still run the script once it thaws, long after the caller was told that it failed.
            offset = None if self.now else self._clock_offset
            given_up = offset and round(1000 * (time.monotonic() + offset + timeout / 2))
            arguments = arguments | {"now": self.now, "given_up": given_up, "secret": self._secret}
            given = to_json({name: value for name, value in arguments.items() if value is not None})
            try:
                now, verdict, *values = self._evaluate(name, [job, given, *payloads], timeout)
            except redis.TimeoutError:
                self._failures += 1
                raise
        self._clock_offset = None if self.now else now / 1000 - time.monotonic()
        return verdict.decode(), values

    def _evaluate(self, name: str, arguments: list[str | bytes], timeout: float) -> Any:
        """Not by redis-py's `Script`, which has one time-out for payloads of every size."""
        source, digest = _script(name)
        pool = self.redis.connection_pool
        connection: Any = pool.get_connection()
        try:
            try:
                connection.send_command("EVALSHA", digest, 0, *arguments)
                return connection.read_response(timeout=timeout)
            except redis.exceptions.NoScriptError:
                connection.send_command("EVAL", source, 0, *arguments)
                return connection.read_response(timeout=timeout)
        finally:
            pool.release(connection)


def job_key(job: str, part: str) -> str:
    return f"{PREFIX}job:{job}:{part}"


@cache
def _script(name: str) -> tuple[str, str]:
    """Work that was accepted goes on in a full Redis; only scripts that take in more are refused there."""
    parts = [*(f"lib/{part}" for part in _LIBRARY), name]
    *library, body = (files("ideastack_jobs").joinpath(f"lua/{part}.lua").read_text("utf-8") for part in parts)
    flags = "#!lua flags=allow-oom" if body.startswith(_ALLOW_OOM) else "#!lua"
    source = "\n".join([flags, *library, "local function run()", body, "end", "return {now, unpack(run())}"])
    return source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
