"""A job as each kind of reader sees it.

The owner sees all. Others see only the fields that are listed here, so a new field is private until it is listed.
The "screen", a projector, sees what "anybody" does, and the code and the players.
"""

import hashlib
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic_core import from_json, to_json

from ideastack_formats.jobs import Job
from ideastack_formats.voting import Candidates
from ideastack_jobs.record import Record
from ideastack_jobs.state import Room, State

Reader = Literal["owner", "screen", "anybody"]

_FIELDS = "id", "status", "version", "deadline", "expires_at", "progress", "prompt", "voting"
_OPTIONS = "method", "detail", "themes", "mentions"
_JOIN = "ideas", "votes", "locked", "joined", "sent", "next"
_GROUP = "id", "name", "cohesion", "selected", "votes"
_DETAILS = "dendrogram", "suggestions", "axes", "chart", "before", "words"
_EPOCH = datetime.fromtimestamp(0, UTC)


def job_of(record: Record) -> Job:
    return Job.model_validate_json(head(record) + tail(record))


def head(record: Record, reader: Reader = "owner") -> bytes:
    """The start of the job's JSON, which is small and changes with every version."""
    return to_json(fields(record, reader))[:-1]


def fields(record: Record, reader: Reader = "owner") -> dict[str, Any]:
    state = record.state
    whole = {
        "id": state.id,
        "status": state.status,
        "version": state.version,
        "deadline": None if state.deadline is None else _moment(state.deadline),
        "expires_at": _moment(state.expires),
        "progress": 1.0 if state.status == "done" else round(float(state.progress), 3),
        "webhook": state.webhook,
        **{name: record.parsed(name) for name in ("prompt", "options", "error")},
    }
    used = {
        "metadata": record.parsed("metadata"),
        "voting": state.voting,
        "join": state.room and _join(state, state.room),
    }
    whole |= {name: value for name, value in used.items() if value is not None}
    if reader == "owner":
        return whole
    error = whole["error"] and _only(whole["error"], "type", "title", "status") | {"field": None}
    code = ("code", "code_expires_at") if reader == "screen" else ()
    return _only(whole, *_FIELDS) | {
        "options": _only(whole["options"], *_OPTIONS),
        "error": error and error | {"detail": "The job's owner can see why"},
        "webhook": None,
        **({"join": _only(whole["join"], *_JOIN, *code)} if state.room else {}),
    }


def tail_key(state: State, reader: Reader) -> tuple[object, ...]:
    """While this is the same, so is the tail."""
    return state.id, reader, state.final, (state.final or reader == "owner") and state.revision, state.tally


def tail(record: Record, reader: Reader = "owner") -> bytes:
    """The rest of the job's JSON: the result, and what is counted from it."""
    state = record.state
    stored = record.content.get("result") if state.final or reader == "owner" else None
    if reader == "owner" and not state.is_counted:
        return b',"result":{"final":%b,%b}' % (to_json(state.final), stored[1:]) if stored else b',"result":null}'
    result = {"final": state.final, **from_json(stored)} if stored else None
    rest: dict[str, Any] = {"result": result}
    authors = record.hash("authors")
    if state.voting:
        ballots = [ballot.split() for ballot in record.hash("ballots").values()]
        earned, lost = _add_votes(result, record, ballots, authors) if result and state.final else (Counter[str](), 0)
        rest["turnout"] = {"voters": len(ballots), "lost": lost}
    if state.voting or record.content.get("points"):
        # Points that rose with each vote would show everybody whose card it was for.
        counted = state.voting and (reader == "owner" or state.voting == "closed")
        rest["scores"] = _scores(record, earned if counted else Counter(), reader)
    if state.room and reader != "anybody":
        hidden = record.hash("nicknames") if reader == "owner" else {}
        rest["players"] = [
            {"name": name} | ({"hidden_nickname": hidden[name]} if name in hidden else {})
            for name in record.hash("players")
        ]
    if result and reader != "owner":
        rest["result"] = _without_ids(result, state.secret)
    elif result and authors and "after" not in result["details"]:
        for items in [*(group["items"] for group in result["groups"]), result["ungrouped"], result.get("hidden", ())]:
            for item in items:
                if item["id"] in authors:
                    item["author"] = authors[item["id"]]
    return b"," + to_json(rest)[1:]


def opaque(id: str, secret: str) -> str:
    """Callers' ids are often e-mail addresses. Without the job's secret, a guess at one cannot be checked."""
    return hashlib.blake2b(id.encode(), key=secret.encode(), digest_size=10).hexdigest()


def _join(state: State, room: Room) -> dict[str, Any]:
    counts = {"sent": state.count - state.withdrawn, "code_expires_at": _moment(room.code_expires)}
    return room.model_dump(exclude={"code_expires", "removed"}) | counts


def _add_votes(
    result: dict[str, Any], record: Record, ballots: list[list[str]], authors: dict[str, str]
) -> tuple[Counter[str], int]:
    """Gives the authors' points, and how many votes are lost."""
    candidates = Candidates(result)
    votes, lost = candidates.tally(ballots, {key: from_json(vote) for key, vote in record.hash("votes").items()})
    for group in result["groups"]:
        group["votes"] = votes["groups", group["id"]]
    for item in result["ungrouped"]:
        item["votes"] = votes[candidates.places.of_item[item["id"]]]
    return candidates.points(votes, authors), lost


def _scores(record: Record, earned: Counter[str], reader: Reader) -> dict[str, int]:
    """The highest first. An author who is no player has a name of the owner's, which stays private."""
    players = record.hash("players")
    scores = Counter(dict.fromkeys(players, 0))
    scores.update(earned)
    scores.update({name: int(points) for name, points in record.hash("points").items()})
    shown = scores.items() if reader == "owner" else [(name, scores[name]) for name in players]
    return dict(sorted(shown, key=lambda score: (-score[1], score[0])))


def _without_ids(result: dict[str, Any], secret: str) -> dict[str, Any]:
    def shown(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [{"id": opaque(item["id"], secret), **_only(item, "text", "votes", "also")} for item in items]

    def theme(stored: dict[str, Any]) -> dict[str, Any]:
        return _only(stored, "name", "groups") | {"items": sorted(opaque(id, secret) for id in stored["items"])}

    details = _only(result["details"], *_DETAILS)
    if "after" in result["details"]:
        details["after"] = [
            topic | {"mentions": sorted(opaque(id, secret) for id in topic["mentions"])}
            for topic in result["details"]["after"]
        ]
    return {
        "final": result["final"],
        "groups": [_only(group, *_GROUP) | {"items": shown(group["items"])} for group in result["groups"]],
        # The owner's order is that of the ids.
        "ungrouped": sorted(shown(result["ungrouped"]), key=lambda item: item["text"].casefold()),
        "details": details,
        **({"themes": [theme(each) for each in result["themes"]]} if "themes" in result else {}),
    }


def _only(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}


def _moment(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)
