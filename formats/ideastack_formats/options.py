"""The options of a job, and which method takes which."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import FailFast, Field, StrictBool, StrictFloat, StrictInt, StrictStr, WithJsonSchema, model_validator

from ideastack_formats.items import MAX_ITEMS
from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input

MethodName = Literal["elbow", "threshold", "ward", "topics", "kwikbucks", "hdbscan"]
Phrase = Annotated[StrictStr, Field(min_length=1, max_length=200)]
JudgeFunction = Callable[[Sequence[tuple[str, str]]], Sequence[bool]]


@dataclass(frozen=True)
class MethodTraits:
    """What the API has to know about a method, without loading it."""

    options: set[str]
    max_items: int = MAX_ITEMS
    live: bool = True  # Takes a deadline and later items.
    groups_items: bool = True  # False when what is grouped is the items' words.


_SHARED = {"method", "model", "ignore", "naming", "name_size"}
METHODS: dict[MethodName, MethodTraits] = {
    "elbow": MethodTraits({"detail", "max_groups", "seed_groups"}),
    "threshold": MethodTraits({"threshold", "max_groups"}, max_items=10_000),
    "ward": MethodTraits({"threshold", "cut", "outliers", "suggestions", "candidates"}, max_items=10_000),
    "topics": MethodTraits({"factor", "language"}, live=False, groups_items=False),
    "kwikbucks": MethodTraits({"judge", "budget"}, max_items=10_000, live=False),
    "hdbscan": MethodTraits({"min_group_size"}, max_items=10_000),
}


class Options(Input):
    """How to group. Null, like absence, means the default."""

    method: MethodName = "elbow"
    model: Annotated[StrictStr, Field(min_length=1, max_length=1000)] | None = Field(None, description="The encoder")
    detail: Annotated[StrictInt, Field(ge=-2, le=2)] = Field(0, description="From -2, coarser, to 2, finer")
    max_groups: Annotated[StrictInt, Field(ge=1, le=MAX_ITEMS)] | None = None
    seed_groups: Annotated[list[Phrase], Field(max_length=100), FailFast()] = Field(
        [], description="Names of groups to start from"
    )
    ignore: Annotated[list[Phrase], Field(max_length=1000), FailFast()] = Field(
        [], description="Texts to leave ungrouped"
    )
    naming: Literal["typical", "nearest", "diverse"] = "typical"
    name_size: Annotated[StrictInt, Field(ge=1, le=10)] = Field(
        3, description="How many members a `nearest` or `diverse` name joins"
    )
    threshold: Annotated[StrictFloat, Field(gt=0, le=2)] | None = None
    cut: Literal["variance", "diameter", "radius", "gap"] = "variance"
    outliers: StrictBool = True
    suggestions: Annotated[StrictInt, Field(ge=0, le=50)] = 5
    candidates: Annotated[list[Phrase], Field(max_length=10_000), FailFast()] = Field([])
    factor: Annotated[StrictFloat, Field(gt=0, le=1)] | None = None
    language: Phrase | None = None
    judge: Annotated[Phrase | JudgeFunction, WithJsonSchema({"type": "string"})] | None = None
    budget: Annotated[StrictInt, Field(ge=0, le=1_000_000)] | None = None
    min_group_size: Annotated[StrictInt, Field(ge=2, le=MAX_ITEMS)] = 2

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
        return self

    @property
    def traits(self) -> MethodTraits:
        return METHODS[self.method]

    def too_many_items(self) -> IdeastackError:
        """The refusal for a job past this method's size."""
        advice = f"; elbow takes {MAX_ITEMS:,}" if self.traits.max_items < MAX_ITEMS else ""
        return IdeastackError(
            f"The {self.method} method takes at most {self.traits.max_items:,} items{advice}", field="items"
        )
