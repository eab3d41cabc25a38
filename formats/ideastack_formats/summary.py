"""How many respondents spoke of each theme and group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ideastack_formats.items import Item
from ideastack_formats.results import Result

UNGROUPED = "(ungrouped)"
NO_SEGMENT = "(blank)"
QUOTE_CHARACTERS = 300


@dataclass(frozen=True)
class Tally:
    """Some answers, and who gave them."""

    answers: int
    respondents: int
    segments: Counter[str]  # The respondents in each.


@dataclass(frozen=True)
class Line:
    """A group, the ungrouped, or with no `group` a whole theme."""

    theme: str
    group: str | None
    tally: Tally
    votes: int | None
    quote: str


@dataclass(frozen=True)
class Summary:
    """Each theme is followed by its groups; the largest come first, and the ungrouped last."""

    base: Tally
    segments: list[str]
    lines: list[Line]


def summarise(result: Result, segments: Mapping[str, str] | None = None) -> Summary:
    """`segments` has each item's, by id. Blank and hidden items count nowhere."""
    members = {group.id: _said(group.items) for group in result.groups}
    loose = {item.id: item for item in _said(result.ungrouped)}
    everyone = [*(item for items in members.values() for item in items), *loose.values()]
    mentions = defaultdict[str, list[Item]](list)
    for item in everyone:
        for id in item.also or ():
            mentions[id].append(item)
    votes = {group.id: group.votes for group in result.groups}
    names = {group.id: group.name for group in result.groups}

    def line(theme: str, name: str | None, groups: Sequence[str], items: Sequence[Item] = ()) -> Line:
        own = [*(item for id in groups for item in members[id]), *items]
        tally = _tally([*own, *(item for id in groups for item in mentions[id])], segments)
        cast = [each for each in [*map(votes.get, groups), *(item.votes for item in items)] if each is not None]
        quote = _shortened(own[0].text) if own and (groups or name is None) else ""
        return Line(theme, name, tally, sum(cast) if cast else None, quote)

    def group_lines(theme: str, groups: Iterable[str]) -> list[Line]:
        return sorted((line(theme, names[id], [id]) for id in groups), key=_rank)

    blocks = []
    for theme in result.themes or ():
        groups = sorted(theme.groups, key=lambda id: -len(members[id]))  # The largest gives the quote.
        whole = line(theme.name, None, groups, [loose[id] for id in theme.items if id in loose])
        blocks.append([whole, *group_lines(theme.name, groups)])
    lines = [each for block in sorted(blocks, key=lambda block: _rank(block[0])) for each in block]
    themed = {id for theme in result.themes or () for id in theme.groups}
    lines += group_lines("", (id for id in members if id not in themed))
    lines.append(line("", UNGROUPED, [], list(loose.values())))
    base = _tally(everyone, segments)
    return Summary(base, sorted(base.segments, key=_natural_order), lines)


def _said(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if item.text.strip()]


def _tally(items: Sequence[Item], segments: Mapping[str, str] | None) -> Tally:
    """An item with no author is a respondent of its own."""
    who = {item.id: (item.author, None if item.author else item.id) for item in items}
    within = {(segments.get(id) or NO_SEGMENT, each) for id, each in who.items()} if segments is not None else set()
    return Tally(len(who), len(set(who.values())), Counter(segment for segment, _ in within))


def _rank(line: Line) -> tuple[int, int]:
    return -line.tally.respondents, -line.tally.answers


def _shortened(text: str) -> str:
    text = text.strip()
    return text if len(text) <= QUOTE_CHARACTERS else text[: QUOTE_CHARACTERS - 1].rstrip() + "…"


def _natural_order(segment: str) -> tuple[bool, str]:
    """Puts "wave 9" before "wave 10"."""
    return segment == NO_SEGMENT, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), segment.casefold())
