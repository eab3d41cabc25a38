"""Grouping and encoding in this process."""

from collections.abc import Iterable
from typing import Any

from ideastack.inputs import as_items, as_plain
from ideastack_formats.items import texts_by_id
from ideastack_formats.jobs import NewJob
from ideastack_formats.problems import validating
from ideastack_formats.results import Result
from ideastack_models.arrays import Floats
from ideastack_models.encoders import load_encoder
from ideastack_models.pipeline import group_texts
from ideastack_models.text.cleaning import clean
from ideastack_models.text.wording import wording


def group(items: Iterable[Any], *, prompt: str | None = None, embeddings: Any = None, **options: Any) -> Result:
    """Put texts into named groups.

    `items` are strings, or `{"id", "text"}` mappings; a pandas Series or a numpy array will do. `prompt` is the
    question that they answer. `embeddings`, a row of numbers for each item, take the place of the model's.
    Raises `IdeastackError`, which names the argument at fault.
    """
    job = as_job(items, prompt, options)
    texts = texts_by_id(job.items)
    if embeddings is None:
        encoder = load_encoder(job.options.model)
    else:
        from ideastack.embeddings import as_vectors, encoder_of

        encoder = encoder_of(as_vectors(embeddings, len(texts)), wordings(texts.values(), job.prompt), job)
    return group_texts(texts, job.prompt, job.options, encoder).in_order_of(texts)


def encode(items: Iterable[Any], *, model: str | None = None, prompt: str | None = None) -> Floats:
    """The vectors that `group` works on: a unit row for each item, and zeros for a missing or blank one.

    With a `prompt`, an answer is read without the words that only repeat it.
    """
    job = as_job(items, prompt, {"model": model})
    return load_encoder(job.options.model).encode(wordings(texts_by_id(job.items).values(), job.prompt))


def as_job(items: Iterable[Any], prompt: str | None, options: dict[str, Any]) -> NewJob:
    with validating():
        return NewJob.model_validate({"items": as_items(items), "prompt": prompt, "options": as_plain(options)})


def wordings(texts: Iterable[str], prompt: str | None) -> list[str]:
    """The texts as the encoder reads them."""
    question = clean(prompt or "")
    return [wording(clean(text), question) for text in texts]
