"""What every encoder does."""

import copy
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Protocol, Self

import numpy as np

from ideastack_models.arrays import Floats, unit
from ideastack_models.cancellation import checkpoint

_UNRELATED_WORDS = ["river", "budget", "spoon", "teacher", "engine", "yellow", "winter", "song"]


class Backend(Protocol):
    """A model that computes vectors."""

    fingerprint: str  # Changes whenever the vectors would.
    dimensions: int

    def compute(self, texts: Sequence[str]) -> Floats:
        """A vector of any length for each text; zero for a text that the model cannot read."""


class VectorStore(Protocol):
    """Gives the vectors that were kept for texts, as `Encoder.stored` gave them."""

    def __call__(self, texts: Sequence[str], /) -> Sequence[bytes | None]: ...


class Encoder:
    """A backend, behind a bounded cache: rooms repeat each other's answers."""

    CACHED_TEXTS = 8192
    AT_ONCE = 1024

    def __init__(self, name: str, backend: Backend) -> None:
        self.name = name
        self.backend = backend
        self._store: VectorStore | None = None
        self.on_progress: Callable[[int, int], None] | None = None  # Told how many of how many texts are encoded.
        self.computing_seconds = 0.0
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._signature: list[Floats] = []
        self._lock = threading.Lock()

    def with_store(self, store: VectorStore) -> Self:
        """The same model and cache, for a caller that has kept vectors of its own."""
        view = copy.copy(self)
        view._store = store
        return view

    @property
    def signature(self) -> Floats:
        """The vectors of a few unrelated words. They identify the model whatever its name, folder or precision."""
        with self._lock:
            if not self._signature:  # A list, so that views share it.
                self._signature.append(unit(self.backend.compute(_UNRELATED_WORDS)))
        return self._signature[0]

    @property
    def baseline(self) -> float:
        """The cosine of unrelated words: near 0 for some encoders, and 0.8 for others."""
        cosines = self.signature @ self.signature.T
        return min(0.95, float(np.median(cosines[np.triu_indices(len(cosines), 1)])))

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each cleaned text; zero for a blank or unreadable one."""
        vectors = np.zeros((len(texts), self.backend.dimensions), np.float32)
        for start in range(0, len(texts), self.AT_ONCE):
            checkpoint()
            rows = self.stored(texts[start : start + self.AT_ONCE])
            vectors[start : start + len(rows)] = np.frombuffer(b"".join(rows), np.float16).reshape(len(rows), -1)
            if self.on_progress:
                self.on_progress(start + len(rows), len(texts))
        return vectors

    def stored(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's vector as bytes: from the cache, else from the store, else computed.

        All are rounded to half precision, so that a kept vector equals a fresh one.
        """
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
        known[""] = np.zeros(self.backend.dimensions, np.float16).tobytes()
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        if missing and self._store:
            known.update((text, row) for text, row in zip(missing, self._store(missing), strict=True) if row)
            missing = [text for text in missing if text not in known]
        if missing:
            start = time.perf_counter()
            computed = unit(self.backend.compute(missing)).astype(np.float16)
            self.computing_seconds += time.perf_counter() - start
            known.update(zip(missing, (row.tobytes() for row in computed), strict=True))
        with self._lock:
            for text, row in known.items():
                self._cache[text] = row
                self._cache.move_to_end(text)
            while len(self._cache) > self.CACHED_TEXTS:
                self._cache.popitem(last=False)
        return [known[text] for text in texts]

    def forget(self) -> None:
        """Empty the cache."""
        with self._lock:
            self._cache.clear()
