"""The connection to Redis."""

from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

RETRY_SECONDS = 0.25  # Between tries at a Redis that is away.
_ADDRESS = "connection_class", "host", "port", "path", "db", "username", "password", "client_name", "ssl_"


def address(url: str) -> dict[str, Any]:
    """Where Redis is, and how to get in. A URL's time-outs, protocol and decoding are not for it to choose."""
    return {name: value for name, value in parse_url(url).items() if name.startswith(_ADDRESS)}  # type: ignore[no-untyped-call]


def connect(url: str, timeout: float) -> redis.Redis:
    pool = redis.BlockingConnectionPool(  # type: ignore[no-untyped-call]
        **address(url),
        max_connections=200,
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
    )
    return redis.Redis.from_pool(pool)


def is_demoted(error: redis.RedisError) -> bool:
    """Whether the server has become a replica. New connections may reach the new primary."""
    return isinstance(error, redis.ReadOnlyError | redis.exceptions.MasterDownError)


def unsafe_settings(client: redis.Redis) -> list[str]:
    """What this Redis needs before an acknowledged write is safe, as far as it will say."""
    needed = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    try:
        found: Any = client.config_get(*needed)
    except redis.ResponseError:
        return []  # Managed services hide their settings.
    return [f"{name} {value}" for name, value in needed.items() if found.get(name, value) != value]
