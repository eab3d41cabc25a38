"""What a job is, and the requests that make or change one."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, Field, StrictFloat, StrictStr, field_validator, model_validator

from ideastack_formats.items import Items, Text
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, Problem
from ideastack_formats.results import Result
from ideastack_formats.shape import Input, Output

MAX_OPEN = timedelta(hours=24)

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

    @model_validator(mode="after")
    def _fits_the_method(self) -> Self:
        if len(self.items) > self.options.traits.max_items:
            raise self.options.too_many_items()
        if self.closing_field and not self.options.traits.live:
            raise IdeastackError(f"The {self.options.method} method takes no deadline", field=self.closing_field)
        return self


class JobChange(Closing):
    """Moves an open job's deadline, or merges options and regroups. Any change retries a failed job."""

    options: dict[str, Any] | None = Field(None, description="Merged into the job's; null restores a default")


class MoreItems(Input):
    """More answers, before the deadline or after it."""

    items: Items


class Receipt(Output):
    """The items are stored."""

    version: int


class QueueLoad(Output):
    """Worker processes."""

    workers: int
    wanted: int


class Load(Output):
    """How many worker processes there are, and how many the work asks for."""

    live: QueueLoad
    bulk: QueueLoad
