"""What a job is, and the requests that make or change one."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, Field, StrictFloat, StrictStr, field_validator, model_validator
from pydantic_core import to_json

from ideastack_formats.items import Items, Text
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, Problem
from ideastack_formats.results import Result
from ideastack_formats.rounds import Join, JoinChange, Joining, Player, Turnout, Voting
from ideastack_formats.shape import Input, Output, optional

MAX_OPEN = timedelta(hours=24)
MAX_METADATA_BYTES = 4096

Status = Literal["open", "queued", "running", "done", "failed"]


class Job(Output):
    """The one shape that polling, events and webhooks carry."""

    id: str
    status: Status
    version: int = Field(description="Rises with every visible change; the ETag and the event id")
    prompt: str | None
    options: dict[str, Any]
    deadline: AwareDatetime | None
    expires_at: AwareDatetime
    progress: float
    webhook: Literal["pending", "delivered", "failed"] | None
    error: Problem | None
    result: Result | None
    metadata: dict[str, Any] | None = optional("For the owner alone")
    join: Joining | None = optional("In a round that players join")
    players: list[Player] | None = optional("For the owner and the projector, in the order of joining")
    voting: Voting | None = optional("Once it has been opened")
    turnout: Turnout | None = optional("Once voting has opened")
    scores: dict[str, int] | None = optional("Points by author, earlier rounds' included, the highest first")


class JobList(Output):
    jobs: list[Job] = Field(description="The newest first, each with a null result")
    next: str | None = Field(description="The path of the next page")


class Closing(Input):
    """When a job closes, in either form."""

    deadline: AwareDatetime | None = Field(None, description="RFC 3339, with an offset, within 24 hours")
    closes_in: Annotated[StrictFloat, Field(le=MAX_OPEN.total_seconds())] | None = Field(
        None, description="Seconds from receipt"
    )

    @field_validator("deadline", mode="before")
    @classmethod
    def _is_no_number(cls, given: object) -> object:
        # pydantic would read 30, or "30", as a moment in 1970, and close the job at once.
        if isinstance(given, int | float) or (isinstance(given, str) and ":" not in given):
            raise ValueError("Give a time such as 2027-01-03T12:00:00Z, or seconds as closes_in")
        return given

    @model_validator(mode="after")
    def _is_one_time(self) -> Self:
        if self.deadline and self.closes_in is not None:
            raise IdeastackError("Give either deadline or closes_in", field="closes_in")
        if self.deadline and self.deadline - datetime.now(UTC) > MAX_OPEN:
            raise IdeastackError("A deadline has to be within 24 hours", field="deadline")
        return self

    @property
    def closing_field(self) -> str | None:
        """Which of the two was given."""
        return "deadline" if self.deadline else None if self.closes_in is None else "closes_in"


class NewJob(Closing):
    """With no deadline, or a past one, the job closes at once."""

    items: Items = Field([])
    prompt: Text | None = Field(None, description="The question that the items answer")
    options: Options = Field(default_factory=Options)
    callback_url: Annotated[StrictStr, Field(max_length=2000)] | None = None
    metadata: dict[str, Any] | None = Field(None, description="Your own, for the owner alone")
    join: Join | None = None

    @field_validator("metadata")
    @classmethod
    def _is_small(cls, metadata: dict[str, Any] | None) -> dict[str, Any] | None:
        if len(to_json(metadata)) > MAX_METADATA_BYTES:
            raise ValueError(f"It may have {MAX_METADATA_BYTES:,} bytes as JSON")
        return metadata

    @model_validator(mode="after")
    def _fits_the_method(self) -> Self:
        if len(self.items) > self.options.traits.max_items:
            raise self.options.too_many_items()
        if self.closing_field and not self.options.traits.live:
            raise IdeastackError(f"The {self.options.method} method takes no deadline", field=self.closing_field)
        if self.join and not self.options.traits.live:
            raise IdeastackError(f"The {self.options.method} method takes no later items", field="join")
        return self


class JobChange(Closing):
    """Moves an open job's deadline, or merges options and regroups. Any change retries a failed job."""

    options: dict[str, Any] | None = Field(None, description="Merged into the job's; null restores a default")
    voting: Voting | None = None
    join: JoinChange | None = None


class MoreItems(Input):
    """More answers, before the deadline or after it."""

    items: Items


class Receipt(Output):
    """The request is stored."""

    version: int
    ids: list[str] | None = optional("For a player: the ideas' ids")


class QueueLoad(Output):
    """Worker processes."""

    workers: int
    wanted: int


class Load(Output):
    """How many worker processes there are, and how many the work asks for."""

    live: QueueLoad
    bulk: QueueLoad
