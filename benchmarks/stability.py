"""python -m benchmarks.stability TEXTS: how much a hundred more texts change the groups, at each size.

TEXTS has a text on each line, or is a CSV file with an `answer` column.
"""

import csv
import random
import sys
from pathlib import Path
from statistics import mean

from sklearn.metrics import adjusted_rand_score

import ideastack
from benchmarks.measuring import row

SIZES = 500, 550, 600, 700, 900, 1150, 1500, 2000, 3000, 3800, 4900
MORE = 100
DRAWS = 10


def read_texts(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [line["answer"] for line in csv.DictReader(file)] if path.suffix == ".csv" else file.read().splitlines()


def compare(texts: list[str]) -> tuple[int, int, float]:
    """The number of groups without the last texts and with them, and the two results' agreement on the others."""
    results = ideastack.group(texts[:-MORE]), ideastack.group(texts)
    labels = ([x if x >= 0 else -1 - at for at, x in enumerate(r.labels[: len(texts) - MORE])] for r in results)
    return *(len(result.groups) for result in results), adjusted_rand_score(*labels)


def main(path: Path) -> None:
    texts = read_texts(path)
    sizes = [size for size in SIZES if size + MORE <= len(texts)]
    draws = (random.Random(seed).sample(texts, sizes[-1] + MORE) for seed in range(DRAWS))
    figures = [[compare(drawn[: size + MORE]) for size in sizes] for drawn in draws]
    row("Texts", "Groups", f"With {MORE} more", "Agreement")
    for size, some in zip(sizes, zip(*figures, strict=True), strict=True):
        before, after, agreement = map(mean, zip(*some, strict=True))
        row(f"{size:,}", before, after, f"{agreement:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
