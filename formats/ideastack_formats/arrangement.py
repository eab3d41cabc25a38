"""A stored result and what it must remember, with each way that it changes: edit, withdrawal, late answer, regroup."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pydantic import Field

from ideastack_formats.edits import Edit
from ideastack_formats.items import Item, id_order
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_formats.renaming import name_without, unused_name
from ideastack_formats.results import Group, Result
from ideastack_formats.shape import Output


class Notes(Output):
    """The private side of a result."""

    last_group: int = 0  # Ids run from g1 to this, and are never given out again.
    placed: set[str] = Field(default_factory=set)  # Items that stay where the host has them.
    generated: dict[str, str] = Field(default_factory=dict)  # A group with any other name was named by the host.
    cohesions: dict[str, float] = Field(default_factory=dict)  # Of groups that the host changed, for an undo.
    of_words: bool = False  # The groups hold the items' words.


@dataclass
class Arrangement:
    result: Result = field(default_factory=lambda: Result(groups=[], ungrouped=[]))
    notes: Notes = field(default_factory=Notes)

    def items(self) -> dict[str, Item]:
        lists = [*(group.items for group in self.result.groups), self.result.ungrouped]
        return {item.id: item for items in lists for item in items}

    def edit(self, edit: Edit) -> None:
        """Move, name and select. Every member of a listed group counts as placed by the host."""
        items, moves = self.items(), edit.moves()
        for id, name in moves.items():
            if id not in items:
                raise IdeastackError("The result holds no such item", field=name)
        groups = {group.id: group for group in self.result.groups}
        listed = {change.id for change in edit.groups}
        changed = [g for g in groups.values() if g.id in listed or any(item.id in moves for item in g.items)]
        self.notes.cohesions |= {_members(g): g.cohesion for g in changed if g.cohesion is not None}
        self._take_out(moves)
        issued = {f"g{number}" for number in range(1, self.notes.last_group + 1)}
        taken = self._names()
        for at, change in enumerate(edit.groups):
            group = groups.get(change.id or "")
            if not group:
                if change.id and change.id not in issued:
                    raise IdeastackError("This job never had such a group", field=f"groups.{at}.id")
                if not change.items:
                    raise IdeastackError("A group that is made needs items", field=f"groups.{at}.items")
                group = Group(id=change.id or self._new_id(), name="", cohesion=None, items=[])
                self.result.groups.append(group)
                changed.append(group)
            group.items += [items[id] for id in change.items]
            group.name = change.name or group.name or self._generate_name(group, taken)
            group.selected = group.selected if change.selected is None else change.selected
            self.notes.placed.update(item.id for item in group.items)
        self.result.ungrouped += [items[id] for id in edit.ungrouped]
        self.notes.placed.update(edit.ungrouped)
        for group in changed:
            group.cohesion = self.notes.cohesions.get(_members(group))
        self._tidy()

    def withdraw(self, ids: Collection[str]) -> None:
        """Remove items, from generated names too. Details may quote them, so only their numbers stay."""
        gone = [item for id, item in self.items().items() if id in ids]
        if gone:
            self._take_out(ids)
            self._unquote(gone)
            self.notes.placed.difference_update(ids)
            self._tidy()

    def add_late(self, late: Mapping[str, str], fresh: Result, options: Options) -> None:
        """Put each new or replaced item with those that a `fresh` grouping puts it with. Nothing else moves."""
        items = self.items()
        replaced = [items[id].model_copy() for id in late if id in items]
        for id in late.keys() & self.notes.placed:
            items[id].text = late[id]
        waiting = {id: Item(id=id, text=text) for id, text in late.items() if id not in self.notes.placed}
        self._take_out(waiting)
        home = {item.id: group for group in self.result.groups for item in group.items}
        home_of_text = {_same(items[id].text): group for id, group in home.items()}
        loose = {item.id: item for item in self.result.ungrouped if item.id not in self.notes.placed} | waiting
        seeds = {group.name: group for group in self.result.groups if group.name in options.seed_groups}
        taken = self._names()
        for mates in fresh.groups:
            newcomers = [waiting[item.id] for item in mates.items if item.id in waiting]
            others = [loose[item.id] for item in mates.items if item.id in loose]
            if not newcomers:
                continue
            full = self._is_full(options)
            target = seeds.get(mates.name) or _likeliest(mates, home, 0 if full else len(others) - len(newcomers))
            for item in newcomers:
                if group := home_of_text.get(_same(item.text)) or target:
                    group.items.append(loose.pop(item.id))
                    group.cohesion = None
            others = [item for item in others if item.id in loose]
            fewest = 1 if mates.name in options.seed_groups else 2
            if not target and not full and len(others) >= fewest and any(item.id in waiting for item in others):
                self._adopt(mates, [loose.pop(item.id) for item in others], self._new_id(), taken, options)
        self.result.ungrouped = [i for i in self.result.ungrouped if i.id in self.notes.placed] + list(loose.values())
        if replaced:
            self._unquote(replaced)
        self._tidy()

    def regroup(self, fresh: Result, options: Options) -> None:
        """Take a `fresh` grouping, except for what the host placed or named."""
        items = Arrangement(fresh).items()
        earlier = self.items()
        placed = self.notes.placed
        earlier_ids = {_members(group): group.id for group in self.result.groups}
        for group in self.result.groups:
            group.items = [items.get(item.id, item) for item in group.items if item.id in placed]
            group.cohesion = None
        kept = self.result.groups = [group for group in self.result.groups if group.items]
        ungrouped = [items.get(item.id, item) for item in self.result.ungrouped if item.id in placed]
        ungrouped += [item for item in fresh.ungrouped if item.id not in placed]
        home = {item.id: group for group in kept for item in group.items}
        named = {group.name: group for group in kept if group.name in options.seed_groups}
        taken = self._names()
        for mates in fresh.groups:
            free = [item for item in mates.items if item.id not in placed]
            full = self._is_full(options)
            target = named.get(mates.name) or _likeliest(mates, home, 0 if full else len(free))
            if target:
                target.items += free
            elif full or len(free) < min(2, len(mates.items)):
                ungrouped += free
            else:
                id = earlier_ids.get(_members(mates)) if earlier and len(free) == len(mates.items) else None
                self._adopt(mates, free, id or self._new_id(), taken, options)
        self.result.ungrouped, self.result.details = ungrouped, fresh.details
        self.notes.of_words = not options.traits.groups_items
        self._unquote([item for id, item in earlier.items() if id in placed and items.get(id, item) != item])
        if placed:
            self._tidy()

    def _adopt(self, mates: Group, items: list[Item], id: str, taken: set[str], options: Options) -> None:
        """Add a fresh group, or part of one."""
        whole = len(items) == len(mates.items)
        group = Group(id=id, name=mates.name, cohesion=mates.cohesion if whole else None, items=items)
        self.result.groups.append(group)
        if mates.name in options.seed_groups:
            return
        if whole and mates.name.casefold() not in taken:
            self.notes.generated[id] = mates.name
        else:
            group.name = self._generate_name(group, taken)

    def _take_out(self, ids: Collection[str]) -> None:
        for group in self.result.groups:
            staying = [item for item in group.items if item.id not in ids]
            if len(staying) < len(group.items):
                group.items, group.cohesion = staying, None
        self.result.ungrouped = [item for item in self.result.ungrouped if item.id not in ids]

    def _unquote(self, gone: list[Item]) -> None:
        for item in gone:
            for group in self.result.groups:
                if group.items and group.name == self.notes.generated.get(group.id):
                    name = name_without(item.text, group) or self._generate_name(group, self._names())
                    group.name = self.notes.generated[group.id] = name
        if gone:
            details = self.result.details
            self.result.details = {name: value for name, value in details.items() if isinstance(value, int | float)}

    def _generate_name(self, group: Group, taken: set[str]) -> str:
        name = self.notes.generated[group.id] = unused_name((item.text for item in group.items), taken)
        taken.add(name.casefold())
        return name

    def _names(self) -> set[str]:
        return {group.name.casefold() for group in self.result.groups if group.items}

    def _is_full(self, options: Options) -> bool:
        return options.max_groups is not None and len(self.result.groups) >= options.max_groups

    def _new_id(self) -> str:
        self.notes.last_group += 1
        return f"g{self.notes.last_group}"

    def _tidy(self) -> None:
        groups = [group for group in self.result.groups if group.items]
        self.result.groups = sorted(groups, key=lambda group: (-len(group.items), id_order(group.id)))
        self.result.ungrouped.sort(key=lambda item: id_order(item.id))


def _likeliest(mates: Group, home: Mapping[str, Group], homeless: int) -> Group | None:
    """The present group that holds most of a fresh group's items, unless the `homeless` ones outnumber them."""
    homes = [home[item.id] for item in mates.items if item.id in home]
    if len(homes) < max(homeless, 1):
        return None
    id = Counter(group.id for group in homes).most_common(1)[0][0]
    return next(group for group in homes if group.id == id)


def _members(group: Group) -> str:
    return hashlib.blake2b(repr(sorted(item.id for item in group.items)).encode(), digest_size=8).hexdigest()


def _same(text: str) -> str:
    return " ".join(text.casefold().split())
