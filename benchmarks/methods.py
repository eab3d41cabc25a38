"""Tags, review topics and the budgeted judge: `python -m benchmarks.methods CORPORA_DIR ROOMS_DIR`.

Tags and topics run beside their published forms, with the same model, loaded but with nothing cached.
"""

import csv
import json
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import click
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import ideastack
from benchmarks import published_methods
from benchmarks.recipe import torch_model
from ideastack_formats.judges import JudgeFunction
from ideastack_formats.models import JUDGES
from ideastack_models.encoders import load_encoder
from ideastack_models.methods.topics import DEFAULT_FACTOR
from ideastack_models.text.stop_words import stop_words

LabelledRoom = dict[str, Any]
Seconds = dict[str, float]  # By clock.

PARTS = ("tags", "topics", "rooms", "kwikbucks", "cross-encoders")
MAX_GROUPS = 199
TOP_TOPICS = 20
BUDGETS = (0, 0.5, 1, 2, 3, 10)


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("rooms", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Repeat for several; tags and topics are timed.")
@click.option("--model", default="default")
def main(corpora: Path, rooms: Path, only: Sequence[str], model: str) -> None:
    parts = {
        "tags": partial(measure_tags, corpora / "tags.csv"),
        "topics": partial(measure_topics, corpora / "reviews.csv"),
        "rooms": partial(measure_rooms, rooms),
        "kwikbucks": partial(measure_budgets, rooms),
        "cross-encoders": partial(measure_cross_encoders, rooms),
    }
    for part in only or PARTS:
        click.echo(f"\n{part}")
        parts[part](model)


def measure_tags(path: Path, model: str) -> None:
    tags, categories = _columns(path)
    known = [at for at, category in enumerate(categories) if category and ";" not in category]
    ours, our_seconds = _run_ours(tags, model, method="threshold", max_groups=MAX_GROUPS, naming="diverse")
    (labels, names), seconds = _timed(partial(published_methods.group_tags, torch_model(model), tags, MAX_GROUPS))
    click.echo(f"{len(tags):,} tags, of which {len(known):,} have exactly one category")
    for name, groups, found in ("published", len(names), labels), ("ours", len(ours.groups), _apart(ours.labels)):
        both = [categories[at] for at in known], [found[at] for at in known]
        rand, information = adjusted_rand_score(*both), adjusted_mutual_info_score(*both)
        click.echo(f"{name:12}{groups} groups  ARI {rand:.3f}  AMI {information:.3f}")
    _report_speed(seconds, our_seconds)


def measure_topics(path: Path, model: str) -> None:
    """For each aspect, the best F1 that one of the top topics reaches, as a search for the reviews with that aspect."""
    reviews, aspects = _columns(path)
    ours, our_seconds = _run_ours(reviews, model, method="topics")
    dropped = stop_words(["en"])
    published, seconds = _timed(
        partial(published_methods.rank_topics, torch_model(model), reviews, dropped, DEFAULT_FACTOR)
    )
    unmerged = ideastack.group(reviews, model=model, method="topics", factor=1.0)
    rankings = {"words alone": _ranking(unmerged), "published": published, "ours": _ranking(ours)}
    labelled = {at for at, listed in enumerate(aspects) if listed}
    names = sorted({aspect for at in labelled for aspect in aspects[at].split(";")})
    click.echo(f"{len(reviews):,} reviews, {len(labelled):,} with aspects; {ours.details['words']:,} distinct words")
    for name, ranking in rankings.items():
        best = {}
        for aspect in names:
            wanted = {at for at in labelled if aspect in aspects[at].split(";")}
            best[aspect] = max((_f1(found & labelled, wanted), word) for word, found in ranking[:TOP_TOPICS])
        matches = ", ".join(f"{aspect}: {word} {f1:.2f}" for aspect, (f1, word) in best.items())
        click.echo(f"{name:12}mean F1 {mean(f1 for f1, _ in best.values()):.3f}  {matches}")
    _report_speed(seconds, our_seconds)


def measure_rooms(folder: Path, model: str) -> None:
    methods = "kmeans", "threshold", "ward", "hdbscan"
    _report_rooms(folder, {method: partial(_room_score, model=model, method=method) for method in methods})


def measure_budgets(folder: Path, model: str) -> None:
    judges = {"knows the labels": 0, "is wrong once in 20": 0.05}
    scores = {
        f"budget {per_text}n, a judge that {kind}": partial(_budget_score, model, per_text, error_rate)
        for kind, error_rate in judges.items()
        for per_text in BUDGETS
    }
    _report_rooms(folder, scores)


def measure_cross_encoders(folder: Path, model: str) -> None:
    score = partial(_room_score, model=model, method="kwikbucks")
    _report_rooms(folder, {f"budget 3n, {judge}": partial(score, judge=judge) for judge in JUDGES})


def _budget_score(model: str, per_text: float, error_rate: float, room: LabelledRoom) -> float:
    budget = int(per_text * len(room["answers"]))
    label = dict(zip((answer["text"] for answer in room["answers"]), _peoples_labels(room), strict=True))
    asked = []

    def judge(first: str, second: str) -> bool:
        asked.append((first, second))
        errs = zlib.crc32(f"{first}\n{second}".encode()) < error_rate * 2**32
        return (label[first] == label[second]) != errs

    score = _room_score(room, model=model, method="kwikbucks", judge=judge, budget=budget)
    if len(asked) > budget:
        raise click.ClickException(f"{room['id']} spent {len(asked)} of a budget of {budget}")
    return score


def _columns(path: Path) -> list[tuple[str, ...]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(zip(*list(csv.reader(file))[1:], strict=True))


def _run_ours(texts: Sequence[str], model: str, **options: Any) -> tuple[ideastack.Result, Seconds]:
    ideastack.group(["warm", "warmer", "warm up"], model=model, **options)
    load_encoder(model).forget()
    return _timed(partial(ideastack.group, texts, model=model, **options))


def _timed[Found](work: Callable[[], Found]) -> tuple[Found, Seconds]:
    start, processor_start = time.perf_counter(), time.process_time()
    found = work()
    return found, {"elapsed": time.perf_counter() - start, "processor": time.process_time() - processor_start}


def _report_speed(published: Seconds, ours: Seconds) -> None:
    for clock, seconds in published.items():
        click.echo(
            f"{clock:12}published {seconds:.1f} s, ours {ours[clock]:.1f} s: {seconds / ours[clock]:.1f}x as fast"
        )


def _ranking(result: ideastack.Result) -> list[tuple[str, set[int]]]:
    return [(topic["topic"], set(map(int, topic["mentions"]))) for topic in result.details["after"]]


def _f1(found: set[int], wanted: set[int]) -> float:
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def _apart(labels: Sequence[int]) -> list[int]:
    """An ungrouped text is a group of its own."""
    return [-1 - at if label < 0 else label for at, label in enumerate(labels)]


def _peoples_labels(room: LabelledRoom) -> list[str]:
    labels = (answer["label"] for answer in room["answers"])
    return [f"alone {at}" if label is None else f"group {label}" for at, label in enumerate(labels)]


def _room_score(room: LabelledRoom, **options: str | int | JudgeFunction) -> float:
    result = ideastack.group([answer["text"] for answer in room["answers"]], prompt=room["prompt"], **options)
    return float(adjusted_rand_score(_peoples_labels(room), _apart(result.labels)))


def _report_rooms(folder: Path, scores: Mapping[str, Callable[[LabelledRoom], float]]) -> None:
    """Each score's mean over the suites. A room gets all its scores in a row, while its vectors are cached."""
    suites = [map(json.loads, path.read_bytes().splitlines()) for path in sorted(folder.glob("*.jsonl"))]
    means = [np.mean([[score(room) for score in scores.values()] for room in rooms], axis=0) for rooms in suites]
    for name, figure in zip(scores, np.mean(means, axis=0), strict=True):
        click.echo(f"{figure:.3f}  {name}")


if __name__ == "__main__":
    main()
