"""A round in real browsers: the host's board, the projector and phones, on a service with keys."""

import json
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import ideastack_api
from benchmarks.stack import Stack, until

pytest_plugins = ["tests.acceptance.board_page"]

KEY = "key-of-the-host"
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
WALL = {"viewport": {"width": 1280, "height": 720}}
GUESTS = Path(ideastack_api.__file__).parent / "guests"
WORDS = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in (GUESTS / "words").iterdir()}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def keyed():
    with Stack(models="fast", api_keys=f"host:{KEY}") as stack:
        yield stack.start_all(("live", "bulk"))


class Phone:
    def __init__(self, page):
        self.page = page

    def join(self, nickname):
        self.page.locator("#nickname").fill(nickname)
        self.page.locator("#join").click()
        return self

    def write(self, *texts):
        for text in texts:
            self.page.locator("#idea").fill(text)
            self.page.locator("#send").click()
        return self

    def has_saved(self, *texts):
        expect(self.page.locator("#ideas .saved p")).to_have_text(list(texts))
        expect(self.page.locator("#ideas .unsent")).to_have_count(0)

    def row(self, text):
        return self.page.locator("#candidates > li").filter(has=self.page.get_by_text(text, exact=True))

    def tap(self, *texts):
        for text in texts:
            self.row(text).get_by_role("button").click()
        return self

    def has_voted(self, count):
        expect(self.page.locator("#candidates .picked")).to_have_count(count)
        expect(self.page.locator("#ballot-state.saved")).to_be_visible()

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_be_visible()


class Room:
    def __init__(self, new_board, url):
        self.new_board, self.url, self.host = new_board, url, new_board(url)
        self.host.api.headers["Authorization"] = f"Bearer {KEY}"

    def ask(self, **job):
        self.host.create_open(**{"prompt": "What shall we do?", "join": {}} | job)
        return self

    def change(self, **change):
        self.host.send("PATCH", self.host.path, change, headers={"Prefer": "wait=0"})

    def close(self):
        if self.host.job()["status"] == "open":
            self.change(closes_in=0)
        until(lambda: self.host.job()["status"] == "done")

    def stack(self, **stacks):
        """Closes the round, with exactly these stacks."""
        self.close()
        ids = {item["text"]: item["id"] for item in self.items()}
        groups = [{"name": name, "items": [ids.pop(text) for text in texts]} for name, texts in stacks.items()]
        self.host.send("POST", f"{self.host.path}/edits", {"groups": groups, "ungrouped": list(ids.values())})

    def items(self):
        result = self.host.job()["result"]
        return [*(item for group in result["groups"] for item in group["items"]), *result["ungrouped"]]

    def link(self):
        return f"{self.url}/join/{self.host.job()['join']['code']}"

    def phone(self, link=None, **context):
        page = self.new_board(self.url, **PHONE | context).page
        page.goto(link or self.link())
        return Phone(page)

    def projector(self, **context):
        page, job = self.new_board(self.url, **WALL | context).page, self.host.job()
        page.goto(f"{self.url}/projector#{job['id']}.{job['join']['screen']}")
        return page


@pytest.fixture
def room(new_board, keyed):
    return Room(new_board, keyed.url)


def lose_replies(page, pattern):
    """The service gets each request, and the page no reply."""
    page.route(pattern, lambda route: (route.fetch(), route.abort()))


