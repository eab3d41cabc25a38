"""A job's distinct answers, ready for a method, and what a method makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ideastack_formats.items import Item, id_order
from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.codebook.clauses import clauses
from ideastack_models.codebook.codes import examples_of
from ideastack_models.encoders import Encoder
from ideastack_models.text.cleaning import bare, clean, fold
from ideastack_models.text.vocabulary import Vocabulary
from ideastack_models.text.wording import wording


@dataclass(frozen=True)
class Corpus:
    """Row i of each field is one distinct, readable text. Rows are sorted, so the order of arrival is forgotten."""

    texts: list[str]  # As cleaned.
    items: list[list[Item]]  # The items that fold to each text.
    wordings: list[str]  # The texts as the encoder reads them.
    vectors: Floats  # Of the wordings.
    left_out: list[Item]  # Blank, ignored or unreadable.
    prompt: str  # As cleaned; "" for none.
    prompt_vector: Floats  # Zero for none.
    encoder: Encoder

    @cached_property
    def counts(self) -> Ints:
        return np.array([len(items) for items in self.items], dtype=np.intp)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.wordings, self.prompt)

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
        # Rounded, so that the two members of a pair tie and keep their order.
        return cosines.round(3)


@dataclass(frozen=True)
class Grouping:
    """A label for each row of a corpus. A row at -1 is ungrouped, unless several items share its text."""

    labels: Ints
    names: dict[int, str] = field(default_factory=dict)  # For labels that the method names itself.
    # Given the finished groups and each one's rows, the result's `details`.
    details: Callable[[Sequence[Group], Sequence[Ints]], dict[str, Any]] = lambda groups, rows: {}


def to_encode(texts: Iterable[str], prompt: str | None, options: Options) -> list[str]:
    """What grouping will ask the encoder for on account of these answers, so that workers can start early."""
    question = clean(prompt or "")
    wordings = {wording(clean(text), question) for text in texts}
    if options.mentions:
        wordings |= {clause for text in wordings for clause in clauses(text)}
    return list(wordings - {""})


def to_encode_once(prompt: str | None, options: Options) -> list[str]:
    """Likewise, on account of the prompt and the options."""
    question = clean(prompt or "")
    names = (wording(clean(name)) for name in options.seed_names)
    return list({question, *names, *(example.wording for example in examples_of(options.seeds, question))} - {""})


def gather(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Corpus:
    """Clean, fold, sort and encode the texts, given by id."""
    ignored = {bare(fold(clean(text))) for text in options.ignore}
    spelling: dict[str, tuple[bool, str]] = {}  # A shout comes last: it has lost the dots of Turkish.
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
            typed = item.text.isupper(), cleaned
            spelling[key] = min(typed, spelling.get(key, typed))
    keys = sorted(folded)
    question = clean(prompt or "")
    wordings = {key: wording(spelling[key][1], question) for key in keys}
    vectors = encoder.encode([*wordings.values(), question])
    readable = vectors[:-1].any(axis=1)
    left_out += [item for row in np.flatnonzero(~readable) for item in folded[keys[row]]]
    keys = [keys[row] for row in np.flatnonzero(readable).tolist()]
    return Corpus(
        texts=[spelling[key][1] for key in keys],
        wordings=[wordings[key] for key in keys],
        items=[folded[key] for key in keys],
        vectors=_keep_rows(vectors, np.flatnonzero(readable)),
        left_out=left_out,
        prompt=question,
        prompt_vector=vectors[-1],
        encoder=encoder,
    )


def _keep_rows(vectors: Floats, rows: Ints) -> Floats:
    """In place: a large job's vectors are most of the worker's memory."""
    if len(rows) and rows[-1] >= len(rows):
        for part in chunks(len(rows)):
            vectors[part] = vectors[rows[part]]
    return vectors[: len(rows)]
