"""The shipped weights' scores on model-written rooms. After a refit: python -m ideastack_models.fitting.baseline"""

import json
from pathlib import Path

from ideastack_formats.models import ALIASES
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.fitting.data import written_rooms
from ideastack_models.fitting.evaluation import score, suite_means
from ideastack_models.methods.elbow.weights import weights_for

STORED = Path(__file__).with_name("baseline.json")


def measure(model: str) -> dict[str, float]:
    """By suite."""
    rooms, encoder = written_rooms(), load_encoder(model)
    with one_blas_thread():
        means = suite_means(rooms, [score(room, weights_for(encoder), encoder) for room in rooms])
    return {suite: round(figure, 3) for suite, figure in means.items()}


if __name__ == "__main__":
    STORED.write_text(json.dumps({model: measure(model) for model in ALIASES}, indent=2) + "\n", encoding="utf-8")
