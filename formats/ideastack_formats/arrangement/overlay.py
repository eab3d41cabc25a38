"""Themes and mentions refer to groups, so they are worked out again whenever those change."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ideastack_formats.arrangement.layout import Layout, likeliest
from ideastack_formats.arrangement.notes import Mentions, Themes
from ideastack_formats.renaming import unused_name
from ideastack_formats.results import MAX_THEMES, Result, Theme


def note_afresh(layout: Layout, fresh: Result, ids: Mapping[str, str]) -> None:
    """After a regroup. `ids` has the id that each fresh group was given, if it was made."""
    notes = layout.notes
    notes.themes = None
    if fresh.themes is not None:
        of_group = {ids[id]: at for at, theme in enumerate(fresh.themes) for id in theme.groups if id in ids}
        notes.themes = Themes(
            names=[theme.name for theme in fresh.themes], of_item=_themes_of(fresh), of_group=of_group
        )
    mentioned = {id: item.also for id, item in Layout(fresh).items().items() if item.also is not None}
    notes.mentions = Mentions(of_item={}, heads={}) if mentioned else None
    _note_mentions(layout, fresh, mentioned.keys(), ids)
    if not mentioned and (notes.kept or notes.placed):  # The host's items may have some from earlier options.
        for item in layout.items().values():
            item.also = None


def note_late(layout: Layout, fresh: Result, late: Iterable[str]) -> None:
    """A late answer gets the theme of most of those that a fresh grouping puts in one with it."""
    late = set(late)
    if themes := layout.notes.themes:
        fresh_themes, votes = _themes_of(fresh), dict[int, Counter[int]]()
        for id, at in fresh_themes.items():
            if id in themes.of_item and id not in late:
                votes.setdefault(at, Counter())[themes.of_item[id]] += 1
        for id in late:
            if (at := fresh_themes.get(id, -1)) in votes:
                themes.of_item[id] = votes[at].most_common(1)[0][0]
    if not layout.notes.mentions and any(item.also is not None for item in Layout(fresh).items().values()):
        layout.notes.mentions = Mentions(of_item={}, heads={})
    _note_mentions(layout, fresh, late, {})


def show(layout: Layout) -> None:
    """Write `themes` and each item's `also` into the result."""
    layout.result.themes = _shown_themes(layout, layout.notes.themes) if layout.notes.themes else None
    if not (mentions := layout.notes.mentions):
        return
    homes, groups = layout.homes(), layout.groups()
    # A group that was merged into another is mentioned as that.
    now = {id: homes[head].id for id, head in mentions.heads.items() if head in homes} | {id: id for id in groups}
    for id, item in layout.items().items():
        also = dict.fromkeys(now[group] for group in mentions.of_item.get(id, ()) if group in now)
        item.also = [group for group in also if id not in homes or group != homes[id].id]
    for item in layout.result.hidden or ():
        item.also = None


def _themes_of(result: Result) -> dict[str, int]:
    members = {group.id: [item.id for item in group.items] for group in result.groups}
    return {
        id: at
        for at, theme in enumerate(result.themes or ())
        for ids in [theme.items, *(members[group] for group in theme.groups)]
        for id in ids
    }


def _note_mentions(layout: Layout, fresh: Result, items: Iterable[str], ids: Mapping[str, str]) -> None:
    if not (mentions := layout.notes.mentions):
        return
    homes, known, groups = layout.homes(), Layout(fresh).items(), layout.groups()
    now = {
        group.id: groups.get(ids.get(group.id, "")) or likeliest((item.id for item in group.items), homes)
        for group in fresh.groups
    }
    for id in items:
        mentions.of_item.pop(id, None)
        if also := [group for each in (id in known and known[id].also) or () if (group := now[each])]:
            mentions.of_item[id] = [group.id for group in also]
            mentions.heads |= {group.id: group.items[0].id for group in also}


def _shown_themes(layout: Layout, themes: Themes) -> list[Theme]:
    """A group keeps its theme, and a new one takes that of most of its members."""
    shown = [Theme(name=name, groups=[], items=[]) for name in themes.names]
    wishes: list[list[str]] = [[] for _ in shown]
    for group in layout.result.groups:
        votes = Counter(themes.of_item[item.id] for item in group.items if item.id in themes.of_item)
        if group.id not in themes.of_group:
            if not votes and len(shown) < MAX_THEMES:  # Late answers that are like nothing else.
                shown.append(Theme(name="", groups=[], items=[]))
                themes.names.append("")
                wishes.append([])
            themes.of_group[group.id] = votes.most_common(1)[0][0] if votes else len(shown) - 1
        shown[themes.of_group[group.id]].groups.append(group.id)
        wishes[themes.of_group[group.id]].append(group.name)
    for item in layout.result.ungrouped:
        if item.id in themes.of_item:
            shown[themes.of_item[item.id]].items.append(item.id)
            wishes[themes.of_item[item.id]].append(item.text)
    for theme, names in zip(shown, wishes, strict=True):
        if names and not theme.name:  # Its own quoted an answer that is gone.
            theme.name = unused_name(names, {each.name.casefold() for each in shown})
    return [theme for theme in shown if theme.groups or theme.items]
