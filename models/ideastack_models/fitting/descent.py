"""Fits one small network by Adam. scikit-learn's cannot lower Adam's step as it goes, and takes longer."""

import numpy as np
from scipy.special import expit

from ideastack_models.arrays import Floats

# Chosen by cross-validation. A wider or longer fit scores higher on its own rooms, and lower on others.
UNITS = 16
STEPS = 1800
BATCH = 1024
FIRST_STEP = 0.015  # It falls evenly to 0.
PENALTY = 2e-4
_SLOPE_MEMORY, _SIZE_MEMORY = 0.9, 0.999  # Adam's usual.


def descend(inputs: Floats, targets: Floats, weights: Floats, generator: np.random.Generator) -> list[Floats]:
    """For standardised inputs: the hidden units' weights and biases, then the output's. The loss is the log loss."""
    width = inputs.shape[1]
    start = generator.normal(0, width**-0.5, (width, UNITS)), [0] * UNITS, generator.normal(0, UNITS**-0.5, UNITS), [0]
    parts = [np.array(part, np.float32) for part in start]
    slopes, sizes = ([np.zeros_like(part) for part in parts] for _ in range(2))
    hidden, biases, output, intercept = parts
    for step in range(1, STEPS + 1):
        rows = generator.integers(len(inputs), size=BATCH)
        batch = inputs.take(rows, axis=0)
        units = np.maximum(batch @ hidden + biases, 0)
        errors = (expit(units @ output + intercept) - targets[rows]) * weights[rows] / BATCH
        blame = errors[:, None] * output * (units > 0)
        gradients = (
            batch.T @ blame + PENALTY * hidden,
            blame.sum(axis=0),
            errors @ units + PENALTY * output,
            errors.sum(keepdims=True),
        )
        length = FIRST_STEP * (1 - step / STEPS) * (1 - _SIZE_MEMORY**step) ** 0.5 / (1 - _SLOPE_MEMORY**step)
        for part, gradient, slope, size in zip(parts, gradients, slopes, sizes, strict=True):
            slope += (1 - _SLOPE_MEMORY) * (gradient - slope)
            size += (1 - _SIZE_MEMORY) * (gradient**2 - size)
            part -= length * slope / (np.sqrt(size) + 1e-8)
    return parts
