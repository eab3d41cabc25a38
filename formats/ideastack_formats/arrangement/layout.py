"""A result with its notes, and the small steps that every change to it is made of."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from ideastack_formats.arrangement.notes import Notes
from ideastack_formats.items import Item, id_order
from ideastack_formats.renaming import name_without, quotes_any, unused_name
from ideastack_formats.results import Group, Result


@dataclass
class Layout:
    result: Result = field(default_factory=lambda: Result(groups=[], ungrouped=[]))
    notes: Notes = field(default_factory=Notes)
    elsewhere: dict[str, str] = field(default_factory=dict)  # By id, the names of groups that an excerpt leaves out.

    def items(self) -> dict[str, Item]:
        lists = [*(group.items for group in self.result.groups), self.result.ungrouped, self.result.hidden or ()]
        return {item.id: item for items in lists for item in items}

    def groups(self) -> dict[str, Group]:
        return {group.id: group for group in self.result.groups}

    def homes(self) -> dict[str, Group]:
        """The group of each item that has one."""
        return {item.id: group for group in self.result.groups for item in group.items}

    def is_kept(self, group: Group) -> bool:
        return bool(self.notes.kept.get(group.id))

    def names(self) -> set[str]:
        here = [group.name for group in self.result.groups if group.items]
        return set(map(str.casefold, [*here, *self.elsewhere.values()]))

    def new_id(self) -> str:
        self.notes.last_group += 1
        return f"g{self.notes.last_group}"

    def add_group(self, id: str | None = None) -> Group:
        """An empty one, for the caller to fill and name."""
        group = Group(id=id or self.new_id(), name="", cohesion=None, items=[])
        self.result.groups.append(group)
        return group

    def generate_name(self, group: Group, taken: set[str], wish: str | None = None) -> None:
        if not wish or wish.casefold() in taken:
            wish = unused_name((item.text for item in group.items), taken)
        group.name = self.notes.generated[group.id] = wish
        taken.add(wish.casefold())

    def take_out(self, ids: Collection[str]) -> None:
        for group in self.result.groups:
            staying = [item for item in group.items if item.id not in ids]
            if len(staying) < len(group.items):
                group.items, group.cohesion = staying, None
        self.result.ungrouped = [item for item in self.result.ungrouped if item.id not in ids]
        if self.result.hidden:
            self.result.hidden = [item for item in self.result.hidden if item.id not in ids]

    def hide(self, items: Iterable[Item]) -> None:
        """Put down items that have been taken out."""
        if hidden := [*(self.result.hidden or ()), *items]:
            self.result.hidden = hidden
            self.notes.revealed.difference_update(item.id for item in hidden)

    def forget_moves(self, ids: Collection[str]) -> None:
        """No undo of an earlier edit is to move these items."""
        for trace in self.notes.traces.values():
            trace.targets = {id: target for id, target in trace.targets.items() if id not in ids}

    def hidden_by_host(self) -> frozenset[str]:
        """Also while topics are shown."""
        result = self.notes.shelved or self.result
        return frozenset(item.id for item in result.hidden or () if item.id in self.notes.placed)

    def remove(self, ids: Collection[str]) -> None:
        if ids and (gone := [item for id, item in self.items().items() if id in ids]):
            self.take_out(ids)
            self.unquote(gone)
            self.notes.placed.difference_update(ids)
            self.tidy()

    def unquote(self, gone: list[Item]) -> None:
        """Take texts out of generated names, shown or not. Details may quote them, so only their numbers stay."""
        if not gone:
            return
        groups, generated, quotes = self.groups(), self.notes.generated, quotes_any({item.text for item in gone})
        for id, earlier in [(id, name) for id, name in generated.items() if id not in self.elsewhere and quotes(name)]:
            group = groups.get(id)
            name = earlier
            for item in gone:
                name = name_without(item.text, name, group.items if group else [])
            if name != earlier:
                del generated[id]
                if group and group.items and group.name == earlier:
                    self.generate_name(group, self.names(), name)
        if themes := self.notes.themes:
            shown = [*(item for group in self.result.groups for item in group.items), *self.result.ungrouped]
            for item in gone:
                themes.names = [name_without(item.text, name, shown) for name in themes.names]
        details = self.result.details
        self.result.details = {name: value for name, value in details.items() if isinstance(value, int | float)}

    def tidy(self) -> None:
        groups = [group for group in self.result.groups if group.items]
        self.result.groups = sorted(groups, key=lambda group: (-len(group.items), id_order(group.id)))
        for items in self.result.ungrouped, self.result.hidden or []:
            items.sort(key=lambda item: id_order(item.id))


def likeliest(ids: Iterable[str], homes: Mapping[str, Group], fewest: int = 1) -> Group | None:
    """The group that holds most of these items, if `fewest` of them are in any."""
    found = [homes[id] for id in ids if id in homes]
    if len(found) < max(fewest, 1):
        return None
    id = Counter(group.id for group in found).most_common(1)[0][0]
    return next(group for group in found if group.id == id)


def membership(items: Iterable[Item]) -> str:
    return hashlib.blake2b(repr(sorted(item.id for item in items)).encode(), digest_size=8).hexdigest()
