"""A host's edit, and its undoing."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ideastack_formats.arrangement.layout import Layout, likeliest, membership
from ideastack_formats.arrangement.notes import FOR_GOOD, HIDDEN, Label, Origin, Trace
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item, duplicate_key
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group

# Traces are stored with every change of the result, so only the last ones are. The newest always is.
MAX_TRACES, MAX_TRACED_ITEMS = 200, 20_000
MATES = 5


def apply_edit(layout: Layout, edit: Edit) -> None:
    """Move, name, select and release. A listed group becomes the host's."""
    _check(layout, edit)
    items, groups, notes = layout.items(), layout.groups(), layout.notes
    labels = {change.id: _label(layout, groups[change.id]) for change in edit.groups if change.id in groups}
    listed = [groups.get(change.id or "") or layout.add_group(change.id) for change in edit.groups]
    targets: dict[str, str | None] = dict.fromkeys(edit.ungrouped) | dict.fromkeys(edit.hidden, HIDDEN)
    targets |= {id: group.id for group, change in zip(listed, edit.groups, strict=True) for id in change.items}
    if edit.duplicates:
        by_text = {duplicate_key(items[id].text): target for id, target in targets.items()}
        twins = {id: by_text[key] for id, item in items.items() if (key := duplicate_key(item.text)) in by_text}
        targets |= {id: target for id, target in twins.items() if id not in targets}
    origins = list(_origins(layout, targets))
    were_placed = notes.placed & targets.keys()
    notes.revealed.update(id for origin in origins if origin.group == HIDDEN for id in origin.positions)

    with _moving(layout, targets, set(targets.values())):
        groups = layout.groups()
        for id, target in targets.items():
            if target != HIDDEN:
                (groups[target].items if target else layout.result.ungrouped).append(items[id])
        layout.hide(hidden := [items[id] for id, target in targets.items() if target == HIDDEN])
        layout.unquote(hidden)
        taken = layout.names()
        for group, change in zip(listed, edit.groups, strict=True):
            group.name = change.name or group.name
            group.selected = group.selected if change.selected is None else change.selected
            if not group.name:
                layout.generate_name(group, taken, notes.generated.get(group.id))
            notes.kept.setdefault(group.id, set()).add(edit.id or FOR_GOOD)
            notes.joined.difference_update(item.id for item in group.items)
    notes.placed = (notes.placed - were_placed) | {id for id, target in targets.items() if target in (None, HIDDEN)}
    released = {id: notes.kept.pop(id) for id in edit.release if id in notes.kept}

    if edit.id:
        notes.traces[edit.id] = Trace(
            origins=origins,
            targets=targets,
            labels={id: (label, _label(layout, groups[id])) for id, label in labels.items()},
            were_placed=were_placed,
            released=released,
            duplicates=edit.duplicates,
        )
        _forget_old_traces(layout)
    else:
        layout.forget_moves(targets)


def undo_edit(layout: Layout, id: str) -> None:
    """Take back each move, name and star of one edit, unless it has been changed since."""
    notes = layout.notes
    if id not in notes.traces:
        raise IdeastackError("There is no such edit, or it is undone already or too old", field="undo", status=409)
    later = list(notes.traces.values())[list(notes.traces).index(id) + 1 :]
    trace, groups = notes.traces.pop(id), layout.groups()
    trace.targets = {item: to for item, to in trace.targets.items() if not any(item in each.targets for each in later)}
    for each in later:
        each.released = {group_id: edits - {id} for group_id, edits in each.released.items()}
    for group_id, (before, after) in trace.labels.items():
        if group := groups.get(group_id):
            now = _label(layout, group)
            if now.selected == after.selected:
                group.selected = before.selected
            if now.name == after.name != before.name:
                _restore_name(layout, group, before)
    _move_back(layout, trace)
    for group_id, edits in trace.released.items():
        notes.kept.setdefault(group_id, set()).update(edits)
    notes.kept = {group_id: others for group_id, edits in notes.kept.items() if (others := edits - {id})}


def _check(layout: Layout, edit: Edit) -> None:
    items, groups = layout.items(), layout.groups()
    if edit.id in layout.notes.traces:
        raise IdeastackError("An earlier edit has this id", field="id", status=409)
    for id, field in edit.moves().items():
        if id not in items:
            raise IdeastackError("The result holds no such item", field=field)
    named = {f"groups.{at}.id": change.id for at, change in enumerate(edit.groups) if change.id}
    for field, id in (named | {f"release.{at}": id for at, id in enumerate(edit.release)}).items():
        number = int(id[1:]) if id[1:].isdecimal() else 0
        if id != f"g{number}" or not 0 < number <= layout.notes.last_group:
            raise IdeastackError("This job never had such a group", field=field)
    for at, change in enumerate(edit.groups):
        if change.id and change.id not in groups and not edit.revive:
            raise IdeastackError("The group is no longer there", field=f"groups.{at}.id", status=409)
        if change.id not in groups and not change.items:
            raise IdeastackError("A group that is made needs items", field=f"groups.{at}.items")


