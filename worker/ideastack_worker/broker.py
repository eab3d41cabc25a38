"""Celery's settings for our Redis."""

from typing import Any
from urllib.parse import quote

from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from redis import SSLConnection

from ideastack_jobs.connection import RETRY_SECONDS, address

SILENT_SECONDS = 3  # A connection that says nothing for so long is dead.


class PromptConsumer(Consumer):  # type: ignore[misc]
    """Celery's own waits up to 30 s between tries at a Redis that was away, while deadlines pass."""

    def ensure_connected(self, connection: Any) -> Any:
        return connection.ensure_connection(interval_start=RETRY_SECONDS, interval_step=0, callback=maybe_shutdown)


def broker_settings(url: str) -> dict[str, Any]:
    """kombu spells a URL otherwise than redis-py, and fails on its options."""
    parts = address(url)
    user, password, database = parts.get("username", ""), parts.get("password"), parts.get("db", 0)
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if password else ""
    if "path" in parts:
        broker = f"redis+socket://{login}{quote(parts['path'])}?virtual_host={database}"
    else:
        host = parts.get("host", "localhost")
        broker = f"redis://{login}{f'[{host}]' if ':' in host else host}:{parts.get('port', 6379)}/{database}"
    tls = {"ssl_cert_reqs": "required"} | {name: value for name, value in parts.items() if name.startswith("ssl_")}
    return {
        "broker_url": broker,
        "broker_use_ssl": parts.get("connection_class") is SSLConnection and tls,
        "broker_transport_options": {
            "priority_steps": [0],
            "ack_emulation": False,
            "socket_timeout": SILENT_SECONDS,
            "socket_connect_timeout": SILENT_SECONDS,
            "health_check_interval": 1,
        },
        "broker_connection_max_retries": None,
        "broker_channel_error_retry": True,  # Such as a primary that has become a replica.
        "worker_consumer": PromptConsumer,
    }
