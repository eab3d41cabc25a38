"""Takes out what a job's texts share, which leaves what tells them apart."""

import numpy as np

from ideastack_models.arrays import Floats, unit

# With 0 to 10, labelled rooms score the same; with 0, two synonyms alone in a room become opposites.
IMAGINED_TEXTS = 10


def centre(vectors: Floats, prompt_vector: Floats, mean: Floats | None = None) -> Floats:
    """Unit vectors without the prompt's direction and the mean: their own, unless another is given."""
    offsets = vectors - (vectors.mean(axis=0) if mean is None else mean)
    if prompt_vector.any():
        offsets -= np.outer(offsets @ prompt_vector, prompt_vector)
    return unit(offsets)


def gentle_mean(vectors: Floats) -> Floats:
    """As if there were also a few unrelated texts. A tiny job stays nearly as it was, so one threshold suits all."""
    mean: Floats = vectors.sum(axis=0) / (len(vectors) + IMAGINED_TEXTS)
    return mean
