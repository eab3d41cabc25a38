"""Runs the command's job, here or through a service, and shows its progress."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

import ideastack
from ideastack_formats.items import Item
from ideastack_formats.results import Result

PATIENCE = 1.0  # Seconds. A job that ends sooner shows no bar.


def run_here(items: Sequence[str | Item], prompt: str | None, options: dict[str, Any]) -> Result:
    from ideastack_models.encoders import load_encoder

    encoder = load_encoder(options.get("model"))
    with _progress() as show:
        encoder.on_progress = lambda done, total: show(done / max(total, 1))
        try:
            return ideastack.group(items, prompt=prompt, **options)
        finally:
            encoder.on_progress = None


def run_through(url: str, items: Sequence[str | Item], prompt: str | None, options: dict[str, Any]) -> Result:
    with ideastack.Client(url) as client:
        job = client.submit(items, prompt=prompt, **options)
        click.echo(f"On the board: {job.link}", err=True)
        with _progress() as show:
            for state in job.follow():
                show(state.progress)
        return job.wait()


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A function that takes the share done, and draws it on standard error if that is a terminal."""
    shown_from = time.monotonic() + PATIENCE
    bars: list[Callable[[float], None]] = []

    def show(share: float) -> None:
        if not bars and time.monotonic() >= shown_from and sys.stderr.isatty():
            bars.append(_bar(stack))
        for bar in bars:
            bar(share)

    with ExitStack() as stack:
        yield show


def _bar(stack: ExitStack) -> Callable[[float], None]:
    from rich.console import Console
    from rich.progress import Progress

    progress = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
    task = progress.add_task("Encoding", total=1)

    def update(share: float) -> None:
        # rich calls a full bar finished, but the grouping only starts then.
        progress.update(task, completed=min(share, 0.99), description="Encoding" if share < 1 else "Grouping")

    return update
