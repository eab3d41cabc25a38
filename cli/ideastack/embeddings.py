"""The caller's own vectors: checked, scaled, and put in an encoder's place."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils import murmurhash3_32

from ideastack_formats.items import texts_by_id
from ideastack_formats.jobs import NewJob
from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats, chunks, unit
from ideastack_models.encoders import Encoder, load_encoder
from ideastack_models.encoders.given import GivenEncoder, GivenVectors
from ideastack_models.methods.elbow.weights import recognise
from ideastack_models.text.cleaning import clean

# Wider rows, such as TF-IDF's, are hashed down to this, which moves a cosine by about 0.02.
MAX_WIDTH = 2048


def as_vectors(given: Any, count: int | None = None, field: str = "embeddings") -> Floats:
    """Unit rows, `count` of them if that is given. A row of zeros stays one."""
    table = _as_table(given, field)
    if table.ndim == 1 and table.shape[0] == 0 and not count:
        return np.zeros((0, 1), np.float32)
    if table.ndim != 2 or not table.shape[1]:
        raise IdeastackError(f"Give a row of numbers for each item; this has the shape {table.shape}", field=field)
    height, width = table.shape
    if count is not None and height != count:
        raise IdeastackError(f"Give a row for each item; the items are {count:,}, and the rows {height:,}", field=field)
    hashing = _hashing(width) if width > MAX_WIDTH else None
    vectors = np.zeros((height, min(width, MAX_WIDTH)), np.float32)
    for part in chunks(height):
        rows = table[part].astype(np.float64)
        if hashing is not None:
            rows = rows @ hashing
        rows = rows.toarray() if issparse(rows) else rows
        if len(faulty := np.flatnonzero(~np.isfinite(rows).all(axis=1))):
            raise IdeastackError(
                f"Row {part.start + faulty[0]} has a NaN or an infinity; for a missing item, give zeros", field=field
            )
        # First to the scale of one, since single precision would lose very large and very small numbers.
        largest = np.abs(rows).max(axis=1, keepdims=True)
        vectors[part] = unit((rows / np.where(largest > 0, largest, 1)).astype(np.float32))
    return vectors


def encoder_of(vectors: Floats, wordings: Sequence[str], job: NewJob) -> Encoder:
    """A model is loaded only if an option has texts of its own to encode, and the caller has named it."""
    if not job.options.traits.groups_items:
        raise IdeastackError("Topics group words, and these are the vectors of whole texts", field="embeddings")
    if not (option := _needs_model(job)):
        given = GivenVectors(wordings, vectors, None)
        given.stand_in_for(clean(job.prompt or ""))
        return GivenEncoder(given, recognise(given.vectors))
    if job.options.model is None:
        raise IdeastackError(
            "This needs vectors of texts that are not among the items. Name the model that made your embeddings, "
            "as `model`",
            field=f"options.{option}",
        )
    model = load_encoder(job.options.model)
    if not len(vectors):
        return model
    if model.backend.dimensions != vectors.shape[1]:
        widths = f"{vectors.shape[1]:,} columns, and the model's have {model.backend.dimensions:,}"
        raise IdeastackError(f"These vectors have {widths}", field="embeddings")
    return GivenEncoder(GivenVectors(wordings, vectors, model), model.signature)


def _needs_model(job: NewJob) -> str | None:
    """The option that does. Seeds can do without, if their examples are among the items."""
    if seeds := job.options.seeds:
        texts = {clean(text) for text in texts_by_id(job.items).values()}
        if not all(seed.examples and texts.issuperset(map(clean, seed.examples)) for seed in seeds):
            return "seed_groups"
    return "mentions" if job.options.mentions else "candidates" if job.options.candidates else None


def _as_table(given: Any, field: str) -> Any:
    try:
        table = csr_array(given) if issparse(given) else np.asarray(_on_host(given))
        if table.dtype == object and table.ndim:  # A column of vectors, or a frame of mixed kinds.
            table = np.array(table.tolist())
    except TypeError, ValueError:
        table = None
    if table is None or table.dtype.kind not in "biuf":
        raise IdeastackError("Give a row of numbers for each item, all of one length and none missing", field=field)
    return table


def _on_host(given: Any) -> Any:
    """numpy cannot read a tensor that is on a GPU, has a gradient, or is in bfloat16."""
    if isinstance(given, list | tuple):
        return [_on_host(row) if hasattr(type(row), "detach") else row for row in given]
    for step in ("detach", "cpu", "float") if hasattr(type(given), "detach") else ():
        given = getattr(given, step)() if hasattr(given, step) else given
    readable = hasattr(given, "__array__") or not hasattr(given, "numpy")
    return given if readable else given.numpy()


def _hashing(width: int) -> csr_array:
    """Adds each column, with a sign, to one of MAX_WIDTH: the same on every machine."""
    hashes = murmurhash3_32(np.arange(width, dtype=np.int32))
    return csr_array((np.where(hashes < 0, -1.0, 1.0), hashes % MAX_WIDTH, np.arange(width + 1)), (width, MAX_WIDTH))
