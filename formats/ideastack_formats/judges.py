"""What `kwikbucks` accepts as a judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

# Whether two texts belong together, or the chance that they do.
JudgeFunction = Callable[[str, str], bool | float]
TextPairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class BatchJudge:
    """A judge that answers for many pairs at once, in their order."""

    judge_all: Callable[[TextPairs], Sequence[bool | float]]

    def __call__(self, first: str, second: str) -> bool | float:
        return self.judge_all([(first, second)])[0]
