"""What a host makes of the example's 40 answers stays so."""

import json

from playwright.sync_api import expect

from tests.acceptance.board_page import texts_of

pytest_plugins = ["tests.acceptance.board_page"]

FINER, COARSER = "ArrowRight", "ArrowLeft"


def ids_on(board):
    return board.page.locator("#stacks .stack").evaluate_all("stacks => stacks.map((stack) => stack.dataset.id)")


def test_a_new_stack_stays_apart_from_the_one_that_it_came_from(board):
    elders = ["visit my grandparents", "visit grandma", "time with my parents"]
    board.example()
    for text in elders:
        board.card(text).click()
    board.button("New stack").click()
    board.slide(FINER)
    assert sorted(texts_of(board.home(elders[0]))) == sorted(elders)
    assert "see my family" in texts_of(board.home("visit family"))


def test_a_move_that_is_saved_late_leaves_the_focus_on_the_slider(board):
    held = []
    board.example().page.route("**/edits", lambda route: held.append(route))
    board.card("visit grandma").click()
    with board.page.expect_request("**/edits"):
        board.button("New stack").click()
    board.page.get_by_role("slider").focus()
    held[0].continue_()
    board.settle()
    assert board.page.evaluate("document.activeElement.id") == "detail"


def test_no_card_follows_a_moved_one_or_lands_in_a_named_stack(board):
    board.example().move("sleep", beside="homework")
    board.rename("order pizza", "Food")
    board.settle()
    before = [board.home(text)["items"] for text in ("homework", "order pizza")]
    for step in FINER, COARSER, COARSER, COARSER:
        board.slide(step)
        assert [board.home(text)["items"] for text in ("homework", "order pizza")] == before
        assert "ausschlafen" in texts_of(board.home("sleep in"))


def test_a_stack_keeps_its_name_and_star_when_only_late_answers_are_left_in_it(board):
    board.example().send("POST", f"{board.path}/items", {"items": ["kayaking"]})
    board.settle()
    board.send("POST", f"{board.path}/edits", {"groups": [{"name": "Outdoors", "items": ["40"], "selected": True}]})
    board.add("Kayaking", "kayak")
    board.send("DELETE", f"{board.path}/items/40")
    board.slide(FINER)
    expect(board.button("Select Outdoors")).to_have_attribute("aria-pressed", "true")
    board.shows("Outdoors", "Kayaking", "kayak")


def test_other_methods_and_back_give_the_corrected_board_and_its_slider(board):
    board.example().slide(FINER)
    board.move("fix my bike", beside="homework")
    board.rename("homework", "Chores")
    board.settle()
    chores, places = board.home("homework")["items"], ids_on(board)
    board.choose_method("topics")
    expect(board.page.get_by_alt_text("most frequent words")).to_be_visible()
    board.page.reload()
    board.choose_method("elbow")
    assert ids_on(board) == places
    board.choose_method("ward")
    board.choose_method("elbow")
    expect(board.page.get_by_role("slider")).to_have_value("1")
    exported = json.loads(board.export("JSON").path().read_bytes())["groups"]
    assert [group["items"] for group in exported if group["name"] == "Chores"] == [chores]


def test_identical_answers_are_one_card_whenever_they_arrive(board):
    board.example().card("football").click()
    board.add("Football")
    board.withdraw_picked()
    expect(board.page.locator("#status")).to_contain_text("39 answers")
    board.card("order pizza").click()
    board.button("Ungroup").click()
    board.settle()
    board.add("order pizza")
    expect(board.card("order pizza")).to_have_text("order pizza×2")
    assert board.home("order pizza") is None


def test_stacks_keep_their_places(board):
    board.example().is_done()
    places, last = ids_on(board), board.job()["result"]["groups"][-1]
    board.add(*texts_of(last) * 5)
    assert board.job()["result"]["groups"][0]["id"] == last["id"]
    assert ids_on(board) == places
    board.page.reload()
    board.is_done()
    assert ids_on(board) == places


def test_a_moved_card_is_in_view_and_in_focus_where_it_lands(board):
    stacks = {f"stack {at}.": [f"card {at} {number}" for number in range(10)] for at in range(40)}
    board.arrange(stacks, [f"loose {number}" for number in range(10)])
    keyboard = board.open().page.keyboard
    board.card("card 0 0").focus()
    keyboard.press("m")
    keyboard.type("39. stack\n")
    expect(board.stack("stack 39.").get_by_text("card 0 0")).to_be_in_viewport()
    expect(board.card("card 0 0")).to_be_focused()
    keyboard.press("u")
    expect(board.stack("Ungrouped").get_by_text("card 0 0")).to_be_in_viewport()
    expect(board.card("card 0 0")).to_be_focused()


def test_undo_takes_back_only_this_hosts_change(board, new_board):
    board.example().move("go hiking", beside="pizza")
    other = new_board(board.url)
    other.path = board.path
    other.open().rename("hiking", "Outdoors")
    other.button("Select Outdoors").click()
    other.move("a long hike", beside="homework")
    board.button("Undo").click()
    board.settle()
    hiking = board.home("go hiking")
    assert (hiking["name"], hiking["selected"], "hiking" in texts_of(hiking)) == ("Outdoors", True, True)
    assert board.home("a long hike") == board.home("homework")


def test_an_undo_with_nothing_left_to_take_back_says_so(board):
    board.example().move("go hiking", beside="pizza")
    board.send("POST", f"{board.path}/edits", {"ungrouped": ["0"]})
    board.settle()
    board.button("Undo").click()
    expect(board.page.get_by_role("alert")).to_contain_text("Nothing was undone")
    assert board.home("go hiking") is None


def test_a_rename_is_undone_after_a_withdrawal(board):
    name = board.example().home("pizza")["name"]
    board.rename("pizza", "Food")
    board.card("order pizza").click()
    board.withdraw_picked()
    board.button("Undo").click()
    board.settle()
    assert board.home("pizza")["name"] == name


def test_an_undone_move_leaves_the_slider_free(board):
    board.example().slide("Home")
    coarsest = sorted(map(sorted, board.saved().values()))
    board.slide("End")
    board.move("go hiking", beside="pizza")
    board.button("Undo").click()
    board.slide("Home")
    assert sorted(map(sorted, board.saved().values())) == coarsest


def test_a_merge_by_keyboard_uses_the_arrows_and_keeps_the_focus(board):
    board.arrange()
    keyboard = board.open().page.keyboard
    board.button("Pick all 2 in walks").focus()
    for key in ("Enter", "m", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"):
        keyboard.press(key)
    board.shows("rest", "sleep", "nap", "hiking", "a long hike")
    expect(board.card("hiking")).to_be_focused()


def test_a_search_takes_words_in_any_order_and_a_count_picks_what_it_found(board):
    search = board.example().page.get_by_label("Search", exact=True)
    search.fill("mountains walk")
    expect(board.page.locator(".card")).to_have_text(["walk in the mountains"])
    board.page.locator("button.size").click()
    expect(board.page.locator("#picked-count")).to_have_text("1 picked")
