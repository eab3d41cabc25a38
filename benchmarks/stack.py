"""The service as separate processes on loopback, for tests and benchmarks to start, stop and kill."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import httpx2
import psutil
from redis import RedisError

from ideastack.redis_server import redis_command
from ideastack.supervision import ideastack
from ideastack_jobs.scripts import Scripts

WEBHOOK_SECRET = "whsec_b25seSBmb3IgdGVzdHMgYW5kIGJlbmNobWFya3M="


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def until(condition: Callable[[], Any], seconds: float = 90) -> Any:
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        with suppress(RedisError, httpx2.TransportError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"Not so after {seconds} s")


def http_client(url: str, **headers: str) -> httpx2.Client:
    return httpx2.Client(base_url=url, headers=headers, timeout=90, trust_env=False)


def clean_environment() -> dict[str, str]:
    """Without the settings of any service that the developer runs."""
    ours = ("IDEASTACK_", "REDIS_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours) or name == "IDEASTACK_CACHE"}


class Stack:
    """Keywords are settings, without their IDEASTACK_ prefix."""

    def __init__(self, **settings: object) -> None:
        self._folder = TemporaryDirectory(prefix="ideastack-")
        self.folder = Path(self._folder.name)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.redis_url = f"unix://{self.folder / 'redis.sock'}"
        settings = {"callback_hosts": "127.0.0.1", "webhook_secret": WEBHOOK_SECRET} | settings
        self.environment = clean_environment() | {"REDIS_URL": self.redis_url}
        self.environment |= {f"IDEASTACK_{name.upper()}": str(value) for name, value in settings.items()}
        self.scripts = Scripts(self.redis_url, timeout=5)
        self.redis = self.scripts.redis
        self.parts: dict[str, subprocess.Popen[bytes]] = {}
        self._were_ready: dict[str, int] = {}  # In a part's log, from before its last start.

    def start(self, name: str, command: list[str] | None = None) -> None:
        """Start "redis", "api", or a worker named for its queue, such as "live" or "live-2"."""
        if name == "redis":
            command = command or redis_command(self.folder, self.folder / "redis.sock")
        elif name == "api":
            command = command or ideastack("api", "--port", self.port)
        self._were_ready[name] = self.log(name).count("worker ready")
        with (self.folder / f"{name}.out").open("ab") as log:
            self.parts[name] = subprocess.Popen(
                command or ideastack("worker", "--queue", name.partition("-")[0]),
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start_all(self, workers: tuple[str, ...] = ("live", "bulk", "deliver")) -> Self:
        self.start("redis")
        until(self.redis.ping)
        for name in "api", *workers:
            self.start(name)
        self.await_ready()
        return self

    def await_ready(self) -> None:
        def is_ready(name: str) -> bool:
            if self.parts[name].poll() is not None:
                raise RuntimeError(f"{name} ended: {self.log(name)}")
            return name.startswith(("redis", "api")) or self.log(name).count("worker ready") > self._were_ready[name]

        until(lambda: all(map(is_ready, self.parts)), 600)
        until(lambda: httpx2.get(f"{self.url}/readyz").is_success)

    def signal(self, name: str, number: int) -> None:
        """Signal a part and its children."""
        with suppress(ProcessLookupError):
            os.killpg(self.parts[name].pid, number)

    def kill(self, name: str) -> None:
        self.signal(name, signal.SIGKILL)
        self.parts.pop(name).wait()

    def processes(self, *names: str) -> list[psutil.Process]:
        parents = [psutil.Process(self.parts[name].pid) for name in names]
        return [process for parent in parents for process in (parent, *parent.children())]

    def log(self, name: str = "*") -> str:
        return "".join(path.read_text(encoding="utf-8") for path in self.folder.glob(f"{name}.out"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self.parts):
            self.kill(name)
        self.redis.close()
        self._folder.cleanup()
