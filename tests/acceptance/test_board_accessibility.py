import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.acceptance.board_page import ANSWERS

pytest_plugins = ["tests.acceptance.board_page"]

SCREENS = {"light": {}, "dark": {"color_scheme": "dark"}, "phone": {"viewport": {"width": 360, "height": 640}}}


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_axe_finds_no_fault_on_any_screen(new_board, service, screen):
    board, faults = new_board(service.url, **screen), {}
    page = board.page

    def check(name, shown):
        expect(page.locator(shown).first).to_be_visible()
        for fault in Axe().run(page).response["violations"]:
            faults[name, fault["id"]] = [node["html"][:100] for node in fault["nodes"][:3]]

    page.goto(board.url)
    check("start", "#start")
    board.choose_file("a.csv", b"Survey\n\nid,likes,dislikes\n1,tea,rain\n2,sun,mud\n")
    page.get_by_role("radio", name="dislikes").check()
    check("table", "td.answers")
    board.create_open(items=ANSWERS)
    board.open()
    check("draft", ".draft .card")
    board.example().card("pizza").click()
    check("stacks", "#dock")
    for button in "Move to…", "Withdraw", "Export":
        board.button(button).click()
        check(button, "dialog[open]")
        page.keyboard.press("Escape")
    page.evaluate("import('./board/key.js').then((key) => void key.askForKey().catch(() => {}))")
    check("key", "dialog[open]")
    page.keyboard.press("Escape")
    for method in "ward", "topics":
        board.choose_method(method)
        check(method, "#picture-image")
    board.send("DELETE", board.path)
    check("gone", "#trouble")
    board.example().page.context.set_offline(True)
    page.locator(".star").first.click()
    check("offline", "#toast")
    assert faults == {}
