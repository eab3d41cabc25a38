"""Grouping in this process."""

from collections.abc import Iterable
from typing import Any

from ideastack.inputs import as_items, as_plain
from ideastack_formats.items import texts_by_id
from ideastack_formats.jobs import NewJob
from ideastack_formats.problems import validating
from ideastack_formats.results import Result
from ideastack_models.encoders import load_encoder
from ideastack_models.pipeline import group_texts


def group(items: Iterable[Any], *, prompt: str | None = None, **options: Any) -> Result:
    """Put texts into named groups.

    `items` are strings, or `{"id", "text"}` mappings; a pandas Series or a numpy array will do. `prompt` is the
    question that they answer. Raises `IdeastackError`, which names the argument at fault.
    """
    with validating():
        job = NewJob.model_validate({"items": as_items(items), "prompt": prompt, "options": as_plain(options)})
    texts = texts_by_id(job.items)
    return group_texts(texts, job.prompt, job.options, load_encoder(job.options.model)).in_order_of(texts)
