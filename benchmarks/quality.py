"""python -m benchmarks.quality ROOMS_DIR: how well we and our peers agree with people's groups, on one encoder."""

import sys
from collections.abc import Callable
from pathlib import Path

from sklearn.cluster import HDBSCAN, AgglomerativeClustering

import ideastack
from benchmarks.recipe import _cluster
from ideastack_models.arrays import Floats, Ints
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.fitting.data import read_rooms
from ideastack_models.fitting.evaluation import table

PEERS: dict[str, Callable[[Floats], Ints]] = {
    "k-means at the knee of the inertia": _cluster,
    "HDBSCAN, smallest group 2": HDBSCAN(min_cluster_size=2, copy=True).fit_predict,
    "Average linkage at cosine distance 0.5": AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=0.5
    ).fit_predict,
}


def main(folder: Path) -> None:
    rooms, encoder = read_rooms(folder), load_encoder()
    scores: dict[str, list[float]] = {name: [] for name in [*PEERS, "ideastack"]}
    for room in rooms:
        texts = list(room.labels)
        vectors = encoder.encode(texts)
        with one_blas_thread():
            for name, peer in PEERS.items():
                scores[name].append(room.score(peer(vectors).tolist()))
        scores["ideastack"].append(room.score(ideastack.group(texts, prompt=room.prompt).labels))
    print(table(rooms, scores))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
