"""The default method: k-means for many values of k, and the elbow to choose one."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints
from ideastack_models.focus import focus, reduce
from ideastack_models.room import Grouping, Room

PRICE = 1.2  # The inertia that one more cluster has to save.


def group(room: Room, options: Options) -> Grouping:
    if len(room.texts) == 1:
        return Grouping(np.zeros(1, np.intp))
    points = reduce(focus(room.vectors, room.prompt_vector))
    tree = linkage(points, "average")
    sizes = np.unique(np.geomspace(1, len(points), 40).round())
    sweep = [_kmeans(points, fcluster(tree, k, "maxclust") - 1) for k in sizes]
    return Grouping(min(sweep, key=lambda found: found[1] + PRICE * len(set(found[0])))[0])


def _kmeans(points: Floats, labels: Ints) -> tuple[Ints, float]:
    for _ in range(3):
        member = (labels == np.unique(labels)[:, None]).astype(np.float32)
        centres = member @ points / member.sum(axis=1, keepdims=True)
        labels = (points @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return labels, float(((points - centres[labels]) ** 2).sum())
