"""From texts to a result, by any method."""

from collections.abc import Mapping
from importlib import import_module
from typing import cast

import numpy as np

from ideastack_formats.items import id_order
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Result
from ideastack_models.arrays import Floats, Ints, members_of
from ideastack_models.cores import one_blas_thread
from ideastack_models.encoders import Encoder
from ideastack_models.names import name_groups
from ideastack_models.room import Grouping, Room, gather


def group_texts(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    """Group texts, given by id. A method is the module of its name in `methods`, loaded on first use."""
    method = import_module(f"ideastack_models.methods.{options.method}")
    if not options.traits.groups_items:
        return cast(Result, method.group_words(texts, prompt, options, encoder))
    room = gather(texts, prompt, options, encoder)
    with one_blas_thread():
        grouping = method.group(room, options) if room.texts else Grouping(np.empty(0, np.intp))
        return assemble(room, grouping, options)


def assemble(room: Room, grouping: Grouping, options: Options) -> Result:
    """Order, measure and name a method's groups."""
    counts = room.counts
    alone = np.flatnonzero(grouping.labels < 0)
    clusters = [*members_of(grouping.labels), *alone[:, None]]
    clusters = [rows for rows in clusters if counts[rows].sum() > 1]
    clusters.sort(key=lambda rows: (-counts[rows].sum(), rows[0]))
    clusters = [_typical_first(room.vectors, counts, rows) for rows in clusters[: options.max_groups]]
    names = name_groups(room, clusters, [grouping.names.get(grouping.labels[rows[0]]) for rows in clusters], options)
    groups = [
        Group(
            id=f"g{number}",
            name=name,
            cohesion=cohesion(room.vectors[rows], counts[rows]),
            items=[item for row in rows for item in room.items[row]],
        )
        for number, (rows, name) in enumerate(zip(clusters, names, strict=True), 1)
    ]
    grouped = {row for rows in clusters for row in rows.tolist()}
    ungrouped = room.left_out + [item for row, items in enumerate(room.items) if row not in grouped for item in items]
    ungrouped.sort(key=lambda item: id_order(item.id))
    return Result(groups=groups, ungrouped=ungrouped, details=grouping.details(groups, clusters))


def cohesion(vectors: Floats, counts: Ints) -> float:
    """The mean cosine over all pairs of items."""
    size, total = int(counts.sum()), counts @ vectors
    return round(min(1.0, float(total @ total - size) / (size * (size - 1))), 2)


def _typical_first(vectors: Floats, counts: Ints, rows: Ints) -> Ints:
    # Rounded, so that the two members of a pair tie and keep the room's order.
    nearness = np.round(vectors[rows] @ (counts[rows] @ vectors[rows]) / counts[rows].sum(), 3)
    return rows[np.argsort(-nearness, kind="stable")]
