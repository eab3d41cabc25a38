"""`ideastack group`. Its imports wait until it runs, so that `--help` is quick."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ideastack_formats.tables import Table
    from ideastack_formats.tables.codebooks import Codebook

_CURES = {
    "column": "Head the answers' column `example`, or as it is headed in the input",
    "sheet": "Call the one with the codes `Answers`",
    "encoding": "Save it as xlsx, or as CSV in UTF-8",
}


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--column", metavar="NAME|N", help="The answers' column, by name in any case or by number from 1.")
@click.option("--encoding", metavar="E", help="The file's encoding, such as cp1252 or utf-16.  [default: UTF-8]")
@click.option("--sheet", metavar="NAME|N", help="The workbook's sheet, if several have data.")
@click.option("--header-rows", metavar="N", type=int, help="How many rows lie above the first answer, if unclear.")
@click.option("--question", metavar="TEXT|N", help="The question to take, if there is a row for each; 0 takes all.")
@click.option("--prompt", help="The question that was answered.")
@click.option(
    "--method", metavar="NAME", help="elbow (the default), kmeans, threshold, ward, topics, kwikbucks, hdbscan or chat."
)
@click.option(
    "--option", "pairs", metavar="NAME=VALUE", multiple=True, help="Such as detail=1, themes=true or mentions=true."
)
@click.option("--codebook", metavar="FILE", help="Start from the groups of an earlier export, or a table of codes.")
@click.option("--by", metavar="NAME|N", help="A column whose values divide the summary, in xlsx or markdown.")
@click.option(
    "--format",
    type=click.Choice(["table", "json", "csv", "xlsx", "markdown", "svg"], case_sensitive=False),
    help="markdown is a summary; svg is ward's dendrogram or the topics chart.  "
    "[default: by --output's suffix, else table]",
)
@click.option("--output", type=click.Path(dir_okay=False, readable=False, path_type=Path), help="Write to this file.")
@click.option("--url", metavar="URL", help="Group through the service at this address, and print the board's link.")
def group(
    file: str,
    prompt: str | None,
    method: str | None,
    pairs: tuple[str, ...],
    codebook: str | None,
    by: str | None,
    format: str | None,
    output: Path | None,
    url: str | None,
    **choices: str | int | None,
) -> None:
    """Group the answers in FILE: lines, CSV, TSV, xlsx, JSON or JSON Lines. `-` is standard input."""
    from ideastack.destination import Destination
    from ideastack.option_pairs import parse_options
    from ideastack.runs import run_here, run_through
    from ideastack_formats.problems import validating
    from ideastack_formats.tables import Choices, naming_flags, read_path
    from ideastack_formats.tables.summaries import Segments
    from ideastack_formats.tables.writing import check_by

    with naming_flags(), validating():
        table = read_path(file, Choices.model_validate(choices))
    codes = None if codebook is None else _read_codebook(codebook, table, choices["column"])
    options = parse_options(pairs, method, codes)
    destination = Destination.checked(output, format, file, codebook, options.get("method"))
    if by:
        with naming_flags():
            check_by(destination.format, has_table=True, of_words=options.get("method") == "topics")
            Segments.of(table, by)
    if table.header or table.width > 1:
        click.echo(f"Read {table.summary}", err=True)
    if codes:
        click.echo(f"The codebook has {codes.summary}", err=True)
    prompt = table.prompt if prompt is None else prompt
    result = run_through(url, table.items, prompt, options) if url else run_here(table.items, prompt, options)
    destination.write(result, table, by)


def _read_codebook(path: str, table: Table, column: object) -> Codebook:
    """The flags are about the input, so what is unclear here is cured in the file."""
    from ideastack_formats.problems import IdeastackError
    from ideastack_formats.tables.codebooks import read_codebook
    from ideastack_formats.tables.reading import read_bytes

    hints = [*table.labels[table.chosen], *([str(column)] if column else [])]
    try:
        return read_codebook(read_bytes(path), path, hints=hints)
    except IdeastackError as error:
        detail = str(error).removeprefix("file: ").removeprefix(f"{error.field}: ")
        if error.field in _CURES:
            detail = f"{detail.partition('. Choose the')[0]}. {_CURES[error.field]}"
        raise IdeastackError(detail, field="--codebook") from None
