"""`ideastack train-vectors`."""

from pathlib import Path

import click


@click.command("train-vectors")
@click.argument("file")
@click.option("--column", metavar="NAME|N", help="The texts' column, by name or by number from 1.")
@click.option("--encoding", help="The file's encoding; UTF-8 by default.")
@click.option("--sheet", metavar="NAME|N", help="The workbook's sheet, if several have data.")
@click.option("--header-rows", metavar="N", type=int, help="How many rows lie above the first text, if unclear.")
@click.option("--question", metavar="TEXT|N", help="The question to take, if there is a row for each; 0 takes all.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="vectors.bin",
    show_default=True,
    help="A Word2Vec file: binary if its name ends in .bin, else text.",
)
@click.option("--dimensions", type=click.IntRange(2, 1000), default=300, show_default=True)
@click.option("--min-count", type=click.IntRange(1), default=3, show_default=True, help="Rarer words get no vector.")
def train_vectors(file: str, output: Path, dimensions: int, min_count: int, **choices: str | int | None) -> None:
    """Train Word2Vec on a domain's texts. FILE is any file that `group` reads; - is standard input."""
    from ideastack_formats.problems import IdeastackError, validating
    from ideastack_formats.tables import Choices, naming_flags, read_path
    from ideastack_models.encoders.word_vectors import train_word_vectors

    try:
        with naming_flags(), validating():
            table = read_path(file, Choices.model_validate(choices))
        if not output.parent.is_dir():
            raise IdeastackError(f"There is no folder {output.parent}", field="--output")
        if file != "-" and output.exists() and output.samefile(file):
            raise IdeastackError("This is the file to train on", field="--output")
        click.echo(f"Training on {table.summary}", err=True)
        words = train_word_vectors(table.texts, output, dimensions=dimensions, min_count=min_count)
    except IdeastackError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote vectors for {words:,} words. Group with them: ideastack group FILE --option model={output}")