def test_a_whole_round_through_a_crash_of_the_service(room, keyed):
    host = room.host
    host.page.goto(f"{room.url}/#key={KEY}")
    host.page.get_by_label("The question").fill("What <i>shall</i> we do?")
    host.button("Ask the room").click()
    expect(host.page.locator("#code")).not_to_be_empty()
    host.path = f"/v1/jobs/{host.page.url.rpartition('#')[2]}"
    wall = room.new_board(room.url, **WALL).page
    wall.goto(f"{room.url}/{host.page.locator('#projector').get_attribute('href')}")
    expect(wall.locator("#prompt")).to_have_text("What <i>shall</i> we do?")
    assert wall.url == f"{room.url}/projector"

    ana, ben, di = (room.phone().join(name) for name in ("Ana", "<b>Ben</b>", "Di"))
    cy = room.phone(f"{room.url}/join", locale="es-MX")
    cy.page.get_by_label("Código").fill(wall.locator("#code").inner_text().lower())
    cy.join("Cy").write("order pizza", "a mean remark").has_saved("order pizza", "a mean remark")
    ana.write("go hiking", MARKUP).has_saved("go hiking", MARKUP)
    ben.write("hiking", "pizza").has_saved("hiking", "pizza")
    di.write("tax return").has_saved("tax return")
    expect(wall.locator("#players li")).to_have_count(4)
    expect(wall.locator("#players")).to_contain_text("<b>Ben</b>")

    def crash(meanwhile):
        for part in "api", "redis":
            keyed.kill(part)
        expect(wall.locator("#connection")).to_be_visible()
        meanwhile()
        keyed.start("redis")
        until(keyed.redis.ping)
        keyed.start("api")
        keyed.await_ready()
        for page in wall, host.page:
            expect(page.locator("#connection")).to_be_hidden()

    crash(lambda: ana.write("a long hike").shows("Not saved yet"))
    ana.has_saved("go hiking", MARKUP, "a long hike")
    expect(wall.locator("#sent")).to_have_text("8 ideas")

    host.button("Close now").click()
    host.is_done()
    room.stack(walks=["hiking", "go hiking"], hikes=["a long hike"], food=["pizza", "order pizza"])
    host.settle()
    host.card("a mean remark").click()
    host.button("Hide").click()
    host.settle()
    expect(wall.locator("#piles h2 span")).to_have_count(5)
    expect(wall.locator("#piles")).to_contain_text(MARKUP)
    assert "mean remark" not in wall.content()

    host.button("Open voting").click()
    ana.tap("hikes", "walks", "food").has_voted(3)
    ben.tap("hikes", MARKUP).has_voted(2)
    di.tap("food").has_voted(1)
    assert "mean remark" not in ben.page.content()
    host.stack("hikes").locator(".size").click()
    host.button("Move to…").click()
    host.page.locator("#move-targets").get_by_role("button", name="walks").click()
    ana.has_voted(2)
    expect(ben.row("walks").get_by_role("button")).to_have_attribute("aria-pressed", "true")

    crash(lambda: cy.tap("walks").shows("Aún sin guardar"))
    cy.has_voted(1)
    expect(wall.locator("#status")).to_contain_text("4 have voted")
    host.page.locator("#players").get_by_role("button", name="Di").click()
    host.page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    di.shows("The host has removed you")

    host.button("Close voting").click()
    for page in wall, cy.page:
        expect(page.locator("#ranks li")).to_have_text(["walks3", "food1", f"{MARKUP}1"])
        expect(page.locator("#points li")).to_have_text(["<b>Ben</b>4", "Ana4", "Cy1"])
    cy.shows(re.compile("^Tienes 1 punto$"))

    host.button("Next question").click()
    host.page.locator("#next-question").fill("And then?")
    host.button("Ask").click()
    for page in wall, ana.page, cy.page:
        expect(page.locator("#prompt")).to_have_text("And then?")
        page.reload()
    ana.write("sleep").has_saved("sleep")
    expect(wall.locator("#counts b")).to_have_text(["3 players", "1 idea"])


def test_a_reload_keeps_the_player_half_typed_text_and_an_idea_whose_reply_was_lost(room):
    phone = room.ask().phone().join("Ana")
    page = phone.page
    lose_replies(page, "**/items")
    phone.write("hiking").shows("No connection")
    page.locator("#idea").fill("half a thou")
    page.reload()
    phone.shows("Not saved yet")
    page.unroute_all(behavior="wait")
    phone.has_saved("hiking")
    page.get_by_role("button", name="Change").click()
    page.locator("#idea").fill("go hik")
    page.reload()
    expect(page.locator("#idea")).to_have_value("go hik")
    phone.write("go hiking").has_saved("go hiking")
    expect(page.locator("#idea")).to_have_value("half a thou")

    page.context.set_offline(True)
    phone.write("b", "c")
    page.get_by_role("button", name="Take back").nth(1).click()
    phone.write("d")
    page.context.set_offline(False)
    phone.has_saved("go hiking", "c", "d")
    room.close()
    assert sorted(item["text"] for item in room.items()) == ["c", "d", "go hiking"]
    assert room.host.job()["join"]["joined"] == 1


def test_an_unsent_ballot_follows_its_cards_and_what_comes_too_late_is_said_to(room):
    phone = room.ask(items=["hiking", "walk", "pizza", "pasta"]).phone().join("Ana")
    page = phone.page
    page.route("**/items", lambda route: route.fulfill(status=429))
    phone.write("too late").shows("Very busy")
    room.stack(walks=["hiking", "walk"], food=["pizza", "pasta"])
    room.change(voting="open")
    page.unroute_all()
    phone.shows("The round did not take this idea: too late")
    page.get_by_role("button", name="OK").click()

    page.route("**/votes", lambda route: route.fulfill(status=503))
    phone.tap("food").shows("Not saved yet")
    page.reload()
    room.stack(both=["hiking", "pizza", "pasta"])
    page.unroute_all()
    phone.has_voted(1)
    assert room.host.home("pizza")["votes"] == 1

    page.context.set_offline(True)
    phone.tap("walk")
    room.change(voting="closed")
    page.context.set_offline(False)
    phone.shows("Your last change of votes did not count")


