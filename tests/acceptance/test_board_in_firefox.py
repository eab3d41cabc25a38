"""The board's main path in Firefox. Playwright drives only its own build of it, so Selenium does."""

import csv
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.stack import until
from tests.acceptance.board_page import ANSWERS, PATIENCE_MS

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
DRIVER = shutil.which("geckodriver")


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    options.set_preference("ui.prefersReducedMotion", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


@pytest.mark.skipif(not (FIREFOX and DRIVER), reason="Needs firefox and geckodriver on PATH")
def test_a_file_is_grouped_corrected_and_exported(firefox, service, tmp_path):
    wait = WebDriverWait(firefox, PATIENCE_MS / 1000, 0.05, [StaleElementReferenceException]).until

    def find(path):
        return wait(
            lambda _: next((each for each in firefox.find_elements("xpath", path) if each.is_displayed()), None)
        )

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    def card(text, stack=""):
        return find(f"//section[contains(header, '{stack}')]//li[span='{text}']")

    file = tmp_path / "poll.csv"
    file.write_text("".join(f"{at},{text}\n" for at, text in [("id", "Plans?"), *enumerate(ANSWERS)]))
    firefox.get(service.url)
    firefox.find_element("id", "file").send_keys(str(file))
    find("//td[@class='answers'][.='hiking']")
    find("//button[.='Group the answers']").click()
    find("//section[.//span='order pizza']//span[@class='name'][@role='button']").click()
    press("Food", Keys.ENTER)
    card("sleep in").click()
    press("m", "food", Keys.DOWN, Keys.ENTER)
    assert card("sleep in", "Food") == firefox.switch_to.active_element
    press("u")
    card("sleep in", "Ungrouped")
    find("//button[.='Undo']").click()
    card("sleep in", "Food")
    find("//input[@type='range']").send_keys(Keys.END)
    job = f"/v1/jobs/{firefox.current_url.partition('#')[2]}"
    wait(lambda _: firefox.execute_script(f"return fetch('{job}').then((r) => r.json())")["options"].get("detail"))
    find("//button[.='Export']").click()
    find("//button[@value='csv']").click()
    export = tmp_path / "poll-groups.csv"
    rows = until(lambda: export.exists() and list(csv.DictReader(export.read_text("utf-8-sig").splitlines())))
    assert {row["Plans?"] for row in rows if row["group_name"] == "Food"} >= {"order pizza", "sleep in"}
