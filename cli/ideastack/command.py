"""The `ideastack` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import os
import sys
from pathlib import Path

import click

from ideastack.group_command import group
from ideastack.vectors_command import train_vectors

_host = click.option("--host", default="127.0.0.1", show_default=True, help="Beyond loopback, set IDEASTACK_API_KEYS.")
_port = click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))


@click.group(commands=[group, train_vectors])
@click.version_option(package_name="ideastack")
def command() -> None:
    """Put short answers into named groups, as a person would."""


@command.command()
@_host
@_port
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="Where Redis keeps the jobs.")
@click.option("--workers", type=click.IntRange(1), help="The most processes for each queue.  [default: the cores]")
@click.option("--example", is_flag=True, help="Send an example round through, and print its groups.")
@click.option("--share", is_flag=True, help="Let phones on the local network join, and print the host's link.")
def serve(host: str, port: int, data: Path | None, workers: int | None, example: bool, share: bool) -> None:
    """Run Redis, the API and the workers on this machine."""
    from ideastack.serve import serve

    serve(host, port, data, workers, example, share)


@command.command()
@_host
@_port
def api(host: str, port: int) -> None:
    """Run the API alone."""
    from ideastack.preflight import check_address
    from ideastack_api.server import run_api
    from ideastack_jobs.config.settings import load_settings

    settings = load_settings()
    check_address(settings, host, port)
    run_api(settings, host, port)


@command.command()
@click.option("--queue", type=click.Choice(["live", "bulk", "deliver"]), help="[default: a worker for each]")
@click.option("--processes", default=1, show_default=True, type=click.IntRange(1))
@click.option("--autoscale", is_flag=True, help="Run from one process up to --processes, as the load asks.")
@click.option("--alive-file", type=click.Path(path_type=Path), help="Touched each second, for a health check.")
def worker(queue: str | None, processes: int, autoscale: bool, alive_file: Path | None) -> None:
    """Run workers alone."""
    if alive_file and not queue:
        raise click.UsageError("--alive-file speaks for one worker, so it needs --queue")
    from ideastack.preflight import export_ahead, warn_about_redis, warn_about_secrets
    from ideastack_jobs.config.logs import configure_logs
    from ideastack_jobs.config.settings import load_settings

    settings = load_settings()
    configure_logs(settings.log_level)
    if queue != "deliver":
        export_ahead(settings.models[0])
    if queue:
        from ideastack_worker.app import run_worker

        if queue == "live":
            warn_about_redis(settings)
        if queue == "deliver":
            warn_about_secrets(settings)
        sys.exit(run_worker(settings, queue, processes, autoscale, alive_file))
    from ideastack.supervision import supervised, workers

    with supervised(workers(processes, autoscale)) as supervisor:
        supervisor.wait()


@command.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def watch_disk(folder: Path) -> None:
    """Have new work refused before FOLDER, where Redis writes, is full."""
    from ideastack_jobs import disk
    from ideastack_jobs.config.settings import load_settings
    from ideastack_jobs.scripts import Scripts

    disk.watch_disk(Scripts(load_settings().redis_url, timeout=2), folder)


@command.command()
@click.argument("model", default="default")
def export_model(model: str) -> None:
    """Download a model and export it to ONNX, ahead of its first use."""
    from ideastack.preflight import export_ahead

    click.echo(export_ahead(model) or f"{model} needs no export")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Grouping uses one, and the others would spin.
    try:
        command(prog_name="ideastack")
    except ValueError as error:
        from ideastack_formats.problems import IdeastackError

        if not isinstance(error, IdeastackError):
            raise
        sys.exit(f"Error: {error}")
