import csv
import io
import json

import openpyxl
from playwright.sync_api import expect

from benchmarks.board import time_board
from tests.acceptance.board_page import STACKS

pytest_plugins = ["tests.acceptance.board_page"]

ANSWERS = ["hiking", "go hiking", "a long hike", "pizza", "order pizza", "eat pizza", "sleep", "sleep in", "<b>nap</b>"]


def choose(board, name, data):
    board.page.goto(board.url)
    board.page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def export(board, format):
    board.button("Export").click()
    with board.page.expect_download() as download:
        board.page.get_by_role("button", name=format).click()
    return download.value


def test_a_paste_becomes_stacks_with_a_link_and_an_export(board):
    board.page.goto(board.url)
    board.button("Group the answers").click()
    expect(board.page.get_by_role("alert")).to_contain_text("Paste some answers first")
    board.page.get_by_label("The question").fill("Plans?")
    board.page.get_by_label("The answers (").fill("\n\n".join(ANSWERS))
    board.button("Group the answers").click()
    board.is_done()
    board.page.reload()
    expect(board.page.get_by_role("heading", name="Plans?")).to_be_visible()
    assert sorted(board.page.locator(".card").all_inner_texts()) == sorted(ANSWERS)
    assert json.loads(export(board, "JSON").path().read_bytes())["groups"]
    board.page.go_back()
    expect(board.button("Try an example")).to_be_visible()


def test_a_file_is_asked_about_and_comes_back_with_its_groups(board):
    choose(board, "poll.csv", "likes;Any dislikes\ntea;café\nsun;café\n=1+1;mud\n".encode("cp1252"))
    expect(board.page.get_by_role("alert")).to_contain_text("not UTF-8")
    board.page.get_by_label("Encoding").select_option("cp1252")
    board.page.get_by_role("radio", name="Any dislikes").check()
    board.button("Group the answers").click()
    board.is_done()
    download = export(board, "CSV")
    rows = list(csv.DictReader(download.path().read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert download.suggested_filename == "poll-groups.csv"
    assert [row["likes"] for row in rows] == ["tea", "sun", "'=1+1"]
    assert rows[0]["group"] == rows[1]["group"] != ""


def test_cells_pasted_from_a_spreadsheet_come_back_as_a_workbook(board):
    board.page.goto(board.url)
    board.page.get_by_label("The answers (").fill('name\tanswer\nAna\t"two\nlines"\nBen\t=1+1\n')
    board.button("Group the answers").click()
    expect(board.page.locator("#file-summary")).to_contain_text("2 answers from column 2")
    board.button("Group the answers").click()
    board.is_done()
    sheet = openpyxl.load_workbook(io.BytesIO(export(board, "Excel").path().read_bytes())).active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [("two\nlines", "s"), ("=1+1", "s")]


def test_markup_in_a_files_name_and_cells_stays_text(board):
    markup = "<b id=made>x"
    choose(board, f"{markup}.csv", f"{markup},empty,other\n{markup}y,,a\nz,,b\n".encode())
    expect(board.page.get_by_role("radio")).to_have_count(2)
    board.page.get_by_role("radio", name=markup).check()
    expect(board.page.locator("#file-summary")).to_contain_text(markup)
    expect(board.page.locator("#made")).to_have_count(0)


def test_a_dropped_file_is_read(board):
    board.page.goto(board.url)
    carried = board.page.evaluate_handle(
        "() => { const data = new DataTransfer(); "
        "data.items.add(new File(['id,Any plans?\\n1,nap\\n2,hike'], 'a.csv')); return data }"
    )
    board.page.dispatch_event("body", "drop", {"dataTransfer": carried})
    expect(board.page.locator("#file-summary")).to_contain_text("2 answers")
    expect(board.page.get_by_label("The question")).to_have_value("Any plans?")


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


def test_a_corrected_board_keeps_its_stacks_when_topics_are_asked_for(board):
    board.arrange()
    board.open().page.get_by_label("Method").select_option("topics")
    expect(board.page.get_by_alt_text("most frequent words")).to_be_visible()
    board.page.go_back()
    board.shows("rest", "sleep", "nap")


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
    expect(page.get_by_text("The connection is lost")).to_be_hidden()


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
