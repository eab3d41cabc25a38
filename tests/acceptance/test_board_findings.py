"""Themes, the summary and a codebook, on the board and in a live round."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.acceptance.board_page import texts_of

pytest_plugins = ["tests.acceptance.board_page"]

CODEBOOK = [
    {"name": "Outdoors", "examples": ["go hiking", "a long hike", "walk in the mountains"]},
    {"name": "Food", "examples": ["order pizza", "pizza night", "make homemade pizza"]},
]


def test_stacks_fold_under_themes_which_an_edit_keeps_whole(board):
    page = board.example().page
    board.button("Themes").click()
    board.settle()
    themes = [theme for theme in board.job()["result"]["themes"] if theme["groups"]]
    expect(page.locator(".theme bdi")).to_have_text([theme["name"] for theme in themes])
    shown = page.locator("#stacks .stack").count()
    page.locator(".fold").first.click()
    expect(page.locator("#stacks .stack")).to_have_count(shown - len(themes[0]["groups"]))
    expect(page.locator(".fold").first).to_be_focused()
    page.locator(".fold").first.click()
    board.card("order pizza").click()
    board.button("New stack").click()
    board.settle()
    result = board.job()["result"]
    (theme,) = (theme for theme in result["themes"] if board.home("order pizza")["id"] in theme["groups"])
    assert board.home("pizza")["id"] in theme["groups"]
    page.get_by_text("Summary", exact=True).click()
    expect(page.locator("#chart li")).to_have_count(len(result["groups"]))
    expect(page.locator("#chart")).to_contain_text("1 · 3%")
    assert Axe().run(page).response["violations"] == []
    assert theme["name"].split()[0] in board.export("Markdown").path().read_text("utf-8")


def test_a_corrected_export_is_the_next_waves_codebook(board):
    board.example().rename("order pizza", "Food")
    board.rename("go hiking", "Outdoors")
    board.settle()
    export = board.export("Excel")
    page = board.page
    page.get_by_role("link", name="start again").click()
    page.get_by_label("The answers (").fill(
        "eat a pizza\nhiking trip\ngo hiking, order pizza\ndo my taxes\nfile my taxes"
    )
    page.get_by_text("Themes and a codebook").click()
    file = {"name": export.suggested_filename, "mimeType": "application/zip", "buffer": export.path().read_bytes()}
    page.get_by_label("An earlier export").set_input_files(file)
    page.get_by_label("each point").check()
    board.button("Group the answers").click()
    expect(board.stack("Food")).to_contain_text("eat a pizza")
    expect(board.stack("Outdoors")).to_contain_text("hiking trip")
    expect(board.card("go hiking, order pizza")).to_contain_text("Also: ")


def test_a_codebook_themes_and_mentions_work_in_a_live_round_and_for_late_answers(board):
    options = {"seed_groups": CODEBOOK, "mentions": True, "themes": True}
    board.create_open(items=["hiking", "pizza", "do my taxes", "file my taxes"], options=options)
    board.send("PATCH", board.path, {"closes_in": 0})
    board.open().add("pizzas", "order pizza, go hiking")
    assert (board.home("hiking")["name"], board.home("pizzas")["name"]) == ("Outdoors", "Food")
    assert sorted(texts_of(board.home("do my taxes"))) == ["do my taxes", "file my taxes"]
    both = board.home("order pizza, go hiking")
    assert {both["id"], *both["items"][-1]["also"]} == {board.home(text)["id"] for text in ("hiking", "pizza")}
    result = board.job()["result"]
    assert sorted(id for theme in result["themes"] for id in theme["groups"]) == sorted(
        g["id"] for g in result["groups"]
    )
