"""Votes are for cards, so they go wherever the host or a regroup puts those. This works on a result's plain JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ideastack_formats.items import duplicate_key

# If the item that headed a stack is withdrawn or hidden, its vote passes to the next. A whole card may go at once.
HEIRS, COPIES = 12, 4

# A group's id or None, and then the ids of the items that carry the vote, in turn.
Vote = list[Any]
# What can be voted for: a group, by its id; or a loose card, by its first item's.
Candidate = tuple[str, str]


@dataclass(frozen=True)
class Places:
    """Where a result has its items now."""

    groups: set[str]
    of_item: dict[str, Candidate]

    def chosen_by(self, vote: Vote) -> Candidate | None:
        for id in vote[1:]:
            if id in self.of_item:
                return self.of_item[id]
        return ("groups", vote[0]) if vote[0] in self.groups else None


class Candidates:
    def __init__(self, result: Mapping[str, Any]) -> None:
        self.members: dict[Candidate, list[dict[str, Any]]] = {
            ("groups", group["id"]): group["items"] for group in result["groups"]
        }
        cards: dict[str, Candidate] = {}
        for item in result["ungrouped"]:
            card = cards.setdefault(duplicate_key(item["text"]), ("items", item["id"]))
            self.members.setdefault(card, []).append(item)
        of_item = {item["id"]: candidate for candidate, items in self.members.items() for item in items}
        self.places = Places({group["id"] for group in result["groups"]}, of_item)

    def vote_for(self, candidate: Candidate) -> Vote:
        kind, id = candidate
        heirs, copies = [], Counter[str]()
        for item in self.members[candidate]:
            copies[key := duplicate_key(item["text"])] += 1
            if copies[key] <= COPIES:
                heirs.append(item["id"])
            if len(heirs) == HEIRS:
                break
        return [id if kind == "groups" else None, *heirs]

    def tally(self, ballots: Iterable[list[str]], known: Mapping[str, Vote]) -> tuple[Counter[Candidate], int]:
        """Each candidate's votes, a voter counting once; and how many have nothing left to count for.

        A ballot lists keys of `known`, since many voters cast the same vote.
        """
        votes, lost = Counter[Candidate](), 0
        candidates = {key: self.places.chosen_by(vote) for key, vote in known.items()}
        for ballot in ballots:
            chosen = [candidates[key] for key in ballot]
            lost += chosen.count(None)
            votes.update(filter(None, set(chosen)))
        return votes, lost

    def points(self, votes: Mapping[Candidate, int], authors: Mapping[str, str]) -> Counter[str]:
        """Each author in a stack gets a point for each of its votes."""
        points = Counter[str]()
        for candidate, items in self.members.items():
            for author in {authors[item["id"]] for item in items if item["id"] in authors}:
                points[author] += votes.get(candidate, 0)
        return points
