"""A cross-encoder as judge: on the same int8 graph as the encoders, or else through sentence-transformers."""

from functools import lru_cache

import numpy as np

from ideastack_formats.judges import BatchJudge, TextPairs
from ideastack_formats.models import JUDGES
from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats, chunks
from ideastack_models.encoders.onnx.exported import NotExportableError, exported
from ideastack_models.encoders.onnx.runtime import Transformer
from ideastack_models.encoders.sources import version
from ideastack_models.encoders.torch_backend import load_with_torch
from ideastack_models.text.cleaning import clean

# The logit above which a model's answer is yes; 0 for any other model. Each is the best of a sweep over labelled rooms.
YES_ABOVE = dict(zip(JUDGES, (-1.0, -3.0), strict=True))
_PAIRS_AT_ONCE = 1024  # A large budget's batches would hold tens of millions of tokens.


class CrossEncoder:
    def __init__(self, name: str) -> None:
        self._transformer = Transformer(exported(name))
        if len(self._transformer.tables.get("output_bias", ())) != 1:
            raise _not_a_judge(name)

    def logits(self, pairs: TextPairs) -> Floats:
        """A pair too long for the model's window loses the end of its longer text first."""
        tokeniser, tables = self._transformer.tokeniser, self._transformer.tables
        room = self._transformer.manifest["window"] - 2 - len(tokeniser.between)
        texts = list({text for pair in pairs for text in pair})
        ids = dict(zip(texts, self._transformer.tokenise(texts), strict=True))
        sequences, first_lengths = [], []
        for first, second in pairs:
            head = ids[first][: max(room // 2, room - len(ids[second]))]
            tail = ids[second][: room - len(head)]
            sequences.append([tokeniser.begin, *head, *tokeniser.between, *tail, tokeniser.end])
            first_lengths.append(1 + len(head) + len(tokeniser.between))
        states = self._transformer.run(sequences, first_lengths)
        # einsum sums each row alike in any batch, and BLAS does not.
        hidden = np.tanh(np.einsum("ij,kj->ik", states, tables["hidden_weight"]) + tables["hidden_bias"])
        logits: Floats = np.einsum("ij,j->i", hidden, tables["output_weight"][0]) + tables["output_bias"]
        return logits


class TorchCrossEncoder:
    def __init__(self, name: str, reason: str) -> None:
        self._model = load_with_torch("CrossEncoder", name, reason)
        # sentence-transformers would give any other model a head of random weights.
        trained = any("SequenceClassification" in kind for kind in self._model.config.architectures or [])
        if not trained or self._model.num_labels != 1:
            raise _not_a_judge(name)

    def logits(self, pairs: TextPairs) -> Floats:
        scores = self._model.predict(list(pairs), activation_fn=lambda logits: logits, show_progress_bar=False)
        return np.asarray(scores, np.float32)


def _not_a_judge(name: str) -> IdeastackError:
    return IdeastackError(f"{name} is not a cross-encoder that gives one score for a pair")


@lru_cache(maxsize=8)
def _load(name: str, version: str) -> CrossEncoder | TorchCrossEncoder:
    """`version` is only part of the cache's key, so that a folder that has changed is read anew."""
    try:
        return CrossEncoder(name)
    except NotExportableError as reason:
        return TorchCrossEncoder(name, str(reason))


def cross_encoder_judge(name: str) -> BatchJudge:
    """A judge on the process's one copy of this model, downloaded and exported on first use."""
    try:
        model = _load(name, version(name))
    except IdeastackError as error:
        raise IdeastackError(str(error).removeprefix("model: "), field="judge", status=error.status) from None

    def judge_all(pairs: TextPairs) -> list[bool]:
        cleaned = {text: clean(text) for text in {text for pair in pairs for text in pair}}
        verdicts = []
        for part in chunks(len(pairs), _PAIRS_AT_ONCE):
            logits = model.logits([(cleaned[first], cleaned[second]) for first, second in pairs[part]])
            verdicts += (logits > YES_ABOVE.get(name, 0)).tolist()
        return verdicts

    return BatchJudge(judge_all)
