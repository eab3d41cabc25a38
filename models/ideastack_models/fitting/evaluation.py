"""Scores weights, above all on kinds of room that they were not fitted on."""

from collections.abc import Mapping, Sequence
from statistics import mean

from ideastack_formats.options import Options
from ideastack_models.encoders import Encoder
from ideastack_models.fitting.data import LabelledRoom
from ideastack_models.fitting.training import Examples, train
from ideastack_models.methods.elbow import group_with
from ideastack_models.methods.elbow.weights import Probes, Weights
from ideastack_models.pipeline import assemble


def score(room: LabelledRoom, weights: Weights, encoder: Encoder) -> float:
    corpus = room.corpus(encoder)
    if not corpus.texts:
        return room.score([-1] * len(room.labels))
    return room.score(assemble(corpus, group_with(weights, corpus, Options()), Options()).labels)


def held_out(
    rooms: Sequence[LabelledRoom], examples: Sequence[Examples], probes: Probes, encoder: Encoder, seed: int
) -> list[float]:
    """Each room's score under weights that saw neither its suite nor that suite's kin."""
    kin = kin_of(rooms)
    weights = {
        suites: train([some for some in examples if some.suite not in suites], probes, seed)
        for suites in set(kin.values())
    }
    return [score(room, weights[kin[room.suite]], encoder) for room in rooms]


def kin_of(rooms: Sequence[LabelledRoom]) -> dict[str, frozenset[str]]:
    """For each suite, all that are linked to it by rooms from one source, as a translation is to its original."""
    kin = {room.suite: frozenset([room.suite]) for room in rooms}
    for source in {room.source for room in rooms} - {""}:
        linked = frozenset().union(*(kin[room.suite] for room in rooms if room.source == source))
        kin |= dict.fromkeys(linked, linked)
    return kin


def suite_means(rooms: Sequence[LabelledRoom], scores: Sequence[float]) -> dict[str, float]:
    suites = dict.fromkeys(room.suite for room in rooms)
    return {suite: mean(s for room, s in zip(rooms, scores, strict=True) if room.suite == suite) for suite in suites}


def table(rooms: Sequence[LabelledRoom], scores: Mapping[str, Sequence[float]]) -> str:
    """In Markdown: a row for each list of the rooms' scores, and a column for each suite."""
    means = {name: suite_means(rooms, some) for name, some in scores.items()}
    head = ["", *dict.fromkeys(room.suite for room in rooms), "mean"]
    rows = [[name, *(f"{x:.3f}" for x in (*some.values(), mean(some.values())))] for name, some in means.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *rows])
