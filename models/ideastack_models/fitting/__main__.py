"""python -m ideastack_models.fitting [ROOMS] [--model NAME] [--output FOLDER] [--cross-validate]"""

from pathlib import Path
from random import Random

import click

from ideastack_formats.problems import IdeastackError
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.fitting.data import read_rooms, written_rooms
from ideastack_models.fitting.evaluation import held_out, score, table
from ideastack_models.fitting.probes import find_probes
from ideastack_models.fitting.training import draw_examples, train
from ideastack_models.methods.elbow.weights import ANY_ENCODER, Probes

_REMEMBERED_TEXTS = 200_000  # Every room is read several times.
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="[ROOMS]", type=_FOLDER, required=False)
@click.option("--model", default="default", help="The encoder to fit weights for.")
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), help="The folder to save them in.")
@click.option("--cross-validate", "validate", is_flag=True, help="Also score each suite by a fit that left it out.")
@click.option("--any-encoder", is_flag=True, help="Fit without probes: the package's weights for unknown encoders.")
@click.option("--seed", default=0, type=click.IntRange(min=0))
def fit(folder: Path | None, model: str, output: Path | None, validate: bool, any_encoder: bool, seed: int) -> None:
    """Fit the pair model to the package's model-written rooms, and to those in a folder of .jsonl files."""
    try:
        given = read_rooms(folder) if folder else []
        encoder = load_encoder(model)
    except (ValueError, IdeastackError) as error:
        raise click.ClickException(str(error)) from None
    written = [room for room in written_rooms() if room.suite not in {own.suite for own in given}]
    encoder.CACHED_TEXTS = _REMEMBERED_TEXTS
    with one_blas_thread():
        probes = Probes.none(encoder.backend.dimensions) if any_encoder else find_probes(encoder, Random(seed))
        examples = draw_examples(given, written, encoder, probes, seed)
        weights = train(examples, probes, seed)
        if output:
            output.mkdir(parents=True, exist_ok=True)
            name = ANY_ENCODER.name if any_encoder else f"{Path(encoder.name).name}.npz"
            weights.save(output / name, None if any_encoder else encoder)
        for rooms in filter(None, [given, written]):
            scores = {"Fitted": [score(room, weights, encoder) for room in rooms]}
            if validate:
                scores["Held out"] = held_out(rooms, examples, probes, encoder, seed)
            click.echo(f"{table(rooms, scores)}\n")


if __name__ == "__main__":
    fit()
