"""One job's questions to its judge: never over the budget, and never the same one twice."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from ideastack_formats.judges import BatchJudge, JudgeFunction, TextPairs
from ideastack_formats.models import ENDPOINT_JUDGE
from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Ints
from ideastack_models.chat.client import one_chat
from ideastack_models.methods.kwikbucks.chat_judge import ChatJudge

Pair = tuple[int, int]


class Oracle:
    def __init__(self, judge: str | JudgeFunction | None, texts: Sequence[str], budget: int) -> None:
        self._judge = judge
        self._texts = texts
        self._budget = budget
        self._verdicts: dict[Pair, bool] = {}  # The lower row comes first.
        # The same again as arrays, which are read after every batch.
        self.pairs: Ints = np.empty((0, 2), np.intp)
        self.said_yes: NDArray[np.bool_] = np.empty(0, bool)

    @property
    def spent(self) -> int:
        return len(self._verdicts)

    @property
    def left(self) -> int:
        return self._budget - self.spent

    def has_asked(self, pair: Pair) -> bool:
        return _ordered(pair) in self._verdicts

    def ask(self, pairs: Sequence[Pair]) -> list[bool]:
        """Whether the judge accepts each pair, from one batch. One that the budget does not reach is not accepted."""
        pairs = [_ordered(pair) for pair in pairs]
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._verdicts][: self.left]:
            answers = self._verdicts_on([(self._texts[first], self._texts[second]) for first, second in new])
            if verdicts := {new[at]: verdict for at, verdict in answers.items()}:
                self._verdicts.update(verdicts)
                self.pairs = np.concatenate([self.pairs, list(verdicts)])
                self.said_yes = np.concatenate([self.said_yes, list(verdicts.values())])
            if len(verdicts) < len(new):  # The chat model's tokens or time have run out.
                self._budget = self.spent
        return [self._verdicts.get(pair, False) for pair in pairs]

    def _verdicts_on(self, pairs: TextPairs) -> dict[int, bool]:
        if self._judge == ENDPOINT_JUDGE:
            return self._chat_judge.verdicts(pairs)
        answers = self._answers(pairs)
        if len(answers) != len(pairs):
            raise IdeastackError(f"It gave {len(answers)} answers for {len(pairs)} pairs", field="judge")
        return dict(enumerate(map(_is_yes, answers)))

    @cached_property
    def _chat_judge(self) -> ChatJudge:
        with one_chat() as chat:
            return ChatJudge(chat)

    def _answers(self, pairs: TextPairs) -> Sequence[object]:
        if isinstance(self._judge, str):
            from ideastack_models.methods.kwikbucks.cross_encoder import cross_encoder_judge

            self._judge = cross_encoder_judge(self._judge)
        if isinstance(self._judge, BatchJudge):
            return self._judge.judge_all(pairs)
        assert self._judge  # Without one, the budget is 0.
        return [self._judge(first, second) for first, second in pairs]


def _ordered(pair: Pair) -> Pair:
    return min(pair), max(pair)


def _is_yes(answer: object) -> bool:
    # Not mere truth, or a judge that returns "no" would accept everything.
    if not (isinstance(answer, Real | np.bool_) and 0 <= float(answer) <= 1):
        raise IdeastackError("It has to return True, False or a score from 0 to 1", field="judge")
    return float(answer) >= 0.5
