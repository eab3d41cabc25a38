"""python -m ideastack_models.fitting ROOMS [--model NAME] [--output FOLDER] [--cross-validate]"""

from pathlib import Path
from random import Random

import click

from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.fitting.probes import find_probes
from ideastack_models.fitting.rooms import read_rooms
from ideastack_models.fitting.training import draw_examples, train
from ideastack_models.fitting.validation import cross_validate, score, table
from ideastack_models.methods.elbow.weights import Weights, weights_name

_REMEMBERED_TEXTS = 200_000  # Every room is read several times.


@click.command()
@click.argument("folder", metavar="ROOMS", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="default", help="The encoder to fit weights for.")
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), help="The folder to save them in.")
@click.option("--cross-validate", "validate", is_flag=True, help="Also score rooms that were left out of a fit.")
@click.option("--seed", default=0, type=click.IntRange(min=0))
def fit(folder: Path, model: str, output: Path | None, validate: bool, seed: int) -> None:
    """Fit the agreement elbow to the labelled rooms in a folder of .jsonl files, and print its scores."""
    try:
        rooms = read_rooms(folder)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    encoder = load_encoder(model)
    encoder.CACHED_TEXTS = _REMEMBERED_TEXTS
    with one_blas_thread():
        probes = find_probes(encoder, Random(seed))
        examples = draw_examples(rooms, encoder, probes, seed)
        weights = Weights(probes, train(examples, seed))
        if output:
            output.mkdir(parents=True, exist_ok=True)
            weights.save(output / weights_name(encoder.name))
        scores = {
            "Plain elbow": [score(room, None, encoder) for room in rooms],
            "Agreement elbow, fitted": [score(room, weights, encoder) for room in rooms],
        }
        if validate:
            scores["Agreement elbow, cross-validated"] = cross_validate(rooms, examples, probes, encoder, seed)
    click.echo(table(rooms, scores))


if __name__ == "__main__":
    fit()
