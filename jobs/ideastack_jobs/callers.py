"""Who is asking."""

import secrets
from dataclasses import dataclass
from typing import Any

from ideastack_jobs.input_log import digest

PLAYER, SCREEN = "player_", "screen_"  # How each kind of token begins.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"  # None that looks like another, and no vowel to spell a word with.
CODE_LENGTH = 6


@dataclass(frozen=True)
class Guest:
    """A player or a projector. The scripts check the token against the job."""

    token: str

    @property
    def is_player(self) -> bool:
        return self.token.startswith(PLAYER)

    @property
    def digest(self) -> str:
        return digest(self.token)


# The name of a key, or a guest. None is anybody where there are no keys, and otherwise one who may only read.
Caller = str | Guest | None


@dataclass(frozen=True)
class Idempotency:
    """Digests of a request's caller, path and key, and of its body."""

    request: str
    body: str


def arguments_for(caller: Caller) -> dict[str, Any]:
    if not isinstance(caller, Guest):
        return {"owner": caller}
    return {"player": caller.digest} if caller.is_player else {"screen": caller.token}


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
