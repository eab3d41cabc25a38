"""Rooms with a person's groups, and the score of a grouping against them."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sklearn.metrics import adjusted_rand_score


@dataclass(frozen=True)
class LabelledRoom:
    suite: str
    origin: str  # Its prompt or, without one, its source. Rooms of one origin are held out together.
    prompt: str | None
    labels: dict[str, Hashable]  # By text. A text in no group has a label of its own.

    def score(self, found: Sequence[int]) -> float:
        """The adjusted Rand index of a label for each text, where -1 is ungrouped."""
        ours = [label if label >= 0 else -1 - at for at, label in enumerate(found)]
        return float(adjusted_rand_score([repr(label) for label in self.labels.values()], ours))


def read_rooms(folder: Path) -> list[LabelledRoom]:
    """Each .jsonl file is a suite, with a room on each line: {"id", "prompt", "answers": [{"text", "label"}]}."""
    rooms = []
    for path in sorted(folder.glob("*.jsonl")):
        for line in filter(str.strip, path.read_text(encoding="utf-8").split("\n")):
            room = json.loads(line)
            labels: dict[str, Hashable] = {
                answer["text"]: ("alone", at) if answer["label"] is None else answer["label"]
                for at, answer in enumerate(room["answers"])
            }
            prompt = room.get("prompt")
            rooms.append(LabelledRoom(path.stem, prompt or room["id"].partition("-")[0], prompt, labels))
    return rooms
