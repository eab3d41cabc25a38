"""The shapes of a round that players join, and of voting."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StrictBool, StrictInt, StrictStr

from ideastack_formats.items import Author, Id, Item
from ideastack_formats.shape import Input, Output, optional

MAX_PLAYERS = 2000
MAX_VOTERS = 20_000
MAX_VOTES = 100  # On one ballot.
MAX_IDEA_CHARACTERS = 280
MAX_NICKNAME_CHARACTERS = 60

Voting = Literal["open", "closed"]


class Join(Input):
    """Lets players join with a code. A limit that is left out is the earlier round's, or else 3."""

    ideas: Annotated[StrictInt, Field(ge=1, le=20)] | None = Field(None, description="For each player")
    votes: Annotated[StrictInt, Field(ge=0, le=MAX_VOTES)] | None = Field(None, description="For each voter")
    after: Id | None = Field(None, description="An earlier round's job, whose code, players and points carry over")


class JoinChange(Input):
    locked: StrictBool | None = Field(None, description="Whether new players are turned away")
    new_code: StrictBool = Field(False, description="Replace the code. Those who have joined stay")


class Joining(Output):
    """A round that players join."""

    ideas: int
    votes: int
    locked: bool
    joined: int = Field(description="How many players there are")
    sent: int = Field(description="How many ideas are in")
    next: str | None = Field(description="The job of the next question, once there is one")
    code: str | None = optional("For the owner and the projector")
    code_expires_at: AwareDatetime | None = optional("For the owner and the projector")
    screen: str | None = optional("For the owner: the projector's token")


class Player(Output):
    name: str = Field(description="Unique in the room; the author of the player's ideas")
    hidden_nickname: str | None = optional("For the owner: what the player typed, if moderation hid it")


class Turnout(Output):
    voters: int
    lost: int = Field(description="Votes for cards that have all been withdrawn or hidden since")


class Entry(Input):
    """A player's request to join."""

    nickname: Annotated[StrictStr, Field(max_length=MAX_NICKNAME_CHARACTERS)] | None = None
    token: Annotated[StrictStr, Field(pattern="^player_[0-9a-f]{32}$")] | None = Field(
        None, description="An earlier or a random one, to be the same player if the request is repeated"
    )


class Admission(Output):
    job: str
    token: str = Field(description="Send it as `Authorization: Bearer TOKEN`")
    name: str = Field(description="The nickname, made unique; or one in its place")


class Votes(Output):
    groups: list[str]
    items: list[str]


class Ballot(Input):
    """Replaces the voter's earlier one."""

    groups: Annotated[list[Id], Field(max_length=MAX_VOTES)] = Field([])
    items: Annotated[list[Id], Field(max_length=MAX_VOTES)] = Field([], description="Ungrouped ones")
    voter: Author | None = Field(None, description="From the owner alone, who has to give it")


class OwnView(Output):
    """What a player has sent in this round."""

    name: str
    ideas: list[Item]
    ballot: Votes = Field(description="The stacks and loose cards that its votes count for now")
