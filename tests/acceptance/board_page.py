"""The board in Chromium, as the tests drive it. They import it before pytest does, hence PYTEST_DONT_REWRITE."""

import httpx2
import pytest
from playwright.sync_api import expect

from benchmarks.board import chromium
from benchmarks.stack import until

PATIENCE_MS = 45_000  # Only a failing test waits so long, or one on a very busy machine.
STACKS = {"walks": ["hiking", "a long hike"], "food": ["pizza", "Pizza", "pasta"], "rest": ["sleep", "nap"]}
ANSWERS = ["hiking", "go hiking", "a long hike", "pizza", "order pizza", "eat pizza", "sleep", "sleep in", "<b>nap</b>"]
LOOSE = ["juggling", "taxes"]

expect.set_options(timeout=PATIENCE_MS)


def texts_of(group):
    return [item["text"] for item in group["items"]]


class Board:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.api = httpx2.Client(base_url=url, timeout=90, headers={"Prefer": "wait=60"}, trust_env=False)

    def send(self, method, path, body=None, **arguments):
        return self.api.request(method, path, json=body, **arguments).raise_for_status()

    def create(self, **job):
        self.path = f"/v1/jobs/{self.send('POST', '/v1/jobs', job).json()['id']}"

    def create_open(self, **job):
        created = self.send("POST", "/v1/jobs", {"closes_in": 600, **job}, headers={"Prefer": "wait=0"})
        self.path = f"/v1/jobs/{created.json()['id']}"

    def arrange(self, stacks=STACKS, loose=LOOSE, **job):
        """A finished job with exactly these stacks, whatever the model makes of them."""
        texts = [*(text for members in stacks.values() for text in members), *loose]
        self.create(items=texts, **job)
        ids = iter(map(str, range(len(texts))))
        groups = [{"name": name, "items": [next(ids) for _ in members]} for name, members in stacks.items()]
        self.send("POST", f"{self.path}/edits", {"groups": groups, "ungrouped": list(ids)})

    def example(self):
        """The example's 40 answers, as the model groups them."""
        self.create(**self.send("GET", "/board/example.json").json())
        return self.open()

    def open(self):
        self.page.goto(f"{self.url}/#{self.path.rpartition('/')[2]}")
        expect(self.page.locator("#tools")).to_be_visible()
        return self

    def job(self):
        return self.send("GET", self.path, headers={"Prefer": "wait=0"}).json()

    def saved(self):
        return {group["name"]: [item["text"] for item in group["items"]] for group in self.job()["result"]["groups"]}

    def card(self, text):
        return self.page.locator(".card").filter(has=self.page.get_by_text(text, exact=True))

    def stack(self, name):
        return self.page.locator(".stack").filter(has=self.page.locator("h2").get_by_text(name, exact=True))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def shows(self, name, *texts):
        expect(self.stack(name).locator(".text")).to_have_text(list(texts))

    def home(self, text):
        """The saved group that holds this text; None if it is ungrouped."""
        groups = self.job()["result"]["groups"]
        return next((group for group in groups if text in texts_of(group)), None)

    def holding(self, text):
        return self.page.locator(".stack").filter(has=self.card(text))

    def add(self, *texts):
        self.send("POST", f"{self.path}/items", {"items": texts})
        self.settle()

    def move(self, text, beside):
        self.card(text).click()
        self.button("Move to…").click()
        self.page.locator(f"#move-targets [value={self.home(beside)['id']}]").click()
        expect(self.holding(beside).locator(".text").get_by_text(text, exact=True)).to_be_visible()

    def rename(self, text, name):
        self.holding(text).locator(".name").click()
        self.page.keyboard.type(f"{name}\n")

    def slide(self, key):
        with self.page.expect_response(lambda response: response.request.method == "PATCH"):
            self.page.get_by_role("slider").press(key)
        self.settle()

    def choose_method(self, method):
        with self.page.expect_response(lambda response: response.request.method == "PATCH"):
            self.page.get_by_label("Method").select_option(method)
        self.settle()

    def withdraw_picked(self):
        self.button("Withdraw").click()
        self.page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()

    def export(self, format):
        if not self.page.locator("#export-dialog").is_visible():
            self.button("Export").click()
        with self.page.expect_download() as download:
            self.page.locator("#export-dialog").get_by_role("button", name=format).click()
        return download.value

    def choose_file(self, name, data):
        self.page.goto(self.url)
        self.page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})

    def settle(self):
        """Wait until every change is saved, the job is done, and the page shows that version."""
        expect(self.page.locator("#saving")).to_be_hidden()
        version = self.send("GET", self.path).json()["version"]
        shown = "async () => (await import('./board/round.js')).round.job.version"
        until(lambda: self.page.evaluate(shown) >= version)

    def is_done(self):
        expect(self.page.locator("#export")).to_be_visible()
        expect(self.page.locator("#export")).to_be_enabled()
        expect(self.page.locator("#progress")).to_be_hidden()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_board(browser):
    """Makes boards, and fails the test on a script error, a breach of the policy or a request to another host."""
    boards, faults = [], []

    def make(url, **context):
        page = browser.new_context(**{"reduced_motion": "reduce", **context}).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.removeprefix("blob:").startswith(url) or faults.append(request))
        boards.append(Board(page, url))
        return boards[-1]

    yield make
    for board in boards:
        board.page.context.close()
        board.api.close()
    assert not faults, faults


@pytest.fixture
def board(new_board, service):
    return new_board(service.url)
