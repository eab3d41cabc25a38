"""A round that players join, over HTTP, with keys on."""

import csv
import json

import pytest

from benchmarks.stack import Stack, http_client, until
from ideastack import Client, IdeastackError

KEY = "key-of-the-host"
WAIT = {"Prefer": "wait=60"}
IDEAS = {"Ana": ["go hiking", "a long hike"], "Ben": ["hiking", "pizza"], "Cy": ["order pizza", "tax return"]}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def keyed():
    with Stack(models="fast", api_keys=f"host:{KEY},other:another-key,lister:listers-key", proxies=1) as stack:
        yield stack.start_all()


class Round:
    def __init__(self, http, **job):
        self.http, self.tokens = http, {}
        self.ask(**job)

    def ask(self, **job):
        made = self.http.post("/v1/jobs", json={"join": {}, "closes_in": 600} | job, headers=bearer(KEY))
        self.path, self.code = made.raise_for_status().headers["Location"], made.json()["join"]["code"]
        self.id = made.json()["id"]

    def host(self, method, below="", body=None):
        return self.http.request(method, self.path + below, json=body, headers=bearer(KEY))

    def join(self, nickname, **headers):
        reply = self.http.post(f"/v1/join/{self.code}", json={"nickname": nickname}, headers=headers)
        if reply.is_success:
            self.tokens[reply.json()["name"]] = reply.json()["token"]
        return reply

    def player(self, name, method, below="", body=None):
        return self.http.request(method, self.path + below, json=body, headers=bearer(self.tokens[name]))

    def play(self, ideas=IDEAS):
        for name, texts in ideas.items():
            self.join(name)
            self.player(name, "POST", "/items", {"items": texts}).raise_for_status()
        self.host("PATCH", "", {"closes_in": 0})
        return self

    def job(self):
        return self.http.get(self.path, headers=bearer(KEY) | WAIT).json()

    def home(self, text):
        return next(g for g in self.job()["result"]["groups"] if text in [item["text"] for item in g["items"]])

    def item(self, text, job=None):
        result = (job or self.job())["result"]
        lists = [*(group["items"] for group in result["groups"]), result["ungrouped"], result.get("hidden", [])]
        return next(item for items in lists for item in items if item["text"] == text)

    def vote(self, name, *texts):
        return self.player(name, "PUT", "/votes", {"groups": [self.home(text)["id"] for text in texts]})

    def open_voting(self):
        self.job()
        self.host("PATCH", "", {"voting": "open"}).raise_for_status()
        return self


@pytest.fixture
def http(keyed):
    with http_client(keyed.url) as http:
        yield http


@pytest.fixture
def room(http):
    return Round(http)


def test_a_job_that_uses_none_of_it_has_none_of_its_fields(http):
    job = http.post("/v1/jobs", json={"items": ["a", "a", "b"]}, headers=bearer(KEY) | WAIT)
    for name in "join", "metadata", "voting", "votes", "scores", "hidden", "author", "players", "turnout":
        assert f'"{name}"' not in job.text


def test_votes_become_points_that_the_next_question_keeps(room):
    room.play().open_voting()
    tax = room.item("tax return", room.player("Ana", "GET").json())
    room.vote("Ana", "pizza")
    room.player("Ana", "PUT", "/votes", {"groups": [room.home("hiking")["id"]], "items": [tax["id"]]})
    room.vote("Ben", "hiking", "pizza")
    job = room.job()
    assert (room.home("hiking")["votes"], room.home("pizza")["votes"], room.item("tax return")["votes"]) == (2, 1, 1)
    assert job["scores"] == {"Ben": 3, "Ana": 2, "Cy": 2}
    assert room.player("Ana", "GET", "/player").json()["ballot"]["items"] == [tax["id"]]
    rows = csv.DictReader(room.host("POST", "/export").content.decode("utf-8-sig").splitlines())
    assert {(row["text"], row["votes"], row["author"]) for row in rows} > {
        ("hiking", "2", "Ben"),
        ("tax return", "1", "Cy"),
    }

    first, code = room.path, room.code
    room.ask(join={"after": room.id, "votes": 1})
    earlier = room.http.get(first).json()
    assert (room.code, earlier["join"]["next"], earlier["voting"], earlier["scores"]) == (
        code,
        room.id,
        "closed",
        job["scores"],
    )
    assert room.join("Di").json()["job"] == room.id
    for name, text in ("Ana", "swim"), ("Di", "swimming"):
        room.player(name, "POST", "/items", {"items": [text]}).raise_for_status()
    room.host("PATCH", "", {"closes_in": 0})
    room.open_voting().vote("Cy", "swim")
    assert room.job()["scores"] == {"Ana": 3, "Ben": 3, "Cy": 2, "Di": 1}
    assert room.http.post("/v1/jobs", json={"join": {"after": earlier["id"]}}, headers=bearer(KEY)).status_code == 409


