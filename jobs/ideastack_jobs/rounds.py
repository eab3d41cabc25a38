"""Players and votes: a layer on the job store."""

import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cachetools import TTLCache
from pydantic_core import from_json, to_json

from ideastack_formats.items import Item, duplicate_key
from ideastack_formats.moderation import moderator
from ideastack_formats.problems import IdeastackError
from ideastack_formats.rounds import (
    MAX_IDEA_CHARACTERS,
    MAX_NICKNAME_CHARACTERS,
    MAX_PLAYERS,
    MAX_VOTERS,
    Admission,
    Ballot,
    Entry,
    OwnView,
    Votes,
)
from ideastack_formats.voting import Candidate, Candidates, Places
from ideastack_jobs.callers import PLAYER, Caller, Guest, Idempotency
from ideastack_jobs.input_log import Batch
from ideastack_jobs.record import Record
from ideastack_jobs.state import State
from ideastack_jobs.store import Store
from ideastack_jobs.views import opaque

_FILLERS = re.compile("[\u115f\u1160\u2800]")  # Letters and signs that show nothing.
_OUR_ID = re.compile("[0-9a-f]{20}")  # Of a player's idea, and of any item as players see it.


@dataclass(frozen=True)
class _Slate:
    """What can be voted for in one revision of a result."""

    places: Places
    votes: dict[Candidate, bytes]
    loose: dict[str, str]  # The ids of ungrouped items, by those that players see.

    def card(self, id: str) -> Candidate | None:
        candidate = self.places.of_item.get(id)
        return candidate if candidate and candidate[0] == "items" else None


