"""The connection to Redis, and the Lua scripts that make every change. lua/_job.lua lays out the keys."""

import threading
from functools import cache
from importlib.resources import files
from typing import Any

import redis
from pydantic_core import to_json
from redis.backoff import ConstantBackoff
from redis.commands.core import Script
from redis.retry import Retry

PREFIX = "ideastack:"
RETRY_SECONDS = 0.25  # Between tries at a Redis that is away.
AT_ONCE = 16  # Scripts in flight from one process. Redis runs one at a time, and a connection is costly to make.
_ALLOW_OOM = "--! allow-oom"


class Scripts:
    """Runs scripts by name. A caller with `patience` waits that many seconds for a Redis that is away."""

    def __init__(self, url: str, *, timeout: float, patience: float = 0) -> None:
        pool = redis.BlockingConnectionPool.from_url(
            url,
            max_connections=200,
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(ConstantBackoff(RETRY_SECONDS), int(patience / RETRY_SECONDS)),
            protocol=2,
        )
        self.redis = redis.Redis.from_pool(pool)
        self._scripts: dict[str, Script] = {}
        self._turns = threading.Semaphore(AT_ONCE)
        self._failures = 0

    def run(self, name: str, job: str = "", *payloads: str | bytes, **arguments: Any) -> tuple[str, list[Any]]:
        """The script's verdict, and what it returned after that. An argument of None is left out."""
        if name not in self._scripts:
            self._scripts[name] = self.redis.register_script(_source(name))
        given = to_json({name: value for name, value in arguments.items() if value is not None})
        # Waiting for a turn is no sign of trouble, however long a rush makes it; a failure of those ahead is.
        failures = self._failures
        with self._turns:
            if self._failures > failures:
                raise redis.ConnectionError("Redis has just failed to answer")
            try:
                verdict, *values = self._scripts[name](args=[job, given, *payloads])
            except redis.TimeoutError:
                self._failures += 1
                raise
        return verdict.decode(), values

    def unsafe_settings(self) -> list[str]:
        """What this Redis needs before an acknowledged write is safe, as far as it will say."""
        needed = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
        try:
            found: Any = self.redis.config_get(*needed)
        except redis.ResponseError:
            return []  # Managed services hide their settings.
        return [f"{name} {value}" for name, value in needed.items() if found.get(name, value) != value]


def job_key(job: str, part: str) -> str:
    return f"{PREFIX}job:{job}:{part}"


@cache
def _source(name: str) -> str:
    """Work that was accepted goes on in a full Redis; only scripts that take in more are refused there."""
    folder = files("ideastack_jobs") / "lua"
    *shared, body = ((folder / f"{part}.lua").read_text("utf-8") for part in ("_job", "_steps", "_life", name))
    return "\n".join(["#!lua flags=allow-oom" if body.startswith(_ALLOW_OOM) else "#!lua", *shared, body])
