"""Times the board in Chromium: `python -m benchmarks.board URL FILE`, where FILE has an answer on each line."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
REPEATS = 5
PATIENCE_MS = 600_000

# Measured inside the page, from the action to the first frame drawn after its effect.
_TIMED = """async () => {{
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const $ = (selector) => document.querySelector(selector);
    let start = performance.now();
    {action};
    do await frame(); while (!({effect}));
    return performance.now() - start;
}}"""
_STACKS_SHOW = "$('#board .card') && $('#progress').hidden"


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        with playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
            yield browser


def time_board(url: str, texts: list[str]) -> dict[str, float]:
    """Milliseconds from a paste to its stacks, to open them by link, for one move and for one search keystroke."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url)
        page.evaluate("(text) => { document.querySelector('#answers').value = text }", "\n".join(texts))
        pasted = _timed(
            page, "$('#submit').click()", f"!$('#start-error').hidden || !$('#trouble').hidden || {_STACKS_SHOW}"
        )
        if not page.locator("#board .card").count():
            raise RuntimeError(f"The board shows no stacks: {page.locator('[role=alert]:visible').all_inner_texts()}")
        opened = []
        for _ in range(REPEATS):
            page.reload(wait_until="commit")
            opened.append(_timed(page, "start = 0", _STACKS_SHOW))
        return {
            "paste_to_stacks": round(pasted, 1),
            "open_by_link": round(median(opened), 1),
            "move": round(median(_move(page) for _ in range(REPEATS)), 1),
            "search_keystroke": round(median(_search(page, letter) for letter in "etaoi"), 1),
        }


def _timed(page: Page, action: str, effect: str) -> float:
    return float(page.evaluate(_TIMED.format(action=action, effect=effect)))


def _move(page: Page) -> float:
    page.locator("#board .card").first.click()
    return _timed(page, "$('#new-stack').click()", "$('#dock').hidden || !$('#toast').hidden")


def _search(page: Page, letter: str) -> float:
    return _timed(page, f"$('#search').value = '{letter}'; $('#search').dispatchEvent(new Event('input'))", "true")


if __name__ == "__main__":
    for name, figure in time_board(sys.argv[1], Path(sys.argv[2]).read_text("utf-8").splitlines()).items():
        print(f"{name:18}{figure:10,.1f} ms")
