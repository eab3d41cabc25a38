"""How a method's fresh grouping enters a stored result, around what the host did."""

from collections.abc import Mapping
from typing import Any

from ideastack_formats.arrangement.layout import Layout, likeliest, membership
from ideastack_formats.items import Item, duplicate_key
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Result


def regroup(layout: Layout, fresh: Result, options: Options) -> dict[str, str]:
    """Gives the id that each fresh group has now, if it is there."""
    notes = layout.notes
    earlier = Layout(notes.shelved or (Layout() if notes.of_words else layout).result, notes)
    is_corrected = bool(notes.kept or notes.placed or notes.traces)
    notes.of_words = not options.traits.groups_items
    notes.shelved = earlier.result if notes.of_words and is_corrected else None
    layout.result = Result(groups=[], ungrouped=[])
    if notes.of_words:
        earlier = Layout()
    pinned, replaced = _keep_the_hosts(layout, earlier, fresh) if is_corrected else (set(), [])

    unchanged = {membership(group.items): group.id for group in earlier.result.groups if not earlier.is_kept(group)}
    hosts = {membership(group.items): group.id for group in layout.result.groups}
    rests = [(mates, [item for item in mates.items if item.id not in pinned]) for mates in fresh.groups]
    if pinned:  # If max_groups leaves no room for all, seeds and the largest are made.
        rests.sort(key=lambda rest: (rest[0].name not in options.seed_names, -len(rest[1])))
    taken, ids = layout.names(), {}
    for mates, free in rests:
        whole = len(free) == len(mates.items)
        if free and not _is_full(layout, options) and (whole or len(free) >= _fewest(mates, taken, options)):
            id = unchanged.get(membership(free)) if unchanged else None
            name = mates.name if whole else notes.generated.get(id or "")
            ids[mates.id] = _adopt(layout, mates, free, id, name, taken, options).id
        else:
            layout.result.ungrouped += free
            if host := hosts.get(membership(mates.items)):
                ids[mates.id] = host
    layout.result.ungrouped += [item for item in fresh.ungrouped if item.id not in pinned]
    layout.result.hidden = layout.result.hidden or (None if fresh.hidden is None else [])
    layout.hide(item for item in fresh.hidden or () if item.id not in pinned)
    layout.unquote(replaced)
    layout.result.details = _renumbered(fresh.details, ids)
    if pinned:
        layout.tidy()
    _forget_vanished(layout)
    return ids


def place_late(layout: Layout, late: Mapping[str, str], fresh: Result, options: Options) -> None:
    items, notes = layout.items(), layout.notes
    replaced = [items[id].model_copy() for id in late if id in items]
    _note_replaced(layout, replaced)
    moderated = {item.id for item in fresh.hidden or ()}
    hosts = (_pinned(layout) - notes.joined - (moderated - layout.hidden_by_host())) & late.keys()
    for id in hosts:
        items[id].text = late[id]
    waiting = {id: Item(id=id, text=text) for id, text in late.items() if id not in hosts}
    layout.take_out(waiting)
    notes.placed -= waiting.keys()
    homes = layout.homes()
    waiting = {item.id: item for item in _join_duplicates(layout, list(waiting.values()), moderated)}
    layout.hide([waiting.pop(id) for id in moderated & waiting.keys()])
    loose = {item.id: item for item in layout.result.ungrouped if item.id not in notes.placed}
    loose_texts = {duplicate_key(item.text) for item in loose.values()}
    loose |= waiting
    seeds = {group.name: group for group in layout.result.groups if group.name in options.seed_names}
    taken = layout.names()
    for mates in fresh.groups:
        newcomers = [waiting[item.id] for item in mates.items if item.id in waiting]
        if not newcomers:
            continue
        others = [loose[item.id] for item in mates.items if item.id in loose]
        full = _is_full(layout, options)
        fewest = 0 if full else len(others) - len(newcomers)
        if target := seeds.get(mates.name) or likeliest((item.id for item in mates.items), homes, fewest):
            for item in newcomers:
                if duplicate_key(item.text) not in loose_texts:
                    _join(layout, target, loose.pop(item.id))
        elif not full and len(others) >= _fewest(mates, taken, options):
            name = mates.name if len(others) == len(mates.items) else None
            _adopt(layout, mates, [loose.pop(item.id) for item in others], None, name, taken, options)
    layout.result.ungrouped = [item for item in layout.result.ungrouped if item.id in notes.placed]
    layout.result.ungrouped += loose.values()
    layout.unquote(replaced)
    layout.tidy()


def _note_replaced(layout: Layout, replaced: list[Item]) -> None:
    """The host revealed, or moved, another text than the one that these have now."""
    if ids := {item.id for item in replaced}:
        layout.notes.revealed -= ids
        layout.forget_moves(ids)


