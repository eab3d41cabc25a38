"""What is fitted for an encoder, and where it is kept."""

import os
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ideastack_models.arrays import Floats
from ideastack_models.encoders import Encoder


@dataclass(frozen=True)
class Probes:
    """Directions among an encoder's vectors, found from model-written words."""

    topics: Floats  # A column for each everyday topic.
    manner: Floats  # Orthonormal columns along which one idea varies with its wording and its language.
    damping: Floats  # How much of each of those to take away.
    garble: Floats  # Positive on misspelt words; the last entry is the intercept.

    def garbled(self, vectors: Floats) -> Floats:
        """The log-odds that each text is no word that the encoder knows."""
        odds: Floats = vectors @ self.garble[:-1] + self.garble[-1]
        return odds


Layers = list[Floats]  # A row for each unit: its weights, then its bias.


@dataclass(frozen=True)
class Weights:
    probes: Probes
    layers: Layers

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {name: array.astype(np.float16) for name, array in vars(self.probes).items()}
        np.savez_compressed(path, *self.layers, **arrays)


def weights_path(model: str) -> Path:
    """In IDEASTACK_WEIGHTS if that folder has the model's file, else among those that come with the package."""
    own = Path(os.environ.get("IDEASTACK_WEIGHTS") or Path(__file__).parent, weights_name(model))
    return own if own.exists() else Path(__file__).with_name(own.name)


def weights_name(model: str) -> str:
    return f"{Path(model).name}.npz"


def weights_for(encoder: Encoder) -> Weights | None:
    weights = _load(weights_path(encoder.name))
    return weights if weights and len(weights.probes.topics) == encoder.backend.dimensions else None


@cache
def _load(path: Path) -> Weights | None:
    if not path.exists():
        return None
    with np.load(path) as arrays:
        probes = Probes(*(arrays[field.name].astype(np.float32) for field in fields(Probes)))
        return Weights(probes, [arrays[name] for name in sorted(arrays) if name.startswith("arr_")])
