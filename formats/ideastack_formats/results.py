"""Groups, as every interface returns them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from pydantic import Field, PrivateAttr

from ideastack_formats.items import Item, id_order
from ideastack_formats.shape import Output

NAME_SEPARATOR = " | "


class Group(Output):
    """Items that belong together, the most typical first."""

    id: str
    name: str
    cohesion: float | None = Field(description="Mean cosine between members; null once the host has changed them")
    selected: bool = False
    items: list[Item]


class Result(Output):
    """Every item, in exactly one group or in `ungrouped`. Larger groups come first."""

    final: bool = True
    groups: list[Group]
    ungrouped: list[Item]
    details: dict[str, Any] = Field(default_factory=dict)
    _input_ids: list[str] | None = PrivateAttr(None)

    def in_order_of(self, ids: Iterable[str]) -> Self:
        """Say in which order the items were given, for `labels`."""
        self._input_ids = list(ids)
        return self

    @cached_property
    def labels(self) -> list[int]:
        """For each input, in order, its index in `groups`; -1 is ungrouped."""
        label = {item.id: at for at, group in enumerate(self.groups) for item in group.items}
        label.update((item.id, -1) for item in self.ungrouped)
        ids = sorted(label, key=id_order) if self._input_ids is None else self._input_ids
        return [label.get(id, -1) for id in ids]