def _pinned(layout: Layout) -> set[str]:
    """The items that a regroup leaves where they are."""
    members = {item.id for group in layout.result.groups if layout.is_kept(group) for item in group.items}
    return members | layout.notes.placed


def _keep_the_hosts(layout: Layout, earlier: Layout, fresh: Result) -> tuple[set[str], list[Item]]:
    """Carry over what the host did. Gives the ids that this places, and the items that no name may quote now."""
    known, items = earlier.items(), Layout(fresh).items()
    replaced = [item for id, item in known.items() if id in items and items[id].text != item.text]
    _note_replaced(layout, replaced)
    # New options or a new text can make moderation hide an item that the host has placed.
    exempt = layout.notes.revealed | {item.id for item in earlier.result.hidden or ()}
    rude = {item.id for item in fresh.hidden or ()} - exempt
    earlier.take_out(rude)
    earlier.notes.placed -= rude
    pinned = _pinned(earlier) & known.keys()
    for group in (group for group in earlier.result.groups if group.items and earlier.is_kept(group)):
        members = [items.get(item.id, item) for item in group.items]
        cohesion = group.cohesion if members == group.items else None
        layout.result.groups.append(group.model_copy(update={"items": members, "cohesion": cohesion}))
    layout.result.ungrouped = [items.get(item.id, item) for item in earlier.result.ungrouped if item.id in pinned]
    layout.hide(item for item in earlier.result.hidden or () if item.id in pinned)
    late = [item for id, item in items.items() if id not in known]
    _join_duplicates(layout, late + [items[item.id] for item in replaced if item.id not in pinned], rude)
    return set(layout.items()), replaced + [known[id] for id in rude & known.keys()]


def _join_duplicates(layout: Layout, late: list[Item], moderated: set[str]) -> list[Item]:
    """Put items with their duplicates that are in a group, or that the host ungrouped or hid. Gives the rest."""
    if not late:
        return []
    homes = {duplicate_key(item.text): group for group in reversed(layout.result.groups) for item in group.items}
    left_out = {duplicate_key(item.text) for item in layout.result.ungrouped if item.id in layout.notes.placed}
    hidden = {duplicate_key(item.text) for item in layout.result.hidden or () if item.id in layout.notes.placed}
    revealed = {duplicate_key(item.text) for id, item in layout.items().items() if id in layout.notes.revealed}
    rest = []
    for item in late:
        key = duplicate_key(item.text)
        if key in revealed:
            layout.notes.revealed.add(item.id)
        if item.id in moderated and key not in revealed:
            rest.append(item)
        elif key in homes:
            _join(layout, homes[key], item)
        elif key in left_out or key in hidden:
            (layout.result.hidden or [] if key in hidden else layout.result.ungrouped).append(item)
            layout.notes.placed.add(item.id)
        else:
            rest.append(item)
    return rest


def _join(layout: Layout, group: Group, item: Item) -> None:
    group.items.append(item)
    group.cohesion = None
    if layout.is_kept(group):
        layout.notes.joined.add(item.id)


def _adopt(
    layout: Layout, mates: Group, items: list[Item], id: str | None, name: str | None, taken: set[str], options: Options
) -> Group:
    """Add a fresh group, or part of one."""
    group = layout.add_group(id)
    group.items, group.cohesion = items, mates.cohesion if len(items) == len(mates.items) else None
    if _is_open_seed(mates, taken, options):
        group.name = mates.name
        layout.notes.generated.pop(group.id, None)
    else:
        layout.generate_name(group, taken, name)
    return group


def _is_open_seed(mates: Group, taken: set[str], options: Options) -> bool:
    return mates.name in options.seed_names and mates.name.casefold() not in taken


def _fewest(mates: Group, taken: set[str], options: Options) -> int:
    return 1 if _is_open_seed(mates, taken, options) else 2


def _is_full(layout: Layout, options: Options) -> bool:
    return options.max_groups is not None and len(layout.result.groups) + len(layout.elsewhere) >= options.max_groups


def _renumbered(details: dict[str, Any], ids: Mapping[str, str]) -> dict[str, Any]:
    """A method numbers its groups from g1, and names them so in `ward`'s tables and in the list of topics."""
    details = dict(details)
    for name in details.keys() & {"suggestions", "axes"}:
        details[name] = {ids[id]: value for id, value in details[name].items() if id in ids}
    if "after" in details:
        details["after"] = [topic | {"group": ids.get(topic["group"])} for topic in details["after"]]
    return details


def _forget_vanished(layout: Layout) -> None:
    """Drop the notes on groups that are gone, and that no undo can bring back."""
    notes = layout.notes
    ids = {origin.group for trace in notes.traces.values() for origin in trace.origins}
    ids.update(group.id for result in (layout.result, notes.shelved) if result for group in result.groups)
    notes.generated = {id: name for id, name in notes.generated.items() if id in ids}
    notes.kept = {id: edits for id, edits in notes.kept.items() if id in ids}
