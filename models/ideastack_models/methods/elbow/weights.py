"""What is fitted for an encoder, and how its file is found."""

import os
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np

from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats, logistic, unit
from ideastack_models.encoders import Encoder

SHIPPED = Path(__file__).with_name("fitted")
ANY_ENCODER = SHIPPED / "any-encoder.npz"  # Has no probes, so it serves every encoder that has no weights of its own.
SAME_ENCODER = 0.97  # The mean cosine of two signatures. An export and its float32 original reach 0.99.
# The cosine of a room's mean vector and a signature's. With the same encoder, labelled rooms have 0.28 or more.
SAME_SPACE = 0.2


@dataclass(frozen=True)
class Probe:
    """A logistic regression. The last row of `weights` is the intercept."""

    weights: Floats

    def log_odds(self, inputs: Floats) -> Floats:
        odds: Floats = inputs @ self.weights[:-1] + self.weights[-1]
        return odds

    def chance(self, inputs: Floats) -> Floats:
        return logistic(self.log_odds(inputs))


@dataclass(frozen=True)
class Probes:
    """Linear readings of an encoder's vectors. Found from model-written lists, they hold in all its languages."""

    meanings: Floats  # Projects to where one concern is one place, whatever its wording, form and language.
    topics: Floats  # Projects to how much a text is about each of many subjects.
    leanings: Floats  # Projects on the directions in which opposites differ.
    opposed: Probe  # Of a pair.
    unknown: Probe  # Whether a text is no word that the encoder knows.
    non_answer: Probe  # Whether it says "no idea" or "nothing".
    stance: Probe  # A column each for keep, stop, start and none of them.

    @classmethod
    def of(cls, arrays: dict[str, Floats]) -> Self:
        return cls(**{f.name: Probe(arrays[f.name]) if f.type is Probe else arrays[f.name] for f in fields(cls)})  # type: ignore[arg-type]

    @classmethod
    def none(cls, dimensions: int) -> Self:
        """Projections that change nothing, and probes that find nothing."""

        def never(*shape: int) -> Probe:
            weights = np.zeros((shape[0] + 1, *shape[1:]), np.float32)
            weights[-1] = -10
            return Probe(weights)

        same, flat = np.eye(dimensions, dtype=np.float32), np.zeros((dimensions, 1), np.float32)
        return cls(same, same, flat, never(6), never(dimensions), never(dimensions), never(dimensions, 4))

    def arrays(self) -> dict[str, Floats]:
        return {name: part.weights if isinstance(part, Probe) else part for name, part in vars(self).items()}


@dataclass(frozen=True)
class Weights:
    probes: Probes
    features: list[str]  # The pair model's inputs.
    hidden: Floats  # A row for each unit: its weights, then its bias.
    output: Floats
    source: str = "These weights"

    def check_features(self, features: list[str]) -> None:
        if features != self.features:
            raise _outdated(self.source)

    def save(self, path: Path, encoder: Encoder | None) -> None:
        """Without an encoder, only the pair model is kept."""
        arrays: dict[str, Any] = {"features": self.features, "hidden": self.hidden, "output": self.output}
        if encoder:
            fitted = {"signature": encoder.signature, **self.probes.arrays()}
            arrays |= {name: array.astype(np.float16) for name, array in fitted.items()}
        np.savez_compressed(path, **arrays)


def weights_for(encoder: Encoder) -> Weights:
    """Those fitted for this encoder's vectors, whatever the names: from IDEASTACK_WEIGHTS, else from the package."""
    return weights_of(encoder.signature)


def weights_of(signature: Floats) -> Weights:
    return _find(signature.tobytes(), signature.shape[1], os.environ.get("IDEASTACK_WEIGHTS"))


def recognise(vectors: Floats) -> Floats | None:
    """The signature of the fitted encoder that made these vectors, if any did: all of an encoder's lean one way."""
    mean = unit(vectors.sum(axis=0))
    fitting = (
        each for each in map(_signature, _fitted(os.environ.get("IDEASTACK_WEIGHTS"))) if each.shape[1:] == mean.shape
    )
    scored = [(float(unit(each.mean(axis=0)) @ mean), each) for each in fitting]
    cosine, signature = max(scored, key=lambda pair: pair[0], default=(0, None))
    return signature if cosine > SAME_SPACE else None


@lru_cache(maxsize=4)
def _find(signature: bytes, dimensions: int, own_folder: str | None) -> Weights:
    ours = np.frombuffer(signature, np.float32).reshape(-1, dimensions)
    path = next((path for path in _fitted(own_folder) if _is_for(path, ours)), ANY_ENCODER)
    with np.load(path) as file:
        features = file["features"].tolist()
        arrays = {name: file[name].astype(np.float32) for name in file if name != "features"}
    probes = Probes.none(dimensions) if path == ANY_ENCODER else Probes.of(arrays)
    return Weights(probes, features, arrays["hidden"], arrays["output"], path.name)


def _fitted(own_folder: str | None) -> list[Path]:
    if own_folder and not Path(own_folder).is_dir():
        raise IdeastackError("IDEASTACK_WEIGHTS names no folder", status=503)
    folders = [Path(own_folder), SHIPPED] if own_folder else [SHIPPED]
    return [path for folder in folders for path in sorted(folder.glob("*.npz")) if path != ANY_ENCODER]


def _signature(path: Path) -> Floats:
    try:
        with np.load(path) as file:
            signature: Floats = file["signature"].astype(np.float32)
    except KeyError, ValueError, EOFError, BadZipFile:
        raise _outdated(path.name) from None
    return signature


def _is_for(path: Path, signature: Floats) -> bool:
    theirs = _signature(path)
    return theirs.shape == signature.shape and float((theirs * signature).sum(axis=1).mean()) > SAME_ENCODER


def _outdated(source: str) -> IdeastackError:
    return IdeastackError(
        f"{source}, in IDEASTACK_WEIGHTS, was not fitted by this release. Replace it: "
        "python -m ideastack_models.fitting ROOMS_DIR --model MODEL --output FOLDER",
        status=503,
    )
