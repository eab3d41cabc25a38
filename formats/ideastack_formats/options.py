"""The options of a job, and which method takes which."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Discriminator,
    FailFast,
    Field,
    PlainValidator,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    Tag,
    model_validator,
)

from ideastack_formats.items import MAX_ITEMS, Text
from ideastack_formats.judges import JudgeFunction
from ideastack_formats.languages import language_codes
from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input

MAX_SEEDS, MAX_EXAMPLES = 500, 20_000

MethodName = Literal["elbow", "kmeans", "threshold", "ward", "topics", "kwikbucks", "hdbscan", "chat"]
Phrase = Annotated[StrictStr, Field(min_length=1, max_length=200)]
ModelName = Annotated[StrictStr, Field(min_length=1, max_length=1000)]
Distance = Annotated[StrictFloat, Field(gt=0, le=2)]


def _name_or_function(judge: object) -> object:
    # One check, where a union would put its branches' names into the error's field.
    if callable(judge) or (isinstance(judge, str) and 0 < len(judge) <= 1000):
        return judge
    raise ValueError("A judge is a cross-encoder's name or, from Python, a function of two texts")


Judge = Annotated[str | JudgeFunction, PlainValidator(_name_or_function, json_schema_input_type=ModelName)]


class Seed(Input):
    """A group to start from, with answers that belong in it."""

    name: Phrase
    examples: Annotated[list[Text], Field(max_length=MAX_EXAMPLES), FailFast()] = Field([])


SeedOrName = Annotated[
    Annotated[Phrase, Tag("<text>")] | Annotated[Seed, Tag("<item>")],
    Discriminator(lambda seed: "<item>" if isinstance(seed, dict | Seed) else "<text>"),
]


@dataclass(frozen=True)
class MethodTraits:
    """What the API has to know about a method, without loading it."""

    options: set[str]
    max_items: int = MAX_ITEMS
    live: bool = True  # Takes a deadline and later items.
    groups_items: bool = True  # False when what is grouped is the items' words.


_SHARED = {"method", "model", "ignore", "naming", "name_size", "moderate", "blocklist", "themes", "mentions"}
_ELBOW = {"detail", "max_groups", "seed_groups", "only_seeds"}
# Every distance is held twice while a tree grows: 1.6 GB at this size, with the default encoder. A judge and HDBSCAN
# each hold more, so their limits are lower.
_ALL_PAIRS = 12_000
METHODS: dict[MethodName, MethodTraits] = {
    "elbow": MethodTraits(_ELBOW),
    "chat": MethodTraits(_ELBOW),
    "kmeans": MethodTraits({"n_groups"}),
    "threshold": MethodTraits({"threshold", "max_groups"}, max_items=_ALL_PAIRS),
    "ward": MethodTraits(
        {"threshold", "cut", "outliers", "outlier_distance", "suggestions", "candidates"}, max_items=_ALL_PAIRS
    ),
    "topics": MethodTraits({"factor", "language", "keep"}, live=False, groups_items=False),
    "kwikbucks": MethodTraits({"judge", "budget"}, max_items=10_000, live=False),
    "hdbscan": MethodTraits({"min_group_size"}, max_items=8_000),
}


class Options(Input):
    """How to group. Null, like absence, means the default."""

    method: MethodName = Field("elbow", description="The way to group")
    model: ModelName | None = Field(None, description="The encoder: a model's name or folder, or a word-vector file")
    detail: Annotated[StrictInt, Field(ge=-2, le=2)] = Field(0, description="elbow: from -2, coarser, to 2, finer")
    max_groups: Annotated[StrictInt, Field(ge=1, le=MAX_ITEMS)] | None = Field(
        None, description="elbow, threshold: the most groups to make"
    )
    n_groups: Annotated[StrictInt, Field(ge=1, le=2000)] | None = Field(
        None, description="kmeans: k, the number of clusters; by default, the elbow's"
    )
    seed_groups: Annotated[list[SeedOrName], Field(max_length=MAX_SEEDS), FailFast()] = Field(
        [], description="elbow: groups to start from, each a name, or a name with examples"
    )
    only_seeds: StrictBool = Field(False, description="elbow: make no other group; what fits no seed stays ungrouped")
    themes: StrictBool = Field(False, description="Put the groups and loose answers under 3 to 12 headings")
    mentions: StrictBool = Field(False, description="Give each item the further groups that it speaks of")
    ignore: Annotated[list[Phrase], Field(max_length=1000), FailFast()] = Field(
        [], description="Texts to leave ungrouped; for topics, further stop words"
    )
    moderate: StrictBool = Field(False, description="Hide rude texts. On by default in a round that players join")
    blocklist: Annotated[list[Phrase], Field(max_length=1000), FailFast()] = Field(
        [], description="Hide texts with any of these words or phrases"
    )
    naming: Literal["typical", "nearest", "diverse", "chat"] = Field(
        "typical",
        description="Name a group by what is typical of it, by its central members, by its range, or by a chat model",
    )
    name_size: Annotated[StrictInt, Field(ge=1, le=10)] = Field(
        3, description="How many members a `nearest` or `diverse` name joins"
    )
    threshold: Distance | None = Field(
        None, description="threshold, ward: where to cut the tree; higher gives fewer, larger groups"
    )
    cut: Literal["variance", "diameter", "radius", "gap"] = Field(
        "variance", description="ward: the dispersion that `threshold` bounds, or `gap` to cut at the largest gap"
    )
    outliers: StrictBool = Field(True, description="ward: whether to leave out texts far from their group's centre")
    outlier_distance: Distance | None = Field(
        None, description="ward: the squared distance to the centre, adjusted for size, past which a text is left out"
    )
    suggestions: Annotated[StrictInt, Field(ge=0, le=50)] = Field(
        5, description="ward: how many new keywords to suggest for each group"
    )
    candidates: Annotated[list[Phrase], Field(max_length=10_000), FailFast()] = Field(
        [], description="ward: keywords to suggest from; by default, the vocabulary of word vectors"
    )
    factor: Annotated[StrictFloat, Field(gt=0, le=1)] | None = Field(
        None, description="topics: clusters for each distinct word; lower gives broader topics"
    )
    language: Phrase | None = Field(
        None, description="topics: whose stop words to drop, as `de` or `de,en`; detected by default"
    )
    keep: Annotated[list[Phrase], Field(max_length=1000), FailFast()] = Field(
        [], description="topics: words to count although they are stop words"
    )
    judge: Judge | None = Field(
        None, description="kwikbucks, required: a cross-encoder's name, or a service's `endpoint`"
    )
    budget: Annotated[StrictInt, Field(ge=0, le=1_000_000)] | None = Field(
        None, description="kwikbucks: the most pairs to ask the judge about; by default, three for each distinct text"
    )
    min_group_size: Annotated[StrictInt, Field(ge=2, le=MAX_ITEMS)] = Field(
        3, description="hdbscan: the fewest distinct texts that make a cluster"
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None or name not in cls.model_fields}

    @model_validator(mode="after")
    def _fit_the_method(self) -> Self:
        for name in sorted(self.model_fields_set - _SHARED - self.traits.options):
            takers = " or ".join(method for method, traits in METHODS.items() if name in traits.options)
            raise IdeastackError(f"The {self.method} method does not take this option; {takers} does", field=name)
        if self.max_groups is not None and len(self.seed_groups) > self.max_groups:
            raise IdeastackError("There are more of these than max_groups allows", field="seed_groups")
        if sum(len(seed.examples) for seed in self.seeds) > MAX_EXAMPLES:
            raise IdeastackError(f"They may have {MAX_EXAMPLES:,} examples in all", field="seed_groups")
        if self.only_seeds and not self.seed_groups:
            raise IdeastackError("There are no seed_groups to keep to", field="only_seeds")
        if self.naming == "chat" and not self.traits.groups_items:
            raise IdeastackError("A topic is named by its most frequent word", field="naming")
        if self.cut == "gap" and self.threshold is not None:
            raise IdeastackError("The gap cut finds its own threshold", field="threshold")
        if self.language:
            language_codes(self.language)
        return self

    @property
    def traits(self) -> MethodTraits:
        return METHODS[self.method]

    @property
    def seeds(self) -> list[Seed]:
        return [seed if isinstance(seed, Seed) else Seed(name=seed) for seed in self.seed_groups]

    @property
    def seed_names(self) -> list[str]:
        return [seed if isinstance(seed, str) else seed.name for seed in self.seed_groups]

    @property
    def asks_chat(self) -> bool:
        return "chat" in (self.method, self.naming)

    def without_chat(self) -> Self:
        """For a draft or a late answer, which cause no request."""
        method, naming = self.method.replace("chat", "elbow"), self.naming.replace("chat", "typical")
        return self.model_copy(update={"method": method, "naming": naming})

    def check_judge(self) -> None:
        """Not a validator, since a stored job may lack one and has to open."""
        if "judge" in self.traits.options and self.judge is None and self.budget != 0:
            raise IdeastackError(
                f"The {self.method} method needs a judge that knows your groups better than the vectors do. "
                "Without one, use the default method",
                field="options.judge",
            )

    def too_many_items(self) -> IdeastackError:
        """The refusal for a job past this method's size."""
        advice = f"; elbow takes {MAX_ITEMS:,}" if self.traits.max_items < MAX_ITEMS else ""
        return IdeastackError(
            f"The {self.method} method takes at most {self.traits.max_items:,} items{advice}", field="items"
        )
