"""Times the service: `python -m benchmarks ANSWERS`, where ANSWERS has 10,000 or more short answers, one a line."""

import resource
from pathlib import Path

import click

from benchmarks import board, brainstorm, changes, cold, deadline, features, large, load, sharing
from benchmarks.measuring import Texts

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
ON_ANSWERS = {
    "cold": cold.measure_cold,
    "overhead": cold.measure_overhead,
    "deadline": deadline.measure_deadlines,
    "streaming": deadline.measure_streaming_cost,
    "changes": changes.measure_changes,
    "throughput": load.measure_throughput,
    "rush": load.measure_rush,
    "listeners": load.measure_listeners,
    "memory": load.measure_memory,
    "board": board.measure_board,
    "brainstorm": brainstorm.measure_brainstorm,
    "start": features.measure_start,
}
ON_TEXTS = {
    "large": lambda texts, _: large.measure_large(texts),
    "largest": large.measure_largest,
    "beside-large": large.measure_beside_large,
    "sharing": sharing.measure_sharing,
    "slow-listeners": sharing.measure_slow_listeners,
    "features": features.measure_features,
}


@click.command(help=__doc__)
@click.argument("answers", type=_FILE)
@click.option("--texts", type=_FILE, help=f"39,000 or more short texts and sentences, for {', '.join(ON_TEXTS)}.")
@click.option("--only", type=click.Choice([*ON_ANSWERS, *ON_TEXTS]), multiple=True, help="Repeat for several.")
def main(answers: Path, texts: Path | None, only: tuple[str, ...]) -> None:
    if not texts and ON_TEXTS.keys() & only:
        raise click.UsageError(f"{', '.join(ON_TEXTS)} need --texts")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    for part in only or [*ON_ANSWERS, *(ON_TEXTS if texts else ())]:
        click.secho(f"\n{part}", bold=True)
        if part in ON_ANSWERS:
            ON_ANSWERS[part](Texts.read(answers))
        else:
            ON_TEXTS[part](Texts.read(texts), Texts.read(answers))


if __name__ == "__main__":
    main()
