"""Which code a text has, and how well it fits. That depends on the codebook and the prompt, and on no other answer."""

import hashlib
import json
import threading
import weakref
import zlib
from collections import Counter, OrderedDict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.codebook.centroids import Space
from ideastack_models.codebook.codes import Example, examples_of
from ideastack_models.corpus import Corpus
from ideastack_models.encoders import Encoder
from ideastack_models.text.cleaning import fold

IDENTICAL = np.inf  # The fit of a text that is an example.
# Without it, large codes take answers from small ones: 0.02 of accuracy, by cross-validation on coded comments.
SIZE_DISCOUNT = 0.2
# With this many examples a code, the nearest centroid has as much say as the regression. It alone is 0.05 ahead with
# two or three examples a code, and 0.15 behind with fifty.
FEW_EXAMPLES = 4
LANDMARKS = 2500  # The most examples that a text is compared with. Bounds time and memory.
CACHED = 4  # Classifiers, of up to 30 MB each beside their examples' texts. Every draft of a round asks again.

_cache: OrderedDict[bytes, Classifier] = OrderedDict()
_lock = threading.Lock()


class Classifier:
    def __init__(self, examples: Sequence[Example], encoder: Encoder, meanings: Floats) -> None:
        from ideastack_models.codebook.regression import Kernel, Regression  # scikit-learn takes a second to load.

        self.backend = weakref.ref(encoder.backend)
        self.codes: Ints = np.array(sorted({code for example in examples for code in example.codes}), np.intp)
        self._known = {example.key: example.code for example in examples}
        self._space = Space.of(encoder, meanings)
        wordings = [example.wording for example in examples]
        vectors, targets = encoder.encode(wordings), _shares(examples)[:, self.codes]
        sizes = targets.sum(axis=0)
        self._centroids: Floats = targets.T @ self._space.points(vectors) / sizes[:, None]
        self._discounts = np.maximum(sizes, 1) ** -SIZE_DISCOUNT
        self._centroid_weight = FEW_EXAMPLES / float(sizes.mean())
        kernel = Kernel(self._space, encoder.baseline)
        self._regression = Regression(kernel, wordings, vectors, targets, _landmarks(examples))

    def predict(self, texts: Sequence[str], wordings: Sequence[str], vectors: Floats) -> tuple[Ints, Floats]:
        """Each text's best code, and its fit: the regression's score plus the nearness to the code's centroid."""
        codes, fits = np.empty(len(texts), np.intp), np.empty(len(texts), np.float32)
        for part in chunks(len(texts), 1024):
            scores = self._regression.predict(wordings[part], vectors[part])
            nearness = self._space.nearness(self._space.points(vectors[part]), self._centroids)
            best = (scores * self._discounts + self._centroid_weight * nearness).argmax(axis=1)
            codes[part], fits[part] = self.codes[best], (scores + nearness)[np.arange(len(best)), best]
        for row, text in enumerate(texts):
            if (code := self._known.get(fold(text))) is not None:
                codes[row], fits[row] = code, IDENTICAL
        return codes, fits

    def support(self, wordings: Sequence[str], vectors: Floats, codes: Ints) -> Floats:
        """Each text's score for the code beside it, discounted as in `predict`."""
        scores = self._regression.predict(wordings, vectors) * self._discounts
        support: Floats = scores[np.arange(len(codes)), np.searchsorted(self.codes, codes)]
        return support


def classifier_for(corpus: Corpus, options: Options, meanings: Floats) -> Classifier | None:
    """None if no seed has an example."""
    seeds, encoder = options.seeds, corpus.encoder
    if not any(seed.examples for seed in seeds):
        return None
    inputs = [id(encoder.backend), corpus.prompt, [(seed.name, seed.examples) for seed in seeds]]
    key = hashlib.sha256(json.dumps(inputs).encode() + meanings.tobytes()).digest()
    with _lock:
        classifier = _cache.get(key)
    if classifier is None or classifier.backend() is not encoder.backend:  # An id may be used again.
        if not (examples := examples_of(seeds, corpus.prompt)):
            return None
        classifier = Classifier(examples, encoder, meanings)
    with _lock:
        _cache[key] = classifier
        _cache.move_to_end(key)
        while len(_cache) > CACHED:
            _cache.popitem(last=False)
    return classifier


def _shares(examples: Sequence[Example]) -> csr_array:
    """A row for each example and a column for each seed. A text under two codes is shared between them."""
    rows, codes, shares = zip(
        *(
            (row, code, count / example.codes.total())
            for row, example in enumerate(examples)
            for code, count in example.codes.items()
        ),
        strict=True,
    )
    return csr_array((np.array(shares, np.float32), (rows, codes)))


def _landmarks(examples: Sequence[Example]) -> Ints:
    """The codes take turns, so that a small one keeps all of its examples. Within a code, the order is a hash's."""
    taken: Counter[int] = Counter()
    turns = np.empty(len(examples), np.intp)
    for row in sorted(range(len(examples)), key=lambda row: zlib.crc32(examples[row].key.encode())):
        code = examples[row].code
        turns[row] = taken[code]
        taken[code] += 1
    return np.sort(np.argsort(turns, kind="stable")[:LANDMARKS])