def test_votes_follow_their_cards_through_merges_splits_regroups_and_withdrawals(room):
    room.play().open_voting()
    room.vote("Ana", "hiking", "pizza")
    room.vote("Ben", "pizza")
    hiking, pizza = room.home("hiking"), room.home("pizza")
    room.host("POST", "/edits", {"id": "merge", "groups": [{"id": hiking["id"], "items": pizza["items"]}]})
    assert room.home("pizza")["votes"] == 2
    room.host("POST", "/edits", {"undo": "merge"})
    for detail in 2, -2, 0:
        room.host("PATCH", "", {"options": {"detail": detail}})
        assert room.job()["turnout"] == {"voters": 2, "lost": 0}
    assert (room.home("hiking")["votes"], room.home("pizza")["votes"]) == (1, 2)
    head, other = pizza["items"]
    room.host("POST", "/edits", {"ungrouped": [head]})
    assert (room.item(head["text"])["votes"], room.home(other["text"])["votes"]) == (2, 0)
    room.host("DELETE", f"/items/{head['id']}")
    assert room.home(other["text"])["votes"] == 2
    room.host("POST", "/edits", {"hidden": [other]})
    assert room.job()["turnout"] == {"voters": 2, "lost": 2}
    assert room.host("PATCH", "", {"options": {"method": "topics", "detail": None}}).status_code == 409


def test_a_player_changes_and_takes_back_only_their_own_ideas_within_the_count(room):
    for name in "Ana", "Ben":
        room.join(name)
        room.player(name, "POST", "/items", {"items": [{"id": "mine", "text": f"{name}'s"}]}).raise_for_status()
    first, second = room.player("Ana", "POST", "/items", {"items": ["one", "two"]}).json()["ids"]
    assert room.player("Ana", "POST", "/items", {"items": ["three"]}).status_code == 409
    assert room.player("Ben", "POST", "/items", {"items": [{"id": first, "text": "stolen"}]}).status_code == 403
    assert room.player("Ben", "DELETE", f"/items/{first}").status_code == 403
    assert (
        room.player("Ben", "POST", "/items", {"items": [{"id": "x", "text": "x", "author": "Ana"}]}).status_code == 403
    )
    room.player("Ana", "POST", "/items", {"items": [{"id": first, "text": "uno"}]}).raise_for_status()
    for id in second, "mine":
        room.player("Ana", "DELETE", f"/items/{id}").raise_for_status()
    room.player("Ana", "POST", "/items", {"items": ["three"]}).raise_for_status()
    own = {name: [idea["text"] for idea in room.player(name, "GET", "/player").json()["ideas"]] for name in room.tokens}
    assert own == {"Ana": ["uno", "three"], "Ben": ["Ben's"]}
    assert room.host("GET").json()["join"]["sent"] == 3


def test_a_token_does_nothing_else(room, http):
    room.play().open_voting()
    screen = room.job()["join"]["screen"]
    room.tokens["screen"] = screen
    requests = [("PATCH", ""), ("DELETE", ""), ("POST", "/edits"), ("POST", "/export"), ("DELETE", "/players/Ben")]
    for method, below in requests:
        assert [room.player(name, method, below, {}).status_code for name in ("Ana", "screen")] == [403, 403]
    assert room.player("screen", "PUT", "/votes", {}).status_code == 403
    assert room.player("Ana", "PUT", "/votes", {"voter": "Ben"}).status_code == 403
    assert room.player("Ana", "POST", "/items", {"items": ["too late"]}).status_code == 409
    for token in room.tokens["Ana"], screen:
        assert http.get("/v1/jobs", headers=bearer(token)).status_code == 403
        assert http.get(Round(http).path, headers=bearer(token)).status_code == 401
    assert http.put(f"{room.path}/votes", json={}).status_code == 401


def test_a_ballot_keeps_to_its_count_and_its_time(http):
    room = Round(http, join={"votes": 1}).play()
    assert room.vote("Ana", "pizza").status_code == 409
    assert room.open_voting().vote("Ana", "pizza", "hiking").status_code == 422
    assert room.vote("Ana", "pizza", "order pizza").is_success
    assert room.player("Ana", "PUT", "/votes", {"groups": ["g99"]}).json()["field"] == "groups.0"
    room.host("PATCH", "", {"voting": "closed"})
    assert room.vote("Ana", "hiking").status_code == 409
    assert room.home("pizza")["votes"] == 1


