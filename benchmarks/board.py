"""Times the board in Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles

from playwright.sync_api import Browser, Page, sync_playwright

import ideastack
from benchmarks.measuring import Texts, row
from benchmarks.stack import Stack

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 600_000
SCROLLED_FRAMES = 120
CARDS = 300, 5000

# Measured inside the page, from the action to the first frame drawn after its effect.
_TIMED = """async () => {{
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const $ = (selector) => document.querySelector(selector);
    let start = performance.now();
    {action};
    do await frame(); while (!({effect}));
    return performance.now() - start;
}}"""
_SCROLLED = """async (frames) => {
    const times = [];
    while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        scrollBy(0, 60);
    }
    return times.slice(1).map((time, at) => time - times[at]);
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        with playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
            yield browser


def measure_board(texts: Texts) -> None:
    with Stack(models="fast") as stack, chromium() as browser:
        stack.start_all(("live", "bulk"))
        columns = [time_board(browser, stack.url, texts.take(cards)) for cards in CARDS]
    row("ms", *(f"{cards:,} cards" for cards in CARDS))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def time_paste(browser: Browser, url: str, texts: list[str]) -> float:
    """Milliseconds from submitting pasted texts to their stacks."""
    with _visit(browser, url) as page:
        page.locator("#answers").wait_for()
        page.evaluate("(text) => { document.querySelector('#answers').value = text }", "\n".join(texts))
        return _timed(page, "$('#submit').click()", "$('#board .card') && !$('#export').disabled")


def time_board(browser: Browser, url: str, texts: list[str], repeats: int = 5) -> dict[str, float]:
    """Milliseconds, each the median of its repeats. Every visit starts with an empty cache."""
    with ideastack.Client(url) as client:
        job = client.submit(texts)
        job.wait()
    runs = []
    for _ in range(repeats):
        with _visit(browser, url) as page:
            load = _timed(page, "start = 0", "$('#start')?.hidden === false")
        with _visit(browser, job.link) as page:
            runs.append({"load the first page": load, **_use(page)})
    return {name: median(run[name] for run in runs) for name in runs[0]}


@contextmanager
def _visit(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url, wait_until="commit")
        yield page


def _use(page: Page) -> dict[str, float]:
    figures = {"open a job by its link": _timed(page, "start = 0", "$('#board .card')")}
    page.locator("#board .card").first.click()
    figures["move a card"] = _timed(page, "$('#new-stack').click()", "$('#saving').hidden")
    if page.locator("#toast").is_visible():
        raise RuntimeError(page.locator("#toast").inner_text())
    for name, query in (("search, first letter", "e"), ("search, next letter", "es"), ("clear the search", "")):
        typing = f"$('#search').value = '{query}'; $('#search').dispatchEvent(new Event('input'))"
        figures[name] = _timed(page, typing, "true")
    frames = page.evaluate(_SCROLLED, SCROLLED_FRAMES)
    return figures | {
        "frame while scrolling, median": median(frames),
        "frame while scrolling, p95": quantiles(frames, n=20)[-1],
        "frame while scrolling, longest": max(frames),
    }


def _timed(page: Page, action: str, effect: str) -> float:
    return float(page.evaluate(_TIMED.format(action=action, effect=effect)))
