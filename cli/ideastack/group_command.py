"""`ideastack group`. Its imports wait until it runs, so that `--help` is quick."""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--column", metavar="NAME|N", help="The answers' column, by name in any case or by number from 1.")
@click.option("--encoding", metavar="E", help="The file's encoding, such as cp1252 or utf-16.  [default: UTF-8]")
@click.option("--sheet", metavar="NAME|N", help="The workbook's sheet, if several have data.")
@click.option("--header-rows", metavar="N", type=int, help="How many rows lie above the first answer, if unclear.")
@click.option("--question", metavar="TEXT|N", help="The question to take, if there is a row for each; 0 takes all.")
@click.option("--prompt", help="The question that was answered.")
@click.option(
    "--method", metavar="NAME", help="elbow (the default), kmeans, threshold, ward, topics, kwikbucks or hdbscan."
)
@click.option("--option", "pairs", metavar="NAME=VALUE", multiple=True, help="Such as detail=1 or model=fast.")
@click.option(
    "--format",
    type=click.Choice(["table", "json", "csv", "xlsx", "svg"], case_sensitive=False),
    help="svg is ward's dendrogram or the topics chart.  [default: by --output's suffix, else table]",
)
@click.option("--output", type=click.Path(dir_okay=False, readable=False, path_type=Path), help="Write to this file.")
@click.option("--url", metavar="URL", help="Group through the service at this address, and print the board's link.")
def group(
    file: str,
    prompt: str | None,
    method: str | None,
    pairs: tuple[str, ...],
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

    options = parse_options(pairs, method)
    destination = Destination.checked(output, format, file, options.get("method"))
    with naming_flags(), validating():
        table = read_path(file, Choices.model_validate(choices))
    if table.header or table.width > 1:
        click.echo(f"Read {table.summary}", err=True)
    prompt = table.prompt if prompt is None else prompt
    result = run_through(url, table.items, prompt, options) if url else run_here(table.items, prompt, options)
    destination.write(result, table)
