"""Names for groups, in the room's own words."""

from collections.abc import Sequence

from ideastack_formats.options import Options
from ideastack_models.arrays import Ints
from ideastack_models.room import Room


def name_groups(room: Room, clusters: Sequence[Ints], given: Sequence[str | None], options: Options) -> list[str]:
    """A name for each cluster, whose rows come most typical first."""
    return [name or room.texts[rows[0]] for rows, name in zip(clusters, given, strict=True)]
