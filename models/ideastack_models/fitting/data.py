"""Rooms with a person's groups, and the score of a grouping against them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from sklearn.metrics import adjusted_rand_score

from ideastack_formats.options import Options
from ideastack_models.corpus import Corpus, gather
from ideastack_models.encoders import Encoder


@dataclass(frozen=True)
class LabelledRoom:
    suite: str
    source: str  # The part of its id before a hyphen, if it has one.
    prompt: str | None
    labels: dict[str, Hashable]  # By text. A text in no group has a label of its own.

    def corpus(self, encoder: Encoder) -> Corpus:
        return gather({str(at): text for at, text in enumerate(self.labels)}, self.prompt, Options(), encoder)

    def score(self, found: Sequence[int]) -> float:
        """The adjusted Rand index of a label for each text, where -1 is ungrouped."""
        ours = [label if label >= 0 else -1 - at for at, label in enumerate(found)]
        return float(adjusted_rand_score([repr(label) for label in self.labels.values()], ours))


class _Answer(BaseModel):
    text: str
    label: str | int | None


class _Line(BaseModel):
    id: str = ""
    prompt: str | None = None
    answers: list[_Answer] = Field(min_length=2)


def read_rooms(folder: Path) -> list[LabelledRoom]:
    """Each .jsonl file is a suite, with a room on each line: {"id", "prompt", "answers": [{"text", "label"}]}."""
    rooms = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
            try:
                rooms += [_labelled(_Line.model_validate_json(line), path.stem)] if line.strip() else []
            except ValidationError as error:
                fault = error.errors()[0]
                where = [f"{path.name}, line {number}", ".".join(map(str, fault["loc"]))]
                raise ValueError(": ".join([*filter(None, where), fault["msg"]])) from None
    if not rooms:
        raise ValueError(f"There are no labelled rooms in {folder}: it needs .jsonl files with a room on each line")
    return rooms


def written_rooms() -> list[LabelledRoom]:
    """The model-written, model-labelled suites that every fit includes."""
    return read_rooms(Path(__file__).with_name("written"))


def _labelled(room: _Line, suite: str) -> LabelledRoom:
    labels: dict[str, Hashable] = {
        answer.text: ("alone", at) if answer.label is None else answer.label for at, answer in enumerate(room.answers)
    }
    return LabelledRoom(suite, room.id.partition("-")[0] if "-" in room.id else "", room.prompt, labels)
