"""Scores weights on rooms that they were not fitted on."""

from collections.abc import Sequence
from statistics import mean

from ideastack_formats.options import Options
from ideastack_models.corpus import gather
from ideastack_models.encoders import Encoder
from ideastack_models.fitting.rooms import LabelledRoom
from ideastack_models.fitting.training import Examples, train
from ideastack_models.methods.elbow import group_with
from ideastack_models.methods.elbow.weights import Probes, Weights
from ideastack_models.pipeline import assemble

FOLDS = 10


def score(labelled: LabelledRoom, weights: Weights | None, encoder: Encoder) -> float:
    """Without weights, the plain elbow's."""
    texts = {str(at): text for at, text in enumerate(labelled.labels)}
    room = gather(texts, labelled.prompt, Options(), encoder)
    return labelled.score(assemble(room, group_with(weights, room, Options()), Options()).in_order_of(texts).labels)


def cross_validate(
    rooms: Sequence[LabelledRoom], examples: Sequence[Examples], probes: Probes, encoder: Encoder, seed: int
) -> list[float]:
    """Each room's score under weights that saw no room with its prompt or, without a prompt, from its source."""
    folds = {origin: at % FOLDS for at, origin in enumerate(dict.fromkeys(room.origin for room in rooms))}
    weights = {
        fold: Weights(probes, train([some for some in examples if folds.get(some.origin) != fold], seed))
        for fold in set(folds.values())
    }
    return [score(room, weights[folds[room.origin]], encoder) for room in rooms]


def table(rooms: Sequence[LabelledRoom], scores: dict[str, list[float]]) -> str:
    """In Markdown: a row for each list of the rooms' scores, and a column for each suite."""
    suites = list(dict.fromkeys(room.suite for room in rooms))
    lines = [["", *suites, "mean"], ["---"] * (len(suites) + 2)]
    for name, some in scores.items():
        means = [
            mean(score for room, score in zip(rooms, some, strict=True) if room.suite == suite) for suite in suites
        ]
        lines.append([name, *(f"{figure:.3f}" for figure in (*means, mean(means)))])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