class Rounds:
    def __init__(self, store: Store) -> None:
        self._store = store
        # So that a vote does not cost a reading of the result.
        self._slates: TTLCache[tuple[str, int], _Slate] = TTLCache(500_000, 60, getsizeof=_size)

    def join(self, code: str, entry: Entry, address: str) -> Admission:
        code = "".join(filter(str.isalnum, code)).upper()[:20]
        record = Record.from_reply(self._store.run("find_room", "", code=code, address=address)[1])
        typed = _plain(entry.nickname or "")
        hides = moderator(record.options)
        is_hidden = bool(typed and hides and hides(typed))
        player = Guest(entry.token or PLAYER + secrets.token_hex(16))
        names: dict[str, Any] = {
            "nickname": "" if is_hidden else typed,
            "folded": duplicate_key(typed),
            "hidden": typed if is_hidden else None,
        }
        arguments: dict[str, Any] = {
            "code": code,
            "address": address,
            "token": player.digest,
            "max_players": MAX_PLAYERS,
        }
        _, (name,) = self._store.run("join", record.state.id, **names, **arguments)
        return Admission(job=record.state.id, token=player.token, name=name.decode())

    def own_view(self, id: str, player: Guest) -> OwnView:
        state, name, ideas, ballot = self._own(id, player)
        chosen = set(map(self._slate(state).places.chosen_by, ballot)) if ballot else set()
        return OwnView(
            name=name,
            ideas=[Item(id=opaque(id, state.secret), text=text) for id, text in ideas.items()],
            ballot=Votes(
                groups=sorted(id for kind, id in filter(None, chosen) if kind == "groups"),
                items=sorted(opaque(id, state.secret) for kind, id in filter(None, chosen) if kind == "items"),
            ),
        )

    def add(
        self, id: str, items: Sequence[str | Item], player: Guest, once: Idempotency | None
    ) -> tuple[int, list[str]]:
        """Gives the job's version, and the ideas' ids as the player sees them."""
        state, name, own, _ = self._own(id, player)
        ideas = {}
        for at, item in enumerate(items):
            text = item if isinstance(item, str) else item.text
            if not text.strip() or len(text) > MAX_IDEA_CHARACTERS:
                raise IdeastackError(f"An idea has 1 to {MAX_IDEA_CHARACTERS} characters", field=f"items.{at}")
            if isinstance(item, Item) and item.author is not None:
                raise IdeastackError(
                    "A player is the author of their own ideas", field=f"items.{at}.author", status=403
                )
            given = item.id if isinstance(item, Item) else f"{once.request if once else secrets.token_hex(8)} {at}"
            ideas[_real_id(given, state, name, own)] = text
        if len(ideas) < len(items):
            raise IdeastackError("Two of these are the same idea", field="items")
        batch = Batch.of([Item(id=id, text=text, author=name) for id, text in ideas.items()])
        version = self._store.add(id, batch, player, once)
        return version, [opaque(id, state.secret) for id in ideas]

    def take_back(self, id: str, item: str, player: Guest) -> None:
        state, name, own, _ = self._own(id, player)
        self._store.withdraw(id, _real_id(item, state, name, own), player)

    def vote(self, id: str, ballot: Ballot, caller: Caller) -> int:
        """Gives the job's version."""
        is_player = isinstance(caller, Guest)
        if is_player and ballot.voter is not None:
            raise IdeastackError("A player casts only their own ballot", field="voter", status=403)
        if not is_player and ballot.voter is None:
            raise IdeastackError("Say whose ballot this is", field="voter")
        state = self._store.read(id, caller, largest=0).state
        if state.voting != "open" or not state.final:
            raise IdeastackError("Voting is not open" if state.final else "There is nothing to vote on yet", status=409)
        slate = self._slate(state)
        chosen: dict[str, Candidate | None] = {f"groups.{at}": ("groups", id) for at, id in enumerate(ballot.groups)}
        for at, item in enumerate(ballot.items):
            chosen[f"items.{at}"] = slate.card(slate.loose.get(item, "") if is_player else item)
        for field, candidate in chosen.items():
            if candidate not in slate.votes:
                raise IdeastackError("The result has no such stack or loose card now", field=field)
        votes = [slate.votes[candidate] for candidate in dict.fromkeys(chosen.values()) if candidate]
        if state.room and len(votes) > state.room.votes:
            raise IdeastackError(f"A ballot has {state.room.votes} votes at most", field="groups")
        _, (version,) = self._store.run("vote", id, *votes, caller=caller, voter=ballot.voter, max_voters=MAX_VOTERS)
        return int(version)

    def remove(self, id: str, name: str, owner: str | None) -> None:
        """A player or an author, with their token, ballot, points and items; from the rounds that follow, too."""
        _, (following, *items) = self._store.run("remove_player", id, name, caller=owner)
        for item in items:
            self._store.withdraw(id, item.decode(), owner)
        if following:
            try:
                self.remove(following.decode(), name, owner)
            except IdeastackError as error:
                if error.status != 404:
                    raise

    def _own(self, id: str, player: Guest) -> tuple[State, str, dict[str, str], list[Any]]:
        _, (state, name, ballot, *ideas) = self._store.run("read_player", id, caller=player)
        texts = dict(zip(map(bytes.decode, ideas[::2]), map(bytes.decode, ideas[1::2]), strict=True))
        return State.model_validate_json(state), name.decode(), texts, list(map(from_json, ballot))

    def _slate(self, state: State) -> _Slate:
        if not (slate := self._slates.get((state.id, state.revision))):
            with self._store.turn(state.id):
                if not (slate := self._slates.get((state.id, state.revision))):
                    record = self._store.read(state.id)
                    work = partial(_slate_of, record)
                    slate = self._store.aside(state.owner, work) if record.is_large else work()
                    self._slates[state.id, record.state.revision] = slate
        return slate


def _slate_of(record: Record) -> _Slate:
    result = record.parsed("result")
    if "after" in result["details"]:
        raise IdeastackError("There is nothing to vote on until the topics are regrouped", status=409)
    candidates = Candidates(result)
    votes = {candidate: to_json(candidates.vote_for(candidate)) for candidate in candidates.members}
    loose = {opaque(item["id"], record.state.secret): item["id"] for item in result["ungrouped"]}
    return _Slate(candidates.places, votes, loose)


def _size(slate: _Slate) -> int:
    return len(slate.places.of_item) + 1


def _real_id(given: str, state: State, name: str, own: dict[str, str]) -> str:
    """A player names an idea as the job shows it, or by an id of their own, which means nothing to other players."""
    for id in own:
        if opaque(id, state.secret) == given:
            return id
    if _OUR_ID.fullmatch(given):
        raise IdeastackError("This is not one of your ideas", field="items", status=403)
    return opaque(repr((name, given)), state.secret)


def _plain(nickname: str) -> str:
    """Without invisible characters, which could pass one name off as another. "" if no letter or sign is left."""
    kept = (c for c in unicodedata.normalize("NFKC", nickname) if c.isspace() or unicodedata.category(c)[0] != "C")
    name = " ".join(_FILLERS.sub("", "".join(kept))[:MAX_NICKNAME_CHARACTERS].split())
    return name if any(unicodedata.category(c)[0] in "LNS" for c in name) else ""