def test_a_wrong_code_a_locked_round_and_a_replaced_code(room):
    ana, old = room.ask().phone().join("Ana"), room.link()
    ana.write("hiking").has_saved("hiking")
    room.change(join={"new_code": True, "locked": True})
    late = room.phone(old, locale="nn-NO").join("Ben")
    late.shows(WORDS["nb"]["wrongCode"])
    expect(late.page.locator("html")).to_have_attribute("lang", "nb")
    late.page.locator("#code").fill(room.link().rpartition("/")[2])
    late.join("Ben").shows(WORDS["nb"]["locked"])
    ana.page.goto(room.link())
    ana.page.get_by_role("button", name="Continue as Ana").click()
    ana.has_saved("hiking")
    room.host.send("DELETE", room.host.path)
    ana.shows("This round is over")


def test_200_stacks_fit_the_projector_and_can_be_searched_on_a_phone(room):
    stacks = {f"stack {number}": [f"first of {number}", f"second of {number}"] for number in range(200)}
    room.ask(items=[text for texts in stacks.values() for text in texts]).stack(**stacks)
    wall, phone = room.projector(), room.phone(locale="ja").join("")
    expect(wall.locator("#stacking .rest")).to_have_text(re.compile(r"1\d\d more"))
    assert wall.locator("#stacking .rest").inner_text() == f"{200 - wall.locator('#piles > li').count()} more"
    room.change(voting="open")
    phone.tap("stack 0", "stack 1")
    phone.page.get_by_label("Search").fill("second 199")
    expect(phone.page.locator("#candidates > li:visible")).to_have_count(1)
    phone.tap("stack 199").has_voted(3)
    phone.page.get_by_label("Search").clear()
    phone.tap("stack 2").shows("To move a vote")
    phone.page.get_by_role("button", name="My votes").click()
    expect(phone.page.locator("#candidates > li:visible")).to_have_count(3)


@pytest.mark.parametrize("language", ["en", "es", "pt", "de", "fr", "nl", "nb"])
def test_every_language_has_every_string(language):
    def blanks(words):
        forms = {key: text.values() if isinstance(text, dict) else [text] for key, text in words.items()}
        return {key: {tuple(re.findall(r"#|{\w+}", form)) for form in each} for key, each in forms.items()}

    pages = "".join(path.read_text(encoding="utf-8") for path in GUESTS.glob("*.*"))
    assert blanks(WORDS[language]) == blanks(WORDS["en"])
    assert set(re.findall(r'(?:say\(|data-say=|data-label=)"(\w+)"', pages)) <= set(WORDS[language])


@pytest.mark.parametrize("look", [{}, {"color_scheme": "dark", "locale": "de"}], ids=["light", "dark-german"])
def test_axe_finds_no_fault_and_nothing_overflows_on_any_screen(room, look, tmp_path):
    faults = {}

    def check(page, name, shown):
        expect(page.locator(shown).first).to_be_visible()
        page.screenshot(path=tmp_path / f"{name}.png")  # To look at, with --basetemp.
        for fault in Axe().run(page).response["violations"]:
            faults[name, fault["id"]] = [node["html"][:100] for node in fault["nodes"][:3]]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page is not wall or page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    walks = ["hiking", "a walk", "climb a hill", "a long hike", "stroll", "trekking"]
    room.ask(items=[*walks, "pizza", "pasta", "w" * 280])
    wall, phone = room.projector(**look), room.phone(f"{room.url}/join", **look)
    check(phone.page, "phone-joining", "#code")
    phone.page.goto(room.link())
    phone.join("Ana").write("juggling").has_saved("juggling")
    check(phone.page, "phone-ideas", "#ideas")
    check(wall, "wall-open", "#players li")
    room.stack(walks=walks, food=["pizza", "pasta"])
    check(phone.page, "phone-stacks", "#candidates summary")
    check(wall, "wall-stacks", "#piles .pile")
    room.change(voting="open")
    phone.tap("juggling", "walks").has_voted(2)
    check(phone.page, "phone-voting", "#ballot")
    check(wall, "wall-voting", "#ranks li")
    phone.page.context.set_offline(True)
    phone.tap("food")
    check(phone.page, "phone-offline", "#connection")
    room.change(voting="closed")
    phone.page.context.set_offline(False)
    check(phone.page, "phone-ranking", "#round:has(#ranking:not([hidden])) + #foot #refused")
    check(wall, "wall-ranking", "#points li")
    room.host.send("DELETE", room.host.path)
    check(phone.page, "phone-over", "#again")
    assert faults == {}