def test_players_and_the_projector_see_no_hidden_text_and_no_author(http):
    items = [{"id": "boss@mail.test", "text": "swimming", "author": "boss@mail.test"}]
    room = Round(http, items=items, metadata={"private": 1}, options={"blocklist": ["zorblat"], "method": "ward"})
    assert room.join("Zorblat").json()["name"] == "Player 1"
    room.play(IDEAS | {"Di": ["zorblat hiking", "fuck this", "a mean remark"]}).open_voting()
    room.host("POST", "/edits", {"hidden": [room.item("a mean remark")]})
    room.vote("Ana", "hiking")
    for detail in {}, {"threshold": 2}:
        room.host("PATCH", "", {"options": detail, "voting": "closed"})
        job = room.job()
        room.tokens["screen"] = job["join"]["screen"]
        assert {item["text"] for item in job["result"]["hidden"]} == {"zorblat hiking", "fuck this", "a mean remark"}
        assert job["players"][0] == {"name": "Player 1", "hidden_nickname": "Zorblat"}
        for view in room.player("Ana", "GET"), room.player("screen", "GET"), http.get(room.path):
            assert view.json()["result"]["details"]["dendrogram"]
            for secret in "zorblat", "fuck", "mean remark", "mail.test", "author", "private", "screen_":
                assert secret not in view.text.lower()
    assert room.code in room.player("screen", "GET").text
    assert room.code not in room.player("Ana", "GET").text


def test_the_host_reveals_and_hides_and_a_change_of_text_is_moderated_anew(http):
    def hidden():
        return {item["text"] for item in room.job()["result"]["hidden"]}

    room = Round(http, options={"blocklist": ["zorblat"]}).play(IDEAS | {"Di": ["zorblat"]})
    room.host("POST", "/edits", {"groups": [room.home("hiking")], "ungrouped": [room.item("zorblat")]})
    room.host("POST", "/edits", {"id": "hide", "hidden": [room.item("pizza")]})
    room.player("Di", "POST", "/items", {"items": ["PIZZA"]})
    hike = room.item("go hiking", room.player("Ana", "GET").json())
    room.player("Ana", "POST", "/items", {"items": [{"id": hike["id"], "text": "go zorblat"}]})
    assert hidden() == {"pizza", "PIZZA", "go zorblat"}
    room.host("PATCH", "", {"options": {"detail": -1, "moderate": None}})
    assert (hidden(), room.job()["options"]["moderate"]) == ({"pizza", "PIZZA", "go zorblat"}, True)
    room.host("POST", "/edits", {"undo": "hide"})
    assert "pizza" not in hidden()


def test_removing_a_player_takes_their_ideas_ballot_points_and_token(room):
    room.play().open_voting()
    for name in "Ana", "Ben":
        room.vote(name, "hiking")
    with room.http.sse(f"{room.path}/events", headers=bearer(room.tokens["Ana"])) as events:
        assert room.host("DELETE", "/players/Ana").status_code == 204
        assert list(events)[-1].json()["status"] == 401
    job = room.job()
    assert "Ana" not in json.dumps(job) and "long hike" not in json.dumps(job)
    assert (room.home("hiking")["votes"], job["join"]["joined"]) == (1, 2)
    assert room.vote("Ana", "pizza").status_code == room.player("Ana", "GET").status_code == 401
    assert room.join("ana").json()["name"] == "ana 4"


def test_joining_again_with_a_token_is_the_same_player(room, http):
    entry = {"nickname": "Ana", "token": f"player_{'7' * 32}"}
    first, second = (http.post(f"/v1/join/{room.code}", json=entry).json() for _ in range(2))
    assert first == second
    assert room.host("GET").json()["players"] == [{"name": "Ana"}]


def test_the_host_locks_the_round_and_replaces_its_code(room):
    room.join("Ana")
    room.host("PATCH", "", {"join": {"locked": True}})
    assert room.join("Ben").status_code == 403
    code = room.host("PATCH", "", {"join": {"locked": False, "new_code": True}}).json()["join"]["code"]
    assert room.join("Ben").status_code == 404
    room.code = code.lower()
    assert room.join("Ben").status_code == 201
    assert room.player("Ana", "POST", "/items", {"items": ["still in"]}).is_success
    room.host("DELETE")
    assert room.join("Cy").status_code == 404


