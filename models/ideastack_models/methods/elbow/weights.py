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


def weights_name(model: str) -> str:
    return f"{Path(model).name}.npz"


def weights_for(encoder: Encoder) -> Weights | None:
    """From IDEASTACK_WEIGHTS if that folder has the model's file, else from those that come with the package."""
    weights = _load(encoder.name, os.environ.get("IDEASTACK_WEIGHTS"))
    return weights if weights and len(weights.probes.topics) == encoder.backend.dimensions else None


@cache
def _load(model: str, own_folder: str | None) -> Weights | None:
    paths = (Path(folder, weights_name(model)) for folder in (own_folder, Path(__file__).parent) if folder)
    path = next(filter(Path.exists, paths), None)
    if path is None:
        return None
    with np.load(path) as arrays:
        probes = Probes(*(arrays[field.name].astype(np.float32) for field in fields(Probes)))
        return Weights(probes, [arrays[name] for name in sorted(arrays) if name.startswith("arr_")])
