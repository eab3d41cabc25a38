"""Requests to a service, repeated when they fail in passing."""

import os
import secrets
import time
import weakref
from contextlib import suppress

import httpx2
from pydantic import ValidationError
from pydantic_core import to_json

from ideastack_formats.problems import IdeastackError, Problem

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 2.0  # Seconds.
_TRY_AGAIN = {429, 502, 503, 504}


class Connection:
    """Each process gets sockets of its own: two that shared one would read each other's replies."""

    def __init__(self, url: str, api_key: str | None, timeout: float, retry_for: float) -> None:
        self.url, self.timeout, self.retry_for = url, timeout, retry_for
        self._api_key = api_key
        # By process id. A child leaves its parent's pool untouched, since a thread may have held its lock at the fork.
        self._pools = {os.getpid(): self._new_pool()}
        # Nobody closes the copy that was pickled for a task.
        weakref.finalize(self, _close_own, self._pools).atexit = False

    def __reduce__(self) -> tuple[object, ...]:
        return Connection, (self.url, self._api_key, self.timeout, self.retry_for)

    @property
    def http(self) -> httpx2.Client:
        process = os.getpid()
        return self._pools.get(process) or self._pools.setdefault(process, self._new_pool())

    def request(self, method: str, path: str, body: object = None, wait: float = 0) -> bytes:
        headers = {"Prefer": f"wait={wait:.3f}"} if wait else {}
        if method in ("POST", "PATCH"):
            headers["Idempotency-Key"] = secrets.token_hex(16)
        content = None if body is None else to_json(body)
        retries = Retries(self)
        while True:
            try:
                reply = self.http.request(method, path, content=content, headers=headers, timeout=self.timeout + wait)
            except httpx2.TransportError as error:
                retries.pause(error)
                continue
            # If a DELETE's first reply was lost, the second finds nothing.
            if reply.is_success or (method == "DELETE" and reply.status_code == 404 and retries.count):
                return reply.content
            retries.pause(reply)

    def close(self) -> None:
        _close_own(self._pools)

    def _new_pool(self) -> httpx2.Client:
        key = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        return httpx2.Client(base_url=self.url, headers={"Content-Type": "application/json"} | key)


def _close_own(pools: dict[int, httpx2.Client]) -> None:
    if pool := pools.get(os.getpid()):
        pool.close()


Failure = httpx2.Response | httpx2.TransportError | IdeastackError


class Retries:
    """Waits between tries, ever longer, and raises when a failure is final or has lasted too long."""

    def __init__(self, connection: Connection) -> None:
        self.count = 0
        self._url, self._seconds = connection.url, connection.retry_for
        self._backoff, self._end = FIRST_PAUSE, 0.0

    def pause(self, failure: Failure) -> None:
        if not self.count:
            self._end = time.monotonic() + self._seconds
        error, wait = self._as_error(failure), self._backoff
        if isinstance(failure, httpx2.Response):
            with suppress(ValueError):
                wait = max(wait, float(failure.headers.get("Retry-After", 0)))
        if error.status not in _TRY_AGAIN or time.monotonic() + wait > self._end:
            raise error
        self.count += 1
        self._backoff = min(2 * self._backoff, LONGEST_PAUSE)
        time.sleep(wait)

    def _as_error(self, failure: Failure) -> IdeastackError:
        if isinstance(failure, IdeastackError):
            return failure
        if isinstance(failure, httpx2.TransportError):
            return IdeastackError(f"No answer from {self._url} ({failure}). Is the service running?", status=503)
        with suppress(ValidationError):
            return IdeastackError.from_problem(Problem.model_validate_json(failure.content))
        return IdeastackError(f"{self._url} answered {failure.status_code}", status=failure.status_code)
