import csv
import io
import json

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.acceptance.board_page import ANSWERS

pytest_plugins = ["tests.acceptance.board_page"]

SURVEY = b"id,Any plans?,score\n1,hiking,1.5\n2,a long hike,2.5\n3,pizza,3.5\n"


def exported_rows(board):
    return list(csv.DictReader(board.export("CSV").path().read_text("utf-8-sig").splitlines()))


def group(board):
    board.button("Group the answers").click()
    board.is_done()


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
    assert json.loads(board.export("JSON").path().read_bytes())["groups"]
    board.page.go_back()
    expect(board.button("Try an example")).to_be_visible()


def test_a_file_is_asked_about_and_comes_back_with_its_groups(board):
    board.choose_file("poll.csv", "likes;Any dislikes\ntea;café\nsun;café\n=1+1;mud\n".encode("cp1252"))
    expect(board.page.get_by_role("alert")).to_contain_text("not UTF-8")
    board.page.get_by_label("Encoding").select_option("cp1252")
    expect(board.page.get_by_role("alert")).to_contain_text("which row is the header")
    board.button("Header in row 1").click()
    board.page.get_by_role("radio", name="Any dislikes").check()
    board.button("Group the answers").click()
    board.is_done()
    download = board.export("CSV")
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
    sheet = openpyxl.load_workbook(io.BytesIO(board.export("Excel").path().read_bytes())).active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [("two\nlines", "s"), ("=1+1", "s")]


def test_markup_in_a_files_name_and_cells_stays_text(board):
    markup = "<b id=made>x"
    board.choose_file(f"{markup}.csv", f"{markup},empty,other\n{markup}y,,a\nz,,b\n".encode())
    board.button("Header in row 1").click()
    expect(board.page.locator("#rows .header td").first).to_have_text(markup)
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


@pytest.mark.parametrize("odd", ["tea\tor coffee", '"so much pizza', '"Hi" she said'])
def test_a_paste_with_one_odd_line_is_still_lines(board, odd):
    board.page.goto(board.url)
    board.page.get_by_label("The answers (").fill("\n".join(["hiking", odd, "nap", "sleep"]))
    group(board)
    assert sorted(board.page.locator(".text").all_text_contents()) == sorted(["hiking", odd, "nap", "sleep"])


def test_clicks_on_the_first_rows_choose_the_sheet_the_header_and_the_column(board):
    book = openpyxl.Workbook()
    book.active.append(["id", "answer"])
    book.active.append([1, "last year's"])
    sheet = book.create_sheet("Autumn")
    for row in [["n", "likes", "dislikes"], [1, "tea", "rain"], [2, "sun", "mud"], [3, "cake", "fog"]]:
        sheet.append(row)
    book.save(file := io.BytesIO())
    board.choose_file("poll.xlsx", file.getvalue())
    page, summary = board.page, board.page.locator("#file-summary")
    page.get_by_role("radio", name="Autumn").check()
    expect(page.locator("#rows .header td")).to_have_text(["n", "likes", "dislikes"])
    expect(page.locator("#columns span")).to_have_text(["likes", "dislikes", "n"])
    page.get_by_role("cell", name="mud").click()
    expect(page.locator("#rows td.answers")).to_have_text(["dislikes", "rain", "mud", "fog"])
    board.button("Header in row 2").click()
    expect(summary).to_contain_text("2 answers from column 3")
    expect(board.button("Header in row 2")).to_be_focused()
    board.button("No header").click()
    expect(summary).to_contain_text("4 answers from column 3")


def test_one_question_of_several_is_chosen_and_becomes_the_prompt(board):
    rows = [f"{at},Any plans?,{text}\n{at},Your age?,{20 + at}\n" for at, text in enumerate(ANSWERS)]
    board.choose_file("long.csv", f"respondent,question,answer\n{''.join(rows)}".encode())
    board.page.get_by_role("radio", name="Any plans?").check()
    expect(board.page.get_by_label("The question")).to_have_value("Any plans?")
    group(board)
    expect(board.page.locator(".card")).to_have_count(len(ANSWERS))


def test_a_new_file_is_not_grouped_under_the_last_jobs_question(board):
    board.choose_file("a.csv", SURVEY)
    board.page.get_by_label("The question").fill("Typed by the host?")
    group(board)
    board.page.get_by_role("link", name="start again").click()
    board.page.locator("#file").set_input_files({"name": "b.txt", "mimeType": "text/plain", "buffer": b"red\nblue"})
    group(board)
    expect(board.page.locator("#prompt")).to_have_text("Answers")


def test_after_a_reload_the_export_asks_for_the_file_and_keeps_its_columns(board):
    data = b"likes,dislikes\ntea,rain\nsun,more rain\ncake,rude\n"
    board.choose_file("poll.csv", data)
    board.button("Header in row 1").click()
    board.page.get_by_role("radio", name="dislikes").check()
    group(board)
    board.card("rude").click()
    board.withdraw_picked()
    expect(board.page.locator("#status")).to_contain_text("2 answers")
    expect(board.page.locator("#saving")).to_be_hidden()
    board.page.reload()
    board.button("Export").click()
    expect(board.page.get_by_role("dialog")).to_contain_text("poll.csv, choose it again")
    board.page.locator("#export-file").set_input_files({"name": "poll.csv", "mimeType": "text/csv", "buffer": data})
    rows = exported_rows(board)
    assert [(row["likes"], row["withdrawn"] == "TRUE") for row in rows] == [("tea", 0), ("sun", 0), ("cake", 1)]


def test_a_topics_export_has_its_groups(board):
    board.example().choose_method("topics")
    groups = {group["id"] for group in board.job()["result"]["groups"]}
    assert {row["group"] for row in exported_rows(board)} - {""} == groups != set()
