"""Every field of a job's state, and of its steps. The scripts in lua/ change them; Python only reads them."""

import secrets
from typing import Literal

from pydantic import Field

from ideastack_formats.jobs import Status
from ideastack_formats.rounds import Voting
from ideastack_formats.shape import Output

Queue = Literal["live", "bulk", "deliver"]


class Hook(Output):
    """A delivery that is owed."""

    version: int  # Of the job, when it became done or failed.
    since: int
    at: int  # The next try.
    tries: int


class Room(Output):
    """Of a round that players join."""

    ideas: int  # For each player.
    votes: int
    code: str
    code_expires: int = 0
    screen: str = Field(repr=False)  # The projector's token. Like the code, it lasts from question to question.
    locked: bool = False
    joined: int = 0  # Not counting those who were removed.
    removed: int = 0  # In this round.
    next: str | None = None  # The next question's job.


class State(Output):
    """Times are milliseconds on Redis's clock. Work is milliseconds of one core, as lua/lib/timing.lua estimates it."""

    format: Literal[3] = 3
    id: str
    owner: str  # The name of the key that made it; "" where there are no keys.
    request: str | None = None  # The idempotency key that made it.
    secret: str = Field(default_factory=lambda: secrets.token_hex(20), repr=False)  # Keys the ids that anybody may see.

    # What callers see.
    status: Status | None = None  # Until the first commit.
    version: int = 0
    progress: float = 0
    retention: int
    expires: int = 0

    # The deadline.
    deadline: int | None = None
    closed: bool = False
    awaited: bool = False  # A room is waiting for the first final result.

    # The options.
    epoch: int = 1  # Rises when they change.
    max_items: int = 0
    slow: bool = False  # The method takes no deadline and no later items.
    asks_chat: bool = False  # Our own grouping is only a draft, and the final one waits for a chat model.
    options_work: int = 0  # Of encoding the prompt, the seeds and the candidates.

    # The input log.
    form: Literal["ids", "positions"] | None = None
    count: int = 0  # Of items, withdrawn ones too.
    withdrawn: int = 0
    bytes: int = 0  # Of the texts that it holds now.
    work: int = 0  # Of encoding all that it was sent.
    length: int = 0  # In entries.
    last_add: int = 0  # Its length when items were last added.
    basis: int = 0  # Its length at closing or at the last regroup; items after that are late.

    # The work.
    handed: int = 0  # How many entries have been given to steps to encode.
    batch_since: int = 0  # When the first of the others came.
    encoding: int = 0  # The work of the chunks that are not finished.
    cold: bool = False  # Its vectors have expired.
    draft_at: int = 0  # The earliest time for the next draft.
    started: bool = False  # A step has been claimed since it closed, or was last done.
    failed: bool = False

    # The result.
    final: bool = False
    result_epoch: int = 0  # The epoch and the log's length that it accounts for.
    covered: int = 0
    covered_work: int = 0  # Of those entries.
    result_size: int = 0  # In bytes.
    revision: int = 0  # Rises whenever it is written, for compare-and-set.

    # The webhook.
    webhook: Literal["pending", "delivered", "failed"] | None = None
    hook: Hook | None = None
    hook_pause: int = 0  # The receiver has asked for no try before this.
    hook_gone: bool = False  # It has answered 410.

    # Players and votes.
    room: Room | None = None
    authored: bool = False  # An item has had an author.
    voting: Voting | None = None
    tally: int = 0  # Rises when a ballot, a player or an item's author changes.

    @property
    def is_settled(self) -> bool:
        return self.status in ("done", "failed")

    @property
    def is_counted(self) -> bool:
        """Whether there is more to show with the result than what is stored in it."""
        return bool(self.room or self.authored or self.voting)


class Step(Output):
    queue: Queue
    moved: bool = False  # To bulk, out of a deadline's way.
    work: int
    since: int  # When it became ready.
    deaths: int  # Leases that lapsed.

    # From a claim.
    token: str | None = None
    lease: int = 0  # How long a renewal lasts.
    epoch: int = 0
    start: int | None = None  # The first entry that it encodes.
    joinable: bool = False  # A small chunk, with more steps waiting that its worker might take along.
    hook: int | None = None  # The version that it delivers.
