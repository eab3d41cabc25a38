"""How well a codebook carries over from one wave of a survey to the next, and what coding costs.

    python -m benchmarks.codebook CODED.csv

The file has the columns `wave` (1 or 2), `answer` and `codes` (joined by `;`).
"""

import argparse
import csv
import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ideastack
from benchmarks.measuring import row
from ideastack_models.encoders import load_encoder
from ideastack_models.text.cleaning import clean
from ideastack_models.text.wording import wording

FEWEST_EXAMPLES = 5
LEFT_OUT, DRAWS = 3, 8  # Each of 24 codes is left out once.
TIMED = 2000


@dataclass(frozen=True)
class Answer:
    text: str
    codes: frozenset[str]


def read_waves(path: Path) -> tuple[list[Answer], list[Answer]]:
    with path.open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    first, second = (
        [Answer(line["answer"], frozenset(line["codes"].split(";"))) for line in lines if line["wave"] == wave]
        for wave in "12"
    )
    return first, second


def codebook_of(answers: Sequence[Answer], fewest: int = FEWEST_EXAMPLES) -> dict[str, list[str]]:
    """From the answers that have one code."""
    examples: dict[str, list[str]] = {}
    for answer in answers:
        if len(answer.codes) == 1:
            examples.setdefault(min(answer.codes), []).append(answer.text)
    return {code: texts for code, texts in sorted(examples.items()) if len(texts) >= fewest}


def code(answers: Sequence[Answer], codebook: dict[str, list[str]], **options: object) -> list[tuple[str | None, set]]:
    """Each answer's own code, and all of its codes. A group that is not in the codebook is no code."""
    seeds = [{"name": name, "examples": examples} for name, examples in codebook.items()]
    items = [{"id": str(at), "text": answer.text} for at, answer in enumerate(answers)]
    result = ideastack.group(items, seed_groups=seeds, **options)
    names = {group.id: group.name for group in result.groups if group.name in codebook}
    places = [(None, result.ungrouped), *((names.get(group.id), group.items) for group in result.groups)]
    found = {
        int(item.id): (own, {own, *map(names.get, item.also or ())} - {None})
        for own, members in places
        for item in members
    }
    return [found[at] for at in range(len(answers))]


def scores(answers: Sequence[Answer], coded: Sequence[tuple[str | None, set]]) -> tuple[float, float]:
    """Accuracy on the answers that have one code, and micro F1 on all."""
    pairs = list(zip(answers, coded, strict=True))
    right = [own in answer.codes for answer, (own, _) in pairs if len(answer.codes) == 1]
    shared = sum(len(answer.codes & codes) for answer, (_, codes) in pairs)
    return sum(right) / len(right), 2 * shared / sum(len(answer.codes) + len(codes) for answer, (_, codes) in pairs)


def quality(answers: Sequence[Answer], codebook: dict[str, list[str]]) -> None:
    row("Options", "Accuracy, single-coded", "Micro F1, all")
    for names in ((), ("mentions",), ("only_seeds",), ("only_seeds", "mentions")):
        found = scores(answers, code(answers, codebook, **dict.fromkeys(names, True)))
        row(", ".join(names) or "none", *(f"{score:.3f}" for score in found))


def new_concerns(answers: Sequence[Answer], codebook: dict[str, list[str]]) -> None:
    """Of the single-coded answers whose code is missing, those that get no other; and of the rest, likewise."""
    names = random.Random(0).sample(list(codebook), len(codebook))
    row("Options", "Answers of a missing code that stay out", "Other answers that stay out")
    for options in ({}, {"only_seeds": True}):
        counts: Counter[tuple[bool, bool]] = Counter()
        for draw in range(DRAWS):
            missing = set(names[draw * LEFT_OUT : (draw + 1) * LEFT_OUT])
            coded = code(answers, {name: texts for name, texts in codebook.items() if name not in missing}, **options)
            drawn = Counter(
                (answer.codes <= missing, own is None)
                for answer, (own, _) in zip(answers, coded, strict=True)
                if len(answer.codes) == 1
            )
            counts += drawn
            if not options:
                print(f"{drawn[True, True]} of {drawn[True, True] + drawn[True, False]}: {'; '.join(sorted(missing))}")
        shares = (f"{counts[new, True]} of {counts[new, True] + counts[new, False]}" for new in (True, False))
        row(", ".join(options) or "none", *shares)


def cost(answers: Sequence[Answer]) -> None:
    """CPU time, with no vector and no classifier kept. The first run also imports scikit-learn, if nothing has."""
    encoder = load_encoder()
    ideastack.group(["warm", "up"])
    examples, wave = answers[:TIMED], answers[-TIMED:]
    start = time.process_time()
    encoder.encode([wording(clean(answer.text)) for answer in (*examples, *wave)])
    encoding = time.process_time() - start
    row(f"{len(wave)} answers, {len(examples)} examples", "CPU seconds", "Of the time to encode both")
    row("encoding", f"{encoding:.1f}", "1.00")
    for mentions in (False, True):
        codebook: dict[str, list[str]] = {}
        for answer in examples:  # Under other names each time, so that the classifier is fitted again.
            codebook.setdefault(min(answer.codes) + "." * mentions, []).append(answer.text)
        encoder.forget()
        start = time.process_time()
        code(wave, codebook, mentions=mentions)
        seconds = time.process_time() - start
        row("coding, with mentions" if mentions else "coding", f"{seconds:.1f}", f"{seconds / encoding:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    first, second = read_waves(parser.parse_args().file)
    cost(first + second)
    codebook = codebook_of(first)
    answers = [answer for answer in second if answer.codes <= codebook.keys()]
    print(f"\n{len(codebook)} codes, {sum(map(len, codebook.values()))} examples, {len(answers)} answers")
    quality(answers, codebook)
    print()
    new_concerns(answers, codebook)


if __name__ == "__main__":
    main()
