"""A job's distinct answers, ready for a method, and what a method makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from ideastack_formats.items import Item, id_order
from ideastack_formats.models import ALIASES, full_name
from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.encoders import Encoder
from ideastack_models.encoders.registry import TORCH_PREFIX
from ideastack_models.text.cleaning import REMEMBERED, bare, clean, fold
from ideastack_models.text.numbers import in_digits
from ideastack_models.text.prompt_echo import gist
from ideastack_models.wording.nouns import in_english

# The plain elbow measures an encoder on these.
UNRELATED_WORDS = ["river", "budget", "spoon", "teacher", "engine", "yellow", "winter", "song"]


@dataclass(frozen=True)
class Corpus:
    """Row i of each field is one distinct, readable text. Rows are sorted, so the order of arrival is forgotten."""

    texts: list[str]  # As cleaned.
    items: list[list[Item]]  # The items that fold to each text.
    vectors: Floats  # Of each text `as_read`.
    left_out: list[Item]  # Blank, ignored or unreadable.
    prompt: str  # As cleaned; "" for none.
    prompt_vector: Floats  # Zero for none.
    encoder: Encoder
    readings: Mapping[str, str] = field(default_factory=dict)  # For the texts that `as_read` changes.

    @cached_property
    def counts(self) -> Ints:
        return np.array([len(items) for items in self.items], dtype=np.intp)

    def merged(self, originals: Ints) -> Self:
        """The room with each row's items moved to its original."""
        rows, copy_of = np.unique(originals, return_inverse=True)
        if len(rows) == len(originals):
            return self
        items: list[list[Item]] = [[] for _ in rows]
        for row, some in zip(copy_of.tolist(), self.items, strict=True):
            items[row] += some
        return replace(self, texts=[self.texts[row] for row in rows], items=items, vectors=self.vectors[rows])

    def totals(self, clusters: Sequence[Ints]) -> Floats:
        """For each cluster, the sum of its items' vectors."""
        rows, ends = np.concatenate(clusters), np.cumsum([0, *map(len, clusters)])
        shape = len(clusters), len(self.texts)
        totals: Floats = csr_array((self.counts[rows].astype(np.float32), rows, ends), shape) @ self.vectors
        return totals

    def typicality(self, clusters: Sequence[Ints]) -> Floats:
        """For each row in a cluster, its mean cosine to the cluster's items."""
        rows = np.concatenate(clusters)
        labels = np.repeat(np.arange(len(clusters)), [len(rows) for rows in clusters])
        means = self.totals(clusters) / np.bincount(labels, self.counts[rows]).astype(np.float32)[:, None]
        cosines = np.zeros(len(self.texts), np.float32)
        for part in chunks(len(rows)):
            cosines[rows[part]] = np.einsum("ij,ij->i", self.vectors[rows[part]], means[labels[part]])
        # Rounded, so that the two members of a pair tie and keep the room's order.
        return cosines.round(3)


@dataclass(frozen=True)
class Grouping:
    """A label for each row of a room. A row at -1 is ungrouped, unless several items share its text."""

    labels: Ints
    names: dict[int, str] = field(default_factory=dict)  # For labels that the method names itself.
    # Given the finished groups and each one's rows, the result's `details`.
    details: Callable[[Sequence[Group], Sequence[Ints]], dict[str, Any]] = lambda groups, rows: {}
    retyped: Sequence[int] = ()  # Rows that only repeat a better-typed one, and so make poor names.


def to_encode(texts: Iterable[str], prompt: str | None, options: Options) -> list[str]:
    """What grouping will ask the encoder for on account of these texts, so that workers can start early."""
    question, model = clean(prompt or ""), options.model or "default"
    seeds = {as_read(clean(seed), "", model) for seed in options.seed_groups}
    yardstick = UNRELATED_WORDS if options.method == "elbow" and not _is_standard(model) else []
    return list({question, *seeds, *yardstick, *(as_read(clean(text), question, model) for text in texts)} - {""})


@lru_cache(REMEMBERED)
def as_read(cleaned: str, prompt: str, model: str) -> str:
    """What the encoder is given for a cleaned text. It depends on no other answer, so it can be encoded on arrival."""
    text = in_digits(gist(cleaned, prompt))
    return in_english(text) if _is_standard(model) else text


@lru_cache(maxsize=16)
def _is_standard(model: str) -> bool:
    """Whether it is one of the two multilingual encoders that come with weights."""
    return full_name(model.removeprefix(TORCH_PREFIX)) in ALIASES.values()


def gather(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Corpus:
    """Clean, fold, sort and encode the texts, given by id."""
    ignored = {bare(fold(clean(text))) for text in options.ignore}
    spelling: dict[str, str] = {}
    folded: dict[str, list[Item]] = {}
    left_out = []
    for id in sorted(texts, key=id_order):
        item = Item(id=id, text=texts[id])
        cleaned = clean(item.text)
        key = fold(cleaned)
        if not key or (ignored and bare(key) in ignored):
            left_out.append(item)
        else:
            folded.setdefault(key, []).append(item)
            spelling[key] = min(cleaned, spelling.get(key, cleaned))
    keys = sorted(folded)
    question = clean(prompt or "")
    readings = {spelling[key]: as_read(spelling[key], question, encoder.name) for key in keys}
    vectors = encoder.encode([*readings.values(), question])
    readable = vectors[:-1].any(axis=1)
    left_out += [item for row in np.flatnonzero(~readable) for item in folded[keys[row]]]
    keys = [keys[row] for row in np.flatnonzero(readable).tolist()]
    return Corpus(
        texts=[spelling[key] for key in keys],
        items=[folded[key] for key in keys],
        vectors=_keep_rows(vectors, np.flatnonzero(readable)),
        left_out=left_out,
        prompt=question,
        prompt_vector=vectors[-1],
        encoder=encoder,
        readings={text: reading for text, reading in readings.items() if reading != text},
    )


def _keep_rows(vectors: Floats, rows: Ints) -> Floats:
    """In place: a large job's vectors are most of the worker's memory."""
    if len(rows) and rows[-1] >= len(rows):
        for part in chunks(len(rows)):
            vectors[part] = vectors[rows[part]]
    return vectors[: len(rows)]
