"""The private side of a result: what the host did, and how to take it back."""

from pydantic import Field

from ideastack_formats.results import Result
from ideastack_formats.shape import Output

HIDDEN = "hidden"  # In place of a group's id.
FOR_GOOD = ""  # In place of an edit's id, where the edit cannot be undone.


class Label(Output):
    """What a group shows beside its members."""

    name: str | None  # None stands for the generated name, which a withdrawal may change.
    selected: bool


class Origin(Output):
    """Where an edit took some items from."""

    group: str | None  # None is ungrouped, and HIDDEN hidden.
    positions: dict[str, int]  # By item.
    mates: list[str] = Field([])  # Some that stayed, to find the group by once a regroup has given it another id.
    label: Label | None = None


class Trace(Output):
    """What an edit changed."""

    origins: list[Origin]
    targets: dict[str, str | None]  # By item: its new group.
    labels: dict[str, tuple[Label, Label]]  # By group: before and after.
    were_placed: set[str]
    released: dict[str, set[str]]
    duplicates: bool


class Themes(Output):
    names: list[str]  # Blank once the answers that it quoted are gone.
    of_item: dict[str, int]
    of_group: dict[str, int]


class Mentions(Output):
    of_item: dict[str, list[str]]  # The further groups.
    heads: dict[str, str]  # By group: an item to find it by once it is merged into another.


class Notes(Output):
    last_group: int = 0  # Ids run from g1 to this, and are never given out again.
    kept: dict[str, set[str]] = Field(default_factory=dict)  # The host's groups, and the edits that made them so.
    placed: set[str] = Field(default_factory=set)  # Items that the host ungrouped or hid.
    revealed: set[str] = Field(default_factory=set)  # Items that the host took out of `hidden`.
    joined: set[str] = Field(default_factory=set)  # Late items in the host's groups, which no edit has listed.
    generated: dict[str, str] = Field(default_factory=dict)  # A group with any other name was named by the host.
    cohesions: dict[str, float] = Field(default_factory=dict)  # Of groups that the host changed, for an undo.
    traces: dict[str, Trace] = Field(default_factory=dict)  # By the edit's id, oldest first.
    themes: Themes | None = None
    mentions: Mentions | None = None
    of_words: bool = False  # The groups hold the items' words.
    shelved: Result | None = None  # Meanwhile, the items as the host had them.

    @property
    def is_of_format_1(self) -> bool:
        return "kept" not in self.model_fields_set

    def convert(self, result: Result) -> None:
        """Format 1 marked the members of the host's groups as placed."""
        if self.is_of_format_1:
            for group in result.groups:
                renamed = self.generated.get(group.id, group.name) != group.name
                if renamed or group.selected or any(item.id in self.placed for item in group.items):
                    self.kept[group.id] = {FOR_GOOD}
            self.placed &= {item.id for item in result.ungrouped}