def test_guessing_is_limited_and_a_class_behind_the_guessers_address_still_joins(room, http):
    school, stranger = {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-For": "192.0.2.2"}
    assert room.join("First", **school).is_success
    for address in school, stranger:
        until(lambda: http.post("/v1/join/AAAAAA", headers=address).status_code == 429)  # noqa: B023
    assert all(room.join(f"Pupil {number}", **school).is_success for number in range(100))
    until(lambda: room.join("Guesser", **stranger).status_code == 429)
    until(lambda: room.player("First", "POST", "/items", {"items": [{"id": "a", "text": "again"}]}).status_code == 429)


def test_a_vote_reaches_the_projector_and_wakes_no_player(room, http):
    room.play().open_voting()
    events = f"{room.path}/events"
    with (
        http.sse(events, headers=bearer(room.job()["join"]["screen"])) as projector,
        http.sse(events, headers=bearer(room.tokens["Ben"])) as phone,
    ):
        shown, told = iter(projector), iter(phone)
        next(shown), next(told)
        room.vote("Ana", "pizza")
        assert next(shown).json()["turnout"]["voters"] == 1
        room.host("PATCH", "", {"voting": "closed"})
        assert next(told).json()["voting"] == "closed"


def test_a_game_server_does_it_all_through_the_client(keyed, receiver):
    items = [{"id": text, "text": text, "author": name} for name, texts in IDEAS.items() for text in texts]
    with Client(keyed.url, api_key="listers-key") as client:
        earlier = [client.submit(["one"], metadata={"round": number}).id for number in range(120)]
        job = client.submit([*items, {"id": "x", "text": "fuck"}], moderate=True, callback_url=receiver.url)
        result = job.wait()
        assert (result.labels[-1], result.hidden[0].id, result.groups[0].items[0].author in IDEAS) == (-1, "x", True)
        job.open_voting()
        job.vote("Ana", result.groups[:1], result.ungrouped)
        assert job.close_voting().scores == {"Ana": 1, "Ben": 1, "Cy": 1}
        job.remove_player("Cy")
        assert job.get().scores == {"Ana": 1, "Ben": 1}
        with pytest.raises(IdeastackError, match="without `join`"):
            job.change_join(locked=True)
        listed = list(client.jobs())
    assert [each.id for each in listed] == [job.id, *reversed(earlier)]
    assert (listed[-1].metadata, listed[0].result) == ({"round": 0}, None)
    assert "author" in json.dumps(until(lambda: receiver.of(job.id))[0].job)


def test_a_later_blocklist_reaches_the_hosts_stacks_but_not_what_the_host_revealed(http):
    room = Round(http, options={"blocklist": ["tax"]}).play()
    room.host("POST", "/edits", {"groups": [room.home("pizza")], "ungrouped": [room.item("tax return")]})
    room.host("PATCH", "", {"options": {"blocklist": ["tax", "pizza"]}})
    room.job()
    room.player("Ana", "POST", "/items", {"items": ["PIZZA"]})
    room.player("Ben", "POST", "/items", {"items": ["Tax return"]})
    assert {item["text"] for item in room.job()["result"]["hidden"]} == {"pizza", "PIZZA", "order pizza"}
    assert "pizza" not in http.get(room.path).text.lower()


def test_a_vote_passes_to_a_duplicate(room):
    room.play({"Ana": ["pizza"], "Ben": ["pizza"], "Cy": ["tax return"]}).open_voting().vote("Cy", "pizza")
    room.host("DELETE", f"/items/{room.item('pizza')['id']}")
    room.host("PATCH", "", {"options": {}})
    assert (room.item("pizza")["votes"], room.job()["turnout"]["lost"]) == (1, 0)


def test_a_name_is_short_visible_and_nobody_elses_and_an_idea_taken_back_is_not_acknowledged_again(http):
    room = Round(http, items=[{"id": "1", "text": "swim", "author": "Éva"}])
    names = [room.join(nickname).json()["name"] for nickname in ("Éva", "\u3164", "\ufdfa" * 60)]
    assert (names[:2], len(names[2]) <= 60) == (["Éva 1", "Player 2"], True)
    idea = {"items": [{"id": "1", "text": "pizza"}]}
    room.player(names[2], "POST", "/items", idea).raise_for_status()
    room.player(names[2], "DELETE", "/items/1").raise_for_status()
    assert room.player(names[2], "POST", "/items", idea).status_code == 409


def test_a_player_who_is_removed_from_a_round_is_out_of_the_next_too(room, http):
    first = room.play().path
    room.ask(join={"after": room.id})
    http.delete(f"{first}/players/Ana", headers=bearer(KEY)).raise_for_status()
    assert room.player("Ana", "GET").status_code == 401
