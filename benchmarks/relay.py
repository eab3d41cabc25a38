"""The service with a network between it and Redis, which can fail as real ones do."""

import socket
import threading
from contextlib import suppress
from itertools import count

from redis import Redis

from benchmarks.stack import Stack, free_port, until
from ideastack.redis_server import redis_command
from ideastack_jobs.scripts import Scripts


class Relay:
    """Passes connections on to a port of this machine, as a load balancer or a virtual address does."""

    def __init__(self, target: int) -> None:
        self.target = target
        self._server = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.port = self._server.getsockname()[1]
        self._era = 0
        self._sockets: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

    def silence(self) -> None:
        """The present connections stay open and carry nothing. New ones work."""
        self._era += 1

    def close(self) -> None:
        for each in self._server, *self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                near, _ = self._server.accept()
                self._sockets += [near, far := socket.socket()]
                far.connect_ex(("127.0.0.1", self.target))
                for ends in (near, far), (far, near):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=[*ends, self._era], daemon=True).start()

    def _carry(self, source: socket.socket, sink: socket.socket, era: int) -> None:
        with suppress(OSError):
            while data := source.recv(2**16):
                if era == self._era:
                    sink.sendall(data)
        with suppress(OSError):
            if era == self._era:
                sink.shutdown(socket.SHUT_RDWR)


class RelayedStack(Stack):
    """`options` is the query of REDIS_URL."""

    def __init__(self, options: str = "", **settings: object) -> None:
        super().__init__(**settings)
        self.relay = Relay(free_port())
        self.redis_url = self.environment["REDIS_URL"] = f"redis://127.0.0.1:{self.relay.port}/0?{options}"
        self._failovers = count()
        self._use(self._new_redis(self.relay.target))

    def start(self, name: str, command: list[str] | None = None) -> None:
        super().start(name, command or (self._command if name == "redis" else None))

    def fail_over(self) -> None:
        """Redis hands over to a replica, and lives on as that one's replica, with its connections open."""
        old, port = self.redis, free_port()
        if "redis-old" in self.parts:
            self.kill("redis-old")
        self.parts["redis-old"] = self.parts.pop("redis")
        command = self._new_redis(port)
        self.start("redis", command)
        with Redis("127.0.0.1", port) as new, old:
            until(lambda: new.replicaof("127.0.0.1", self.relay.target))
            until(lambda: old.info("replication").get("slave0", {}).get("state") == "online")
            old.execute_command("FAILOVER")
            until(lambda: new.info("replication")["role"] == "master")
        self.relay.target = port
        self._use(command)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self.relay.close()

    def _new_redis(self, port: int) -> list[str]:
        (folder := self.folder / f"redis-{next(self._failovers)}").mkdir()
        listening = ["--port", str(port), "--bind", "127.0.0.1", "--repl-diskless-sync-delay", "0"]
        return [*redis_command(folder, folder / "socket"), *listening]

    def _use(self, command: list[str]) -> None:
        self._command = command
        self.scripts = Scripts(f"redis://127.0.0.1:{self.relay.target}", timeout=5)
        self.redis = self.scripts.redis
