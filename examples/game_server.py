"""A game server that plays one round with simulated players, and gets the groups by webhook.

    IDEASTACK_WEBHOOK_SECRET=whsec_… python examples/game_server.py [SERVICE_URL] [SECONDS]

`ideastack serve` prints where it keeps the secret.
"""

import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread

from standardwebhooks import Webhook, WebhookVerificationError

import ideastack

QUESTION = "What should we do on our day out?"
ANSWERS = [
    *("go hiking", "a long hike", "hiking", "wandern", "eat pizza", "pizza", "Pizza!", "order a pizza"),
    *("go swimming", "swim", "nadar", "see a film", "watch a movie", "go to the cinema", "learn to juggle"),
]

verifier = Webhook(os.environ["IDEASTACK_WEBHOOK_SECRET"])
finished: Queue[ideastack.Job] = Queue()


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            job = ideastack.Job.model_validate(verifier.verify(body, dict(self.headers)))
        except WebhookVerificationError:
            self.send_error(401)
            return
        self.send_response(204)
        self.end_headers()
        # A job may come again, and comes anew after a late answer: a real server keeps the highest `version`.
        finished.put(job)


def play_round(url: str = "http://127.0.0.1:8000", seconds: str = "10") -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server, ideastack.Client(url) as client:
        Thread(target=server.serve_forever, daemon=True).start()
        callback = f"http://127.0.0.1:{server.server_port}/rounds"
        job = client.submit(prompt=QUESTION, closes_in=float(seconds), callback_url=callback)
        print(f"{QUESTION} Watch at {job.link}", flush=True)

        def player(number: int) -> None:
            time.sleep(random.uniform(0, 0.9 * float(seconds)))
            # Under the player's id, so that a second answer would replace the first.
            job.add([{"id": f"player-{number}", "text": ANSWERS[number]}])

        with ThreadPoolExecutor(len(ANSWERS)) as players:
            list(players.map(player, range(len(ANSWERS))))
        done = finished.get(timeout=60)
        server.shutdown()
    if done.error:
        sys.exit(done.error.detail)
    for group in done.result.groups:
        print(f"{group.name}: {', '.join(item.text for item in group.items)}")
    print(f"Ungrouped: {', '.join(item.text for item in done.result.ungrouped)}")


if __name__ == "__main__":
    play_round(*sys.argv[1:])
