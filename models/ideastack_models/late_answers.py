"""What a model has to say about late answers, and about groups whose members have changed."""

from collections.abc import Iterable, Mapping

import numpy as np

from ideastack_formats.options import Options
from ideastack_formats.results import Result
from ideastack_models.arrays import Floats
from ideastack_models.encoders import Encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.pipeline import cohesion, group_texts
from ideastack_models.text.cleaning import clean
from ideastack_models.text.wording import wording

NEIGHBOURS = 1000  # Grouped in a tenth of a second.


def group_around(
    late: Mapping[str, str], texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder
) -> Result:
    """A fresh grouping of all `texts` or, in a large job, of the late ones and those nearest to them."""
    earlier = [id for id in texts if id not in late]
    if len(earlier) > NEIGHBOURS > len(late) > 0:
        newcomers = _vectors(late.values(), prompt, encoder)
        parts = (earlier[start : start + encoder.AT_ONCE] for start in range(0, len(earlier), encoder.AT_ONCE))
        with one_blas_thread():
            nearness = [
                (_vectors((texts[id] for id in ids), prompt, encoder) @ newcomers.T).max(axis=1) for ids in parts
            ]
        nearest = np.argsort(-np.concatenate(nearness), kind="stable")[:NEIGHBOURS]
        texts = {**late, **{earlier[row]: texts[earlier[row]] for row in nearest}}
    return group_texts(texts, prompt, options.without_chat(), encoder)


def measure_cohesion(result: Result, prompt: str | None, encoder: Encoder) -> None:
    """Fill in the cohesion that changes have left unknown."""
    for group in result.groups:
        if group.cohesion is None and len(group.items) > 1:
            vectors = _vectors((item.text for item in group.items), prompt, encoder)
            vectors = vectors[vectors.any(axis=1)]
            if len(vectors) > 1:
                group.cohesion = cohesion(vectors, np.ones(len(vectors), np.intp))


def _vectors(texts: Iterable[str], prompt: str | None, encoder: Encoder) -> Floats:
    """Of the texts as grouping reads them: those vectors are already kept."""
    question = clean(prompt or "")
    return encoder.encode([wording(clean(text), question) for text in texts])
