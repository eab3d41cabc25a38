"""Runs the app under gunicorn. Its gevent worker holds thousands of event streams."""

import gc
import logging
import resource
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from ideastack_jobs.config.logs import configure_logs
from ideastack_jobs.config.settings import Settings

MAX_CONNECTIONS = 10_000


class _OurLogs(Logger):  # type: ignore[misc]
    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, address: str) -> None:
        self._settings, self._address = settings, address
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "worker_class": "gevent",
            "worker_connections": MAX_CONNECTIONS,
            "backlog": 4096,
            "keepalive": 75,  # Longer than a client's or a load balancer's, so that they hang up first.
            "graceful_timeout": 2,  # Event streams never end by themselves, and their clients reconnect.
            "control_socket_disable": True,
            "logger_class": _OurLogs,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from ideastack_api.app import create_app  # Only now, after gevent has patched the worker.

        app = create_app(self._settings)
        gc.freeze()
        return app


def run_api(settings: Settings, host: str, port: int) -> None:
    configure_logs(settings.log_level)
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + 240 if most == resource.RLIM_INFINITY else min(MAX_CONNECTIONS + 240, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, wanted), most))
    _Server(settings, f"[{host}]:{port}" if ":" in host else f"{host}:{port}").run()
