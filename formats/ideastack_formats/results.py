"""Groups, as every interface returns them."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from pydantic import Field, PrivateAttr

from ideastack_formats.codebooks import as_seeds
from ideastack_formats.frames import as_frame
from ideastack_formats.items import MAX_ITEMS, Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.result_html import as_html
from ideastack_formats.shape import Output, optional

NAME_SEPARATOR = " | "
MAX_THEMES = 12
_POSITION = re.compile("0|[1-9][0-9]*")


class Group(Output):
    """Items that belong together, the most typical first."""

    id: str
    name: str
    cohesion: float | None = Field(description="Mean cosine between members; null once the host has changed them")
    selected: bool = False
    items: list[Item]
    votes: int | None = optional("Once voting has opened")


class Theme(Output):
    """A heading over groups and loose answers."""

    name: str
    groups: list[str] = Field(description="Their ids")
    items: list[str] = Field(description="The ids of ungrouped items")


class Result(Output):
    """Every item, in exactly one group, in `ungrouped` or in `hidden`. Larger groups come first."""

    final: bool = True
    groups: list[Group]
    ungrouped: list[Item]
    themes: list[Theme] | None = optional("With the option `themes`")
    hidden: list[Item] | None = optional("For the owner alone: what moderation or the host has hidden")
    details: dict[str, Any] = Field(default_factory=dict)
    _input_ids: list[str] | None = PrivateAttr(None)

    def __eq__(self, other: object) -> bool:
        # pydantic would also compare the order, which belongs to the reader.
        return isinstance(other, Result) and all(getattr(self, n) == getattr(other, n) for n in Result.model_fields)

    def in_order_of(self, ids: Iterable[str]) -> Self:
        """Say in which order the items were given, for `labels`."""
        self._input_ids = list(ids)
        for cached in "ids", "labels", "theme_labels":
            vars(self).pop(cached, None)
        return self

    @cached_property
    def ids(self) -> list[str]:
        """The item that each label belongs to. Raises `IdeastackError` if the order of the items is not known."""
        if self._input_ids is not None:
            return list(self._input_ids)
        if self.is_of_words:
            raise IdeastackError("Topics group words, not items; see `mentions` in details['after']", field="labels")
        count = count_positions(self.group_indexes())
        if count is None:
            raise IdeastackError(
                "The order in which these items were sent is not known here; use result.in_order_of(ids).labels",
                field="labels",
            )
        return [str(position) for position in range(count)]

    @cached_property
    def labels(self) -> list[int]:
        """For each of `ids`, its index in `groups`; -1 is ungrouped, hidden, withdrawn or not placed yet."""
        indexes = self.group_indexes()
        return [indexes.get(id, -1) for id in self.ids]

    @cached_property
    def theme_labels(self) -> list[int]:
        """For each of `ids`, its index in `themes`; -1 for none."""
        members = {group.id: [item.id for item in group.items] for group in self.groups}
        indexes = {
            id: at
            for at, theme in enumerate(self.themes or ())
            for ids in [theme.items, *(members[group] for group in theme.groups)]
            for id in ids
        }
        return [indexes.get(id, -1) for id in self.ids]

    def codebook(self) -> list[dict[str, Any]]:
        """The groups as a later job's `seed_groups`: each a name, and its distinct texts as examples."""
        return as_seeds((group.name, [item.text for item in group.items]) for group in self.groups)

    def to_frame(self) -> Any:
        """A pandas frame with a row for each item, in the order of the input. Raises `ImportError` without pandas."""
        return as_frame(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    @property
    def is_of_words(self) -> bool:
        """Whether `topics` made it. A job's options cannot say, since a result outlasts a change of method."""
        return "after" in self.details

    def group_indexes(self) -> dict[str, int]:
        """By id, the index in `groups` of each of the job's items that is here; -1 is ungrouped."""
        if self.is_of_words:
            return {}
        indexes = {item.id: at for at, group in enumerate(self.groups) for item in group.items}
        return indexes | {item.id: -1 for item in [*self.ungrouped, *(self.hidden or ())]}


def count_positions(ids: Iterable[str]) -> int | None:
    """The fewest strings that a job with these ids was sent, or None if one of them is no position."""
    count = 0
    for id in ids:
        if not _POSITION.fullmatch(id) or int(id) >= MAX_ITEMS:
            return None
        count = max(count, int(id) + 1)
    return count
