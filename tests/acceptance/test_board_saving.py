"""The board tells the truth about what is saved."""

import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.acceptance.board_page import STACKS

pytest_plugins = ["tests.acceptance.board_page"]

KEY, OTHER_KEY = "a-long-enough-key-for-a-test", "somebody-elses-key"


@contextmanager
def frozen(service, part):
    service.signal(part, signal.SIGSTOP)
    try:
        yield
    finally:
        service.signal(part, signal.SIGCONT)


@pytest.mark.parametrize("part", ["redis", "api"])
def test_changes_wait_on_the_screen_for_a_frozen_service_and_are_then_saved(board, service, part):
    board.arrange()
    page = board.open().page
    with frozen(service, part):
        board.rename("pasta", "dinner")
        board.button("Select rest").click()
        expect(page.get_by_text("Saving…")).to_be_visible()
        expect(page.locator("#toast")).to_contain_text("The name “dinner” is not saved yet")
        board.shows("dinner", "pizza", "pasta")
    board.settle()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert (board.home("pasta")["name"], board.home("nap")["selected"]) == ("dinner", True)


def test_a_change_whose_reply_is_lost_is_saved_once_and_is_the_one_that_undo_takes_back(board):
    def lose(route):
        route.fetch()
        route.abort()

    board.arrange()
    board.open().rename("pasta", "dinner")
    board.settle()
    version = board.job()["version"]
    board.page.route("**/edits", lose, times=1)
    board.card("taxes").drag_to(board.card("juggling"))
    board.settle()
    expect(board.page.get_by_role("alert")).to_have_count(0)
    assert board.job()["version"] == version + 1
    board.button("Undo").click()
    board.shows("Ungrouped", "juggling", "taxes")
    assert board.home("pasta")["name"] == "dinner"


def test_a_move_to_a_stack_that_has_just_gone_is_refused_and_the_refusal_stays(board):
    board.arrange()
    board.open().card("taxes").click()
    board.button("Move to…").click()
    board.send("POST", f"{board.path}/edits", {"ungrouped": ["0", "1"]})
    board.page.get_by_role("dialog").get_by_role("button", name="walks").click()
    board.button("Select rest").click()
    board.settle()
    expect(board.page.get_by_role("alert")).to_contain_text("was not saved. The stack is no longer there")
    assert board.saved().keys() == {"food", "rest"}


def test_a_wrong_key_is_said_and_asked_for_again(new_board, start_service):
    def enter(key):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")

    board = new_board(start_service(api_keys=f"host:{KEY},other:{OTHER_KEY}").url)
    board.api.headers["Authorization"] = f"Bearer {KEY}"
    board.create_open(items=["secret"])
    page = board.open().page
    page.get_by_role("button", name="Enter it to see them early").click()
    for key, message in (("mistyped", "That key was not accepted"), (OTHER_KEY, "made with another key")):
        enter(key)
        expect(page.get_by_role("dialog")).to_contain_text(message)
    page.keyboard.press("Escape")

    page.goto(board.url)
    page.get_by_label("The answers (").fill("mine")
    board.button("Group the answers").click()
    enter(OTHER_KEY)
    expect(board.card("mine")).to_be_visible()
    board.arrange()
    board.open().rename("pasta", "dinner")
    expect(page.get_by_role("dialog")).to_contain_text("made with another key")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("The name “dinner” was not saved")
    board.shows("dinner", "pizza", "pasta")
    assert board.saved() == STACKS
    board.button("Try again").click()
    enter(KEY)
    board.settle()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert "dinner" in board.saved()


def test_on_a_phone_undo_stays_in_reach_and_no_message_covers_the_dock(new_board, service):
    board = new_board(service.url, viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page = board.example().page
    page.context.set_offline(True)
    page.locator(".star").last.tap()
    page.locator(".card").last.tap()
    expect(page.locator("#toast")).to_be_visible()
    assert page.evaluate("scrollY") > 640
    expect(board.button("Undo")).to_be_in_viewport(ratio=1)
    toast, dock = (page.locator(id).bounding_box() for id in ("#toast", "#dock"))
    assert toast["y"] + toast["height"] <= dock["y"]
