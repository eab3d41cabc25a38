"""A game server's webhook endpoint, on loopback."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, Self

from standardwebhooks import Webhook

from benchmarks.stack import WEBHOOK_SECRET


@dataclass
class Delivery:
    at: float
    path: str
    id: str
    job: dict[str, Any]


class Receiver(ThreadingHTTPServer):
    """Verifies and keeps each delivery. Answers with `statuses` in turn, and then with 204."""

    request_queue_size = 256

    def __init__(self, statuses: Iterable[int] = (), secret: str = WEBHOOK_SECRET, retry_after: str = "") -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.statuses, self.secret, self.retry_after = iter(statuses), secret, retry_after
        self.refused = 0
        self.deliveries: list[Delivery] = []

    def of(self, job: str) -> list[Delivery]:
        return [delivery for delivery in self.deliveries if delivery.job["id"] == job]

    def handle_error(self, *_: object) -> None:
        """A sender that is killed leaves half a request, and a forger a wrong signature."""
        self.refused += 1

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        job = Webhook(self.server.secret).verify(body, dict(self.headers))
        self.server.deliveries.append(Delivery(time.time(), self.path, self.headers["webhook-id"], job))
        self.send_response(next(self.server.statuses, 204))
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass
