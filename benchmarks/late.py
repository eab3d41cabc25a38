"""How well late answers are placed: `python -m benchmarks.late ROOMS_DIR`, on labelled rooms.

A few answers of each room are held back, and each is placed alone. The score is the F1 of the pairs that it forms.
"""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks.measuring import row
from ideastack_formats.arrangement import Arrangement
from ideastack_formats.options import Options
from ideastack_models.encoders import load_encoder
from ideastack_models.late_answers import NEIGHBOURS, neighbours, sketch
from ideastack_models.pipeline import group_texts

ROOMS_A_SUITE, HELD_BACK = 4, 8
REACHES = 12, NEIGHBOURS, 2 * NEIGHBOURS, 10**6


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    scores = defaultdict(list)
    for suite in sorted(folder.glob("*.jsonl")):
        counts = defaultdict(Counter)
        for line in suite.read_text("utf-8").strip().split("\n")[:ROOMS_A_SUITE]:
            _place(json.loads(line), counts)
        for reach, count in counts.items():
            scores[reach].append(2 * count["both"] / max(1, count["ours"] + count["theirs"]))
    row("Neighbours", "Pair F1, mean of suites")
    for reach, figures in scores.items():
        row("The whole room" if reach == REACHES[-1] else reach, f"{sum(figures) / len(figures):.3f}")


def _place(room: dict, counts: dict[int, Counter]) -> None:
    encoder, options, prompt = load_encoder(), Options(), room.get("prompt")
    texts = {str(at): answer["text"] for at, answer in enumerate(room["answers"])}
    labels = {str(at): answer["label"] for at, answer in enumerate(room["answers"])}
    late = {id: texts.pop(id) for id in random.Random(0).sample(sorted(texts), min(HELD_BACK, len(texts) // 4))}
    ids, sketches = list(texts), sketch(texts.values(), prompt, encoder)
    on_time = group_texts(texts, prompt, options, encoder)
    for id, text in late.items():
        theirs = {other for other in texts if labels[other] == labels[id] and labels[id] is not None}
        for reach in REACHES:
            near = [ids[at] for at in neighbours(sketch([text], prompt, encoder), sketches, reach)]
            fresh = group_texts({id: text} | {other: texts[other] for other in near}, prompt, options, encoder)
            arrangement = Arrangement()
            arrangement.regroup(on_time.model_copy(deep=True), options)
            arrangement.add_late({id: text}, fresh, options)
            home = arrangement.homes().get(id)
            ours = {item.id for item in home.items} - {id} if home else set()
            counts[reach].update(both=len(ours & theirs), ours=len(ours), theirs=len(theirs))


if __name__ == "__main__":
    main()
