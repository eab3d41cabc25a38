from playwright.sync_api import expect

from benchmarks.board import time_board
from tests.acceptance.board_page import ANSWERS, STACKS

pytest_plugins = ["tests.acceptance.board_page"]


def test_the_example_plays_a_live_round(new_board, service):
    board = new_board(service.url, reduced_motion="no-preference")
    # The round outlasts a slow machine.
    board.page.route(
        "**/v1/jobs", lambda route: route.continue_(post_data=route.request.post_data_json | {"closes_in": 600})
    )
    board.page.goto(board.url)
    board.button("Try an example").click()
    expect(board.page.get_by_role("timer")).to_be_visible()
    expect(board.page.locator(".draft .card").first).to_be_visible()
    board.button("Close now").click()
    total = len(board.send("GET", "/board/example.json").json()["items"])
    expect(board.page.locator("#status")).to_contain_text(f"{total} answers")
    board.is_done()
    expect(board.page.get_by_role("timer")).to_be_hidden()


def test_a_draft_settles_at_the_deadline_and_a_late_answer_shows(board):
    board.create_open(items=ANSWERS)
    page = board.open().page
    expect(page.locator(".draft .card")).to_have_count(len(ANSWERS))
    board.send("PATCH", board.path, {"closes_in": 1})
    board.is_done()
    expect(page.locator(".draft")).to_have_count(0)
    board.send("POST", f"{board.path}/items", {"items": ["juggling"]})
    expect(board.card("juggling")).to_be_visible()


def test_a_draft_can_be_moderated_but_not_rearranged(board):
    board.create_open(items=ANSWERS)
    deadline = board.job()["deadline"]
    board.open().card("pizza").click()
    expect(board.button("Move to…")).to_be_disabled()
    with board.page.expect_response(lambda response: response.request.method == "PATCH"):
        board.button("+30 s").click()
    assert board.job()["deadline"] > deadline
    board.button("Withdraw").click()
    board.page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(board.card("pizza")).to_have_count(0)


def test_the_slider_and_the_menu_regroup_and_show_pictures(board):
    board.create(items=ANSWERS)
    page = board.open().page
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("slider").press("End")
    assert board.job()["options"]["detail"] == 2
    for method, picture in (("ward", "tree of the answers"), ("topics", "most frequent words")):
        page.get_by_label("Method").select_option(method)
        expect(page.get_by_alt_text(picture)).to_be_visible()
        expect(page.get_by_alt_text(picture)).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator("[draggable=true]")).to_have_count(0)
    board.button("Undo").click()
    board.button("Undo").click()
    expect(page.get_by_role("slider")).to_have_value("2")
    expect(board.card("<b>nap</b>")).to_be_visible()


def test_the_example_gets_all_its_answers_through_a_reload_and_a_lost_connection(board):
    page = board.page
    page.goto(board.url)
    board.button("Try an example").click()
    expect(page.locator(".card").nth(3)).to_be_visible()
    page.reload()
    expect(page.locator(".card").first).to_be_visible()
    page.context.set_offline(True)
    page.wait_for_event("requestfailed", lambda request: request.url.endswith("/items"))
    page.context.set_offline(False)
    expect(page.locator("#status")).to_contain_text("40 answers")


def test_a_lost_connection_is_said_and_mended(board):
    board.arrange()
    page = board.open().page
    page.context.set_offline(True)
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    board.button("Select food").click()
    expect(page.get_by_text("The service cannot be reached")).to_be_visible()
    board.send("DELETE", f"{board.path}/items/4")
    page.context.set_offline(False)
    board.shows("food", "pizza")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert board.home("pizza")["selected"]


def test_a_deleted_or_unknown_job_is_said(board):
    board.arrange()
    page = board.open().page
    board.send("DELETE", board.path)
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    expect(page.locator(".card")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("does not exist")


def test_a_failed_job_gives_its_reason_and_can_be_mended(new_board, start_service, tmp_path):
    (no_judge := tmp_path / "<i>empty").mkdir()
    board = new_board(start_service(judges=no_judge).url)
    board.create(items=ANSWERS, options={"method": "kwikbucks", "judge": str(no_judge)})
    page = board.open().page
    expect(page.get_by_role("alert")).to_contain_text("The grouping failed")
    expect(page.get_by_role("alert")).to_contain_text("<i>empty")
    with page.expect_response(lambda response: response.request.method == "PATCH" and response.ok):
        board.button("Try again").click()
    page.get_by_label("Method").select_option("elbow")
    board.is_done()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_with_keys_on_a_link_shows_and_only_a_key_changes(new_board, start_service):
    key = "a-long-enough-key-for-a-test"
    board = new_board(start_service(api_keys=f"host:{key}").url)
    board.api.headers["Authorization"] = f"Bearer {key}"
    board.arrange()
    page = board.open().page
    board.card("taxes").drag_to(board.stack("rest"))
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That key was not accepted")).to_be_visible()
    assert board.saved() == STACKS
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")
    board.shows("rest", "sleep", "nap", "taxes")

    board.create_open(items=["secret"])
    expect(board.open().card("secret")).to_be_visible()
    player = new_board(board.url)
    player.path = board.path
    expect(player.open().page.get_by_role("timer")).to_be_visible()
    expect(player.card("secret")).to_have_count(0)
    board.button("Close now").click()
    expect(player.card("secret")).to_be_visible()


def test_the_benchmark_runs(browser, service):
    assert all(figure > 0 for figure in time_board(browser, service.url, ANSWERS, repeats=1).values())


def test_a_hosts_link_gives_its_key_to_the_board_which_lists_and_sums_up_their_rounds(new_board, start_service):
    board = new_board(start_service(api_keys="host:a-key").url)
    board.api.headers["Authorization"] = "Bearer a-key"
    board.arrange(prompt="Plans?", options={"blocklist": ["zorblat"]})
    board.send("POST", f"{board.path}/items", {"items": ["zorblat"]})
    board.send("PATCH", board.path, {"voting": "open"})
    board.send("PUT", f"{board.path}/votes", {"voter": "one", "groups": [board.home("nap")["id"]]})
    page = board.page
    page.goto(f"{board.url}/#key=a-key")
    page.get_by_role("link", name="Plans?").click()
    board.shows("Hidden from players", "zorblat")
    assert page.evaluate("navigation.entries().every((entry) => !entry.url.includes('key'))")
    board.card("taxes").click()
    board.button("Hide").click()
    board.shows("Hidden from players", "taxes", "zorblat")
    board.button("Copy as text").click()
    lines = page.get_by_label("The board as text").input_value().splitlines()
    assert lines[2:4] == ["1. rest (1 vote, 2 answers): sleep; nap", "2. food (0 votes, 3 answers): pizza; pasta"]
    assert lines[-1] == "4. juggling (0 votes)"
    page.keyboard.press("Escape")
    board.card("zorblat").click()
    board.button("Reveal").click()
    board.shows("Ungrouped", "juggling", "zorblat")
