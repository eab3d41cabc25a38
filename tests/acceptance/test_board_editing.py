from playwright.sync_api import expect

from tests.acceptance.board_page import STACKS

pytest_plugins = ["tests.acceptance.board_page"]


def test_a_card_is_dragged_with_its_duplicates_and_undo_brings_it_back(board):
    board.arrange()
    before = board.job()["result"]
    board.open()
    expect(board.card("pizza").locator(".count")).to_have_text("×2")
    board.card("pizza").drag_to(board.card("nap"))
    board.shows("rest", "sleep", "nap", "pizza")
    assert board.saved()["rest"] == ["sleep", "nap", "pizza", "Pizza"]
    expect(board.page.locator("#stacks .name")).to_have_text(["food", "walks", "rest"])  # Nothing jumps.
    board.button("Undo").click()
    board.shows("food", "pizza", "pasta")
    assert board.job()["result"] == before


def test_stacks_merge_and_loose_cards_pair_and_all_of_it_is_undone(board):
    board.arrange()
    before = board.job()["result"]
    board.open()
    board.stack("walks").locator("header").drag_to(board.stack("rest"))
    board.shows("rest", "sleep", "nap", "hiking", "a long hike")
    board.card("taxes").drag_to(board.card("juggling"))
    board.shows("juggling", "juggling", "taxes")
    board.button("Select food").click()
    expect(board.button("Select food")).to_have_attribute("aria-pressed", "true")
    board.button("food").click()
    board.page.keyboard.type("dinner\n")
    board.shows("dinner", "pizza", "pasta")
    assert [group["name"] for group in board.job()["result"]["groups"] if group["selected"]] == ["dinner"]
    for _ in range(4):
        board.page.keyboard.press("Control+z")
    board.shows("walks", "hiking", "a long hike")
    assert board.job()["result"] == before


def test_picked_cards_are_dragged_together_onto_the_dock(board):
    board.arrange()
    mouse = board.open().page.mouse
    board.card("nap").click()
    board.card("taxes").click()
    board.card("nap").hover()
    mouse.down()
    board.card("sleep").hover()
    expect(board.button("Withdraw")).to_be_hidden()
    for _ in range(2):  # The second move is the first over the target.
        board.button("New stack").hover()
    mouse.up()
    expect(board.page.locator("#status")).to_contain_text("4 stacks")
    assert ["nap", "taxes"] in map(sorted, board.saved().values())


def test_a_screen_reader_finds_each_stack_and_its_cards_by_name(board):
    board.arrange({"food": STACKS["food"]}, [])
    expect(board.open().stack("food")).to_match_aria_snapshot("""
        - heading "food" [level=2]:
          - button "food"
        - button "Select food"
        - button "Pick all 3 in food"
        - listbox "food":
          - option "pizza ×2"
          - option "pasta"
    """)


def test_everything_works_by_keyboard(board):
    board.arrange()
    keyboard = board.open().page.keyboard
    board.card("pizza").focus()
    for key in ("ArrowDown", "Space", "ArrowRight", "Space", "m"):
        keyboard.press(key)
    keyboard.type("res\n")
    board.shows("rest", "sleep", "nap", "pasta", "hiking")
    expect(board.card("hiking")).to_be_focused()
    expect(board.page.locator("#announcer")).to_have_text("Moved 2 answers to rest.")
    keyboard.press("u")
    board.shows("Ungrouped", "hiking", "juggling", "taxes")
    expect(board.page.locator("#announcer")).to_have_text("Moved 1 answer to Ungrouped.")
    expect(board.card("hiking")).to_be_focused()
    keyboard.press("Delete")
    keyboard.press("Tab")
    keyboard.press("Enter")
    board.shows("Ungrouped", "juggling", "taxes")
    expect(board.card("juggling")).to_be_focused()
    keyboard.press("/")
    keyboard.type("NÁP")
    expect(board.page.locator(".card")).to_have_text(["nap"])


def test_undo_leaves_a_withdrawn_answer_out(board):
    board.arrange()
    board.open().card("pasta").drag_to(board.stack("rest"))
    board.shows("food", "pizza")
    board.card("pizza").click()
    board.button("Withdraw").click()
    board.page.get_by_role("dialog", name="Withdraw 2 answers?").get_by_role("button", name="Withdraw").click()
    expect(board.card("pizza")).to_have_count(0)
    board.button("Undo").click()
    board.shows("food", "pasta")
    assert board.saved() == {**STACKS, "food": ["pasta"]}


def test_a_name_being_typed_outlasts_somebody_elses_change(board):
    board.arrange()
    board.open().button("food").click()
    board.page.keyboard.type("din")
    board.send("DELETE", f"{board.path}/items/4")
    expect(board.page.locator("#status")).to_contain_text("8 answers")
    board.page.keyboard.type("ner\n")
    board.shows("dinner", "pizza")


def test_a_phone_moves_cards_by_tapping_and_never_scrolls_sideways(new_board, service):
    board = new_board(service.url, viewport={"width": 360, "height": 720}, has_touch=True, is_mobile=True)
    board.arrange({**STACKS, "x" * 300: ["y" * 500, "long " * 200]}, prompt="z" * 200)
    board.open().card("taxes").tap()
    board.button("Move to…").tap()
    board.page.get_by_role("dialog").get_by_role("button", name="walks").tap()
    board.shows("walks", "hiking", "a long hike", "taxes")
    assert board.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_stays_text_and_right_to_left_text_runs_that_way(board):
    markup = ["<img src=x onerror=alert(1)>", "<script>alert(2)</script>", '"><b id=made>&amp;']
    board.arrange({markup[0]: markup, "שלום!": ["مرحبا بالعالم!", "hello"]}, prompt=markup[1])
    policy = board.send("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy
    board.open().shows(markup[0], *markup)
    expect(board.page.locator("#prompt")).to_have_text(markup[1])
    board.card("hello").click()
    board.button("Move to…").click()
    expect(board.page.get_by_role("dialog")).to_contain_text(markup[0])
    expect(board.page.locator("#made, img[src=x], body script")).to_have_count(0)
    expect(board.card("مرحبا بالعالم!").locator(".text")).to_have_css("direction", "rtl")
    expect(board.card("hello").locator(".text")).to_have_css("direction", "ltr")
    expect(board.stack("שלום!").locator("header")).to_have_css("direction", "rtl")


def test_five_thousand_cards_keep_the_page_small_and_are_all_in_reach(board):
    # Texts that differ only in invisible marks are distinct cards, yet cost one encoding.
    texts = [f"card{''.join(chr(0x200B + int(bit)) for bit in f'{at:013b}')}" for at in range(5000)]
    board.arrange({f"stack {at}.": texts[at * 25 : at * 25 + 25] for at in range(200)}, ["needle"])
    page = board.open().page
    expect(page.locator("#status")).to_have_text("5,001 answers · 200 stacks")
    assert page.locator(".card").count() < 600
    page.get_by_label("Search", exact=True).fill("stack 199.")
    board.button("18 more cards in stack 199.").click()
    expect(page.locator(".card")).to_have_count(25)
    page.get_by_label("Search", exact=True).fill("")
    shown = page.locator(".stack").count()
    page.keyboard.press("Tab")
    page.mouse.wheel(0, 100_000)
    expect(page.locator(".stack").nth(shown)).to_be_attached()