@contextmanager
def _moving(layout: Layout, ids: Collection[str], targets: Collection[str | None]) -> Iterator[None]:
    """Takes items out, for the caller to put down. A group that gets back its members gets back its cohesion."""
    cohesions = layout.notes.cohesions
    changed = [g for g in layout.result.groups if g.id in targets or any(item.id in ids for item in g.items)]
    cohesions |= {membership(group.items): group.cohesion for group in changed if group.cohesion is not None}
    layout.take_out(ids)
    yield
    for group in changed:
        group.cohesion = cohesions.get(membership(group.items))
    layout.tidy()


def _origins(layout: Layout, moving: Collection[str]) -> Iterator[Origin]:
    for group in layout.result.groups:
        if positions := {item.id: at for at, item in enumerate(group.items) if item.id in moving}:
            mates = [item.id for item in group.items if item.id not in moving][:MATES]
            yield Origin(group=group.id, positions=positions, mates=mates, label=_label(layout, group))
    for place, items in (None, layout.result.ungrouped), (HIDDEN, layout.result.hidden or []):
        if positions := {item.id: 0 for item in items if item.id in moving}:
            yield Origin(group=place, positions=positions)


def _move_back(layout: Layout, trace: Trace) -> None:
    items, groups, homes = layout.items(), layout.groups(), layout.homes()
    returning = _returning(layout, trace)
    others = {id: group for id, group in homes.items() if id not in trace.targets}
    ends: list[tuple[Origin, Group | None, dict[str, int]]] = []
    for origin in trace.origins:
        if positions := {id: at for moved, at in origin.positions.items() for id in returning.get(moved, ())}:
            found = groups.get(origin.group or "") or likeliest(origin.mates, others)
            ends.append((origin, found or (layout.add_group(origin.group) if origin.label else None), positions))
    moved = {id for _, _, positions in ends for id in positions}
    layout.notes.placed -= moved
    hidden: list[Item] = []
    with _moving(layout, moved, {group.id for _, group, _ in ends if group}):
        for origin, group, positions in ends:
            if not group:
                back = [items[id] for id in positions]
                if origin.group == HIDDEN:
                    layout.hide(back)
                    hidden += back
                else:
                    layout.result.ungrouped += back
                layout.notes.placed.update(id for moved in trace.were_placed for id in returning.get(moved, ()))
                continue
            for id, at in positions.items():
                group.items.insert(at, items[id])
            if origin.label and not group.name:
                group.selected = origin.label.selected
                _restore_name(layout, group, origin.label)
        layout.unquote(hidden)


def _returning(layout: Layout, trace: Trace) -> dict[str, list[str]]:
    """For each item that is still where the edit put it: its id, and those of duplicates that have joined it."""
    items, homes = layout.items(), layout.homes()
    place = {id: homes[id].id if id in homes else None for id in items}
    place |= {item.id: HIDDEN for item in layout.result.hidden or ()}
    returning = {id: [id] for id, target in trace.targets.items() if id in place and place[id] == target}
    if trace.duplicates:
        last = {(place[id], duplicate_key(items[id].text)): id for id in returning}
        places = {where for where, _ in last}
        twins = defaultdict(list)
        for id, item in items.items():
            if id not in trace.targets and place[id] in places:
                twins[place[id], duplicate_key(item.text)].append(id)
        for key, id in last.items():
            returning[id][:0] = twins[key]  # Each is put in front of the one before it.
    return returning


def _label(layout: Layout, group: Group) -> Label:
    is_generated = group.name == layout.notes.generated.get(group.id)
    return Label(name=None if is_generated else group.name, selected=group.selected)


def _restore_name(layout: Layout, group: Group, label: Label) -> None:
    group.name = label.name or layout.notes.generated.get(group.id, "")
    if not group.name:  # It quoted an answer that has been withdrawn.
        layout.generate_name(group, layout.names())


def _forget_old_traces(layout: Layout) -> None:
    notes, traces = layout.notes, layout.notes.traces
    while len(traces) > MAX_TRACES or (
        len(traces) > 1 and sum(len(t.targets) for t in traces.values()) > MAX_TRACED_ITEMS
    ):
        del traces[next(iter(traces))]
    notes.kept = {group: {id if id in traces else FOR_GOOD for id in edits} for group, edits in notes.kept.items()}
