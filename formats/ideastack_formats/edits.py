"""A host's changes to a result."""

from typing import Annotated, Any

from pydantic import BeforeValidator, FailFast, Field, StrictBool, StrictFloat, StrictStr, model_validator

from ideastack_formats.items import MAX_ITEMS, Id, Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input


def _id_of(item: Any) -> Any:
    return item.get("id") if isinstance(item, dict) else item.id if isinstance(item, Item) else item


# An item is named by its id, or sent whole as a result gave it.
ItemIds = Annotated[
    list[Annotated[Id, BeforeValidator(_id_of, json_schema_input_type=Id | Item)]],
    Field(max_length=MAX_ITEMS),
    FailFast(),
]


class GroupEdit(Input):
    """Changes a group. One with no id, or one that has vanished, is made."""

    id: Id | None = None
    name: Annotated[StrictStr, Field(max_length=1000, pattern=r"\S")] | None = None
    items: ItemIds = Field([], description="These move to the group")
    selected: StrictBool | None = None
    cohesion: StrictFloat | None = Field(None, description="Ignored; allowed so that a group can be resent as it came")
    votes: int | None = Field(None, description="Ignored, likewise")


class Edit(Input):
    """Applied whole or not at all. Regroups leave every listed group as it is."""

    id: Id | None = Field(None, description="Of your own choosing, to undo this edit by")
    groups: Annotated[list[GroupEdit], Field(max_length=MAX_ITEMS), FailFast()] = Field([])
    ungrouped: ItemIds = Field([], description="These leave their groups")
    hidden: ItemIds = Field([], description="These are hidden from all but the owner. Moving an item reveals it")
    release: Annotated[list[Id], Field(max_length=MAX_ITEMS), FailFast()] = Field(
        [], description="Groups that regroups may change again"
    )
    duplicates: StrictBool = Field(False, description="Whether each item takes along those with the same text")
    revive: StrictBool = Field(True, description="Whether a group that has vanished is made again, or refused")
    undo: Id | None = Field(
        None, description="Sent alone: an earlier edit to take back, but for what has changed since"
    )

    def moves(self) -> dict[str, str]:
        """The field that names each item to move."""
        lists = {f"groups.{at}.items": group.items for at, group in enumerate(self.groups)}
        fields: dict[str, str] = {}
        for name, ids in (lists | {"ungrouped": self.ungrouped, "hidden": self.hidden}).items():
            for at, id in enumerate(ids):
                if id in fields:
                    raise IdeastackError(f"This item is also at {fields[id]}", field=f"{name}.{at}")
                fields[id] = f"{name}.{at}"
        return fields

    @model_validator(mode="after")
    def _undoes_alone(self) -> Edit:
        if self.undo and (self.id or self.groups or self.ungrouped or self.hidden or self.release):
            raise IdeastackError("An undo is an edit of its own; send nothing with it", field="undo")
        return self

    @model_validator(mode="after")
    def _lists_no_group_twice(self) -> Edit:
        seen = set()
        for at, group in enumerate(self.groups):
            if group.id and group.id in seen:
                raise IdeastackError("This group is listed twice", field=f"groups.{at}.id")
            seen.add(group.id)
        return self
