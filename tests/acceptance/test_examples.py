import json
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from benchmarks.board import chromium
from ideastack import Client
from tests.world import ANSWERS

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = (EXAMPLES / "round.js").read_text("utf-8")


def run(service, *command):
    return subprocess.run([*command, service.url, "2"], env=service.environment, capture_output=True, check=True).stdout


def texts(result):
    return [{item["text"] for item in group["items"]} for group in result["groups"]]


@pytest.fixture
def page():
    with chromium() as browser:
        yield browser.new_page()


def test_the_game_server_gets_its_groups_by_webhook(service):
    lines = run(service, sys.executable, EXAMPLES / "game_server.py").decode().splitlines()
    assert any("eat pizza" in line and "Pizza!" in line for line in lines[1:-1])


def test_the_round_in_curl(service):
    assert {"pizza", "eat pizza"} in texts(json.loads(run(service, EXAMPLES / "round.sh"))["result"])


def test_the_round_in_a_browser(service, page):
    page.goto(service.url)
    assert {"pizza", "eat pizza"} in texts(page.evaluate(f"() => {{ {SCRIPT}; return playRound(2) }}"))


def test_a_players_page_follows_a_job_from_another_origin_and_cannot_add_to_it(start_service, page, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as game:
        Thread(target=game.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{game.server_port}"
        page.goto(origin)
        game.shutdown()
    service = start_service(origins=origin, api_keys="game:key")
    with Client(service.url, api_key="key") as client:
        job = client.submit(ANSWERS, closes_in=2)
        url = f"{service.url}/v1/jobs/{job.id}"
        with pytest.raises(Exception, match="Failed to fetch"):
            page.evaluate(f"(url) => {{ {SCRIPT}; return post(url, {{items: ['mine']}}) }}", f"{url}/items")
        followed = page.evaluate(f"(url) => {{ {SCRIPT}; return follow(url, () => {{}}) }}", url)
        assert texts(followed) == texts(job.wait().model_dump()) != []


def test_the_apis_own_docs_show_every_route_without_another_host(service, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{service.url}/docs")
    page.get_by_text("Withdraw an item").click()
    page.get_by_text("Its id stays spent").wait_for()
    assert all(url.startswith((service.url, "data:")) for url in asked)
