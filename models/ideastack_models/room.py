"""A job's distinct answers, ready for a method, and what a method makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ideastack_formats.items import Item, id_order
from ideastack_formats.options import Options
from ideastack_formats.results import Group
from ideastack_models.arrays import Floats, Ints
from ideastack_models.cleaning import clean, fold
from ideastack_models.encoders import Encoder


@dataclass(frozen=True)
class Room:
    """Row i of each field is one distinct, readable text. Rows are sorted, so the order of arrival is forgotten."""

    texts: list[str]  # As cleaned.
    items: list[list[Item]]  # The items that fold to each text.
    vectors: Floats
    left_out: list[Item]  # Blank, ignored or unreadable.
    prompt: str  # As cleaned; "" for none.
    prompt_vector: Floats  # Zero for none.
    encoder: Encoder

    @property
    def counts(self) -> Ints:
        return np.array([len(items) for items in self.items], dtype=np.intp)


@dataclass(frozen=True)
class Grouping:
    """A label for each row of a room. A row at -1 is ungrouped, unless several items share its text."""

    labels: Ints
    names: dict[int, str] = field(default_factory=dict)  # For labels that the method names itself.
    # Given the finished groups and each one's rows, the result's `details`.
    details: Callable[[Sequence[Group], Sequence[Ints]], dict[str, Any]] = lambda groups, rows: {}


def to_encode(texts: Iterable[str], prompt: str | None, options: Options) -> list[str]:
    """What grouping will ask the encoder for on account of these texts, so that workers can start early."""
    return list({clean(text) for text in [*texts, prompt or ""]} - {""})


def gather(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Room:
    """Clean, fold, sort and encode the texts, given by id."""
    ignored = {"", *(fold(clean(text)) for text in options.ignore)}
    spelling: dict[str, str] = {}
    folded: dict[str, list[Item]] = {}
    left_out = []
    for id in sorted(texts, key=id_order):
        item = Item(id=id, text=texts[id])
        cleaned = clean(item.text)
        key = fold(cleaned)
        if key in ignored:
            left_out.append(item)
        else:
            folded.setdefault(key, []).append(item)
            spelling[key] = min(cleaned, spelling.get(key, cleaned))
    keys = sorted(folded)
    question = clean(prompt or "")
    vectors = encoder.encode([*(spelling[key] for key in keys), question])
    readable = vectors[:-1].any(axis=1)
    left_out += [item for row in np.flatnonzero(~readable) for item in folded[keys[row]]]
    keys = [keys[row] for row in np.flatnonzero(readable)]
    return Room(
        texts=[spelling[key] for key in keys],
        items=[folded[key] for key in keys],
        vectors=vectors[:-1] if readable.all() else vectors[:-1][readable],
        left_out=left_out,
        prompt=question,
        prompt_vector=vectors[-1],
        encoder=encoder,
    )
