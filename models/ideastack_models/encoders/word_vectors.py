"""Word2Vec and GloVe files, through gensim."""

import hashlib
import re
import warnings
import zlib
from collections.abc import Iterable, Sequence
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats, unit
from ideastack_models.text.cleaning import clean
from ideastack_models.text.stop_words import stop_words
from ideastack_models.text.tokens import split_words

WINDOW = 10  # As published for reviews.
TRAINING_WORDS = 3_000_000  # A small corpus is read again until about this many words have passed.
MIN_EPOCHS, MAX_EPOCHS = 5, 50
# Word2Vec skips most occurrences of a word above this share. In a small corpus that is every word, hence the floor.
FREQUENT_SHARE, FREQUENT_COUNT = 1e-3, 100
_PICKLE_MARK = b"\x80"
_NOT_TEXT = re.compile(rb"[\0-\x08\x0e-\x1f]")  # One byte in ten of a binary vector.
_HEAD_BYTES = 512
_ENCODING = "utf-8-sig"


class WordVectors:
    """A text's vector is its own entry's, or else the mean of its known words'."""

    def __init__(self, path: Path) -> None:
        vectors = _read(path.resolve())
        # Not index_to_key, which ends in a None for each word that the file repeats.
        self.vocabulary: list[str] = list(vectors.key_to_index)
        self.dimensions: int = vectors.vector_size
        self._table: Floats = np.nan_to_num(vectors.vectors, copy=False, posinf=0, neginf=0)
        self._exact: dict[str, int] = vectors.key_to_index
        # Of several capitalisations, the most frequent comes first in the file.
        self._capitalised = {word.lower(): row for word, row in reversed(self._exact.items()) if not word.islower()}
        with path.open("rb") as file:
            self.fingerprint = f"words:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"

    def compute(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if rows := self._rows([text.replace(" ", "_")]) or self._rows(self._telling_words(text)):
                vector[:] = unit(self._table[rows]).mean(axis=0)
        return vectors

    def _telling_words(self, text: str) -> list[str]:
        """Beside an unknown word, stop words do not count, or "the quokka" would be read as "the"."""
        words = split_words(text)
        return (
            words
            if len(self._rows(words)) == len(words)
            else [word for word in words if word not in stop_words(CORE_LANGUAGES)]
        )

    def _rows(self, words: Iterable[str]) -> list[int]:
        found = (self._exact.get(w, self._exact.get(w.lower(), self._capitalised.get(w.lower()))) for w in words)
        return [row for row in found if row is not None]


def train_word_vectors(texts: Iterable[str], output: Path, *, dimensions: int, min_count: int) -> int:
    """Train Word2Vec, write it (binary if `output` ends in .bin), and return the number of words."""
    sentences = [words for text in texts if (words := split_words(clean(text)))]
    frequent = max(FREQUENT_SHARE * sum(map(len, sentences)), FREQUENT_COUNT)
    # One worker, since more make the result differ from run to run.
    model = _gensim().models.Word2Vec(
        vector_size=dimensions, window=WINDOW, min_count=min_count, sample=frequent, sg=1, workers=1
    )
    model.build_vocab(sentences)
    if len(model.wv) < 2:
        raise IdeastackError(f"There is too little text to train on: fewer than two words occur {min_count} times")
    epochs = int(np.clip(TRAINING_WORDS // model.corpus_total_words, MIN_EPOCHS, MAX_EPOCHS))
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    # On a small corpus all vectors share one large component, which makes every pair look alike.
    model.wv.vectors -= model.wv.vectors.mean(axis=0)
    try:
        model.wv.save_word2vec_format(str(output.resolve()), binary=".bin" in output.suffixes)
    except OSError as error:
        raise IdeastackError(f"Could not write {output}: {error.strerror}", field="output") from None
    return len(model.wv)


def _read(path: Path) -> Any:
    """Only through `load_word2vec_format`: gensim's own `load` unpickles, and so runs whatever the file holds."""
    load = _gensim().models.KeyedVectors.load_word2vec_format
    # gensim leaves a GloVe file for the garbage collector to close.
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        try:
            vectors = load(str(path), encoding=_ENCODING, unicode_errors="replace", **_layout(path))
            if vectors.vectors.size:
                return vectors
            cause = "it holds no vectors"
        except (ValueError, EOFError, OSError, MemoryError, zlib.error) as error:
            cause = str(error)[:200]
    raise IdeastackError(f"{path.name} cannot be read as Word2Vec or GloVe: {cause}", field="model")


def _layout(path: Path) -> dict[str, int]:
    """Word2Vec files, text or binary, begin with their two sizes; GloVe files begin with an entry."""
    with _gensim().utils.open(str(path), "rb") as file:
        head = file.read(_HEAD_BYTES)
        if head.startswith(_PICKLE_MARK):
            raise ValueError("it is a pickle, which could run code; save it with gensim's save_word2vec_format")
        file.seek(0)
        lines = TextIOWrapper(file, _ENCODING, "replace", newline="\n")
        first = lines.readline()
        sizes = first.split()
        has_sizes = len(sizes) == 2 and all(map(str.isdecimal, sizes))
        if _NOT_TEXT.search(head):
            if not has_sizes:
                raise ValueError("it is neither UTF-8 text nor binary Word2Vec. Unpack or convert it first")
            return {"binary": True}
        if not has_sizes:
            return {"no_header": True, "limit": _count_entries(chain([first], lines), 1, _width(first))}
        entries = _count_entries(lines, 2, int(sizes[1]))
        if entries != int(sizes[0]):
            raise ValueError(f"its first line promises {int(sizes[0]):,} words, and {entries:,} follow")
        return {}


def _count_entries(lines: Iterable[str], start: int, dimensions: int) -> int:
    """gensim would spread a lone number over a whole vector, and names no line when it fails."""
    entries = 0
    for at, line in enumerate(lines):
        if line.strip():
            if at > entries:
                raise ValueError(f"line {start + entries:,} is blank")
            if not dimensions or _width(line) != dimensions:
                numbers = f"{dimensions or 'its'} numbers"
                raise ValueError(f"line {start + at:,} is not a word and {numbers}, with one space before each")
            entries += 1
    if not entries:
        raise ValueError("it holds no vectors")
    return entries


def _width(line: str) -> int:
    return line.rstrip().count(" ")


def _gensim() -> ModuleType:
    try:
        import gensim
    except ImportError:
        raise IdeastackError("Word vectors need gensim, the vectors extra; scripts/install-gensim builds it") from None
    module: ModuleType = gensim
    return module
