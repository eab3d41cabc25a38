"""How common words are in each of wordfreq's languages, and which languages some words are in.

wordfreq's own lookup loads a dictionary for each language into every process. So its lists are written once into a
hash table of 32 MB that all processes map.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats
from ideastack_models.disk_cache import cache_folder, made_once

# Frequencies are on the Zipf scale: the logarithm of a word's uses in a billion. "The" has 7.7, and "giraffe" 3.3.
RAREST = 2.0  # Rarer words are left out of the table, and count as this.
_TABLE_FORMAT = 1
_ENTRY = np.dtype([("key", np.uint32), ("language", np.uint16), ("zipf", np.uint16)])  # Its CRC-32; in hundredths.
_IN_BUCKET = 13  # The low bits of a key. That leaves about seven entries in a bucket.
_ROUNDS = 5
_COINCIDENCES = 0.7  # Words. One word that another language has too does not bring that language in.
_FOREIGN_SHARE = 0.003  # Of each language that is not found.


class Frequencies:
    """Of distinct words, taken as drawn from a mixture of languages. `uses` says how often each word occurs."""

    def __init__(self, words: Sequence[str], uses: Floats) -> None:
        names, by_language = _table().languages, _look_up(words)
        shares = _mixture(by_language, uses)
        self.languages: dict[str, float] = {names[at]: float(shares[at]) for at in np.argsort(-shares) if shares[at]}
        self.zipf: Floats = np.log10(np.maximum(by_language @ (shares + np.float32(_FOREIGN_SHARE)), 10**RAREST))

    def main_languages(self, least_share: float) -> list[str]:
        """ISO 639 codes, the most used first."""
        return [code for code, share in self.languages.items() if share >= least_share]


def zipf_by_language(word: str) -> dict[str, float]:
    """For the languages that have the word."""
    table, key = _table(), _key(word.casefold())
    start, end = table.starts[key >> _IN_BUCKET :][:2].tolist()
    return {table.languages[at]: zipf / 100 for found, at, zipf in table.entries[start:end].tolist() if found == key}


def frequency_table() -> Path:
    return made_once(cache_folder() / f"frequencies-{_TABLE_FORMAT}", _write_table)


def _mixture(by_language: Floats, uses: Floats) -> Floats:
    """Each language's share of the words, by expectation-maximisation."""
    known = by_language.any(axis=1)
    by_language, uses = by_language[known], uses[known]
    shares = np.ones(by_language.shape[1], np.float32)
    for _ in range(_ROUNDS):
        counts = shares * ((uses / (by_language @ shares)) @ by_language)
        counts = np.maximum(counts - min(_COINCIDENCES, counts.max() / 2), 0)
        found: Floats = counts / max(counts.sum(), np.float32(1e-9))
        shares = found + np.float32(1e-4)
    return found


def _look_up(words: Sequence[str]) -> Floats:
    """For each word and language, its uses in a billion words."""
    table, keys = _table(), np.array([_key(word.casefold()) for word in words], np.intp)
    starts, ends = table.starts[[keys >> _IN_BUCKET, (keys >> _IN_BUCKET) + 1]].astype(np.intp)
    rows = np.repeat(np.arange(len(words)), ends - starts)
    entries = table.entries.take(np.arange(len(rows)) + (ends - np.cumsum(ends - starts))[rows])
    found = np.flatnonzero(entries["key"] == keys[rows])
    uses = np.zeros((len(words), len(table.languages)), np.float32)
    uses[rows[found], entries["language"][found]] = 10 ** (entries["zipf"][found] / np.float32(100))
    return uses


def _key(word: str) -> int:
    return zlib.crc32(word.encode())


class _Table(NamedTuple):
    languages: list[str]
    entries: NDArray[np.void]  # In the order of their keys.
    starts: NDArray[np.uint32]  # Of each bucket's entries.


@cache
def _table() -> _Table:
    folder = frequency_table()
    arrays = (np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _Table._fields[1:])
    return _Table(np.load(folder / "languages.npy").tolist(), *arrays)


def _write_table(folder: Path) -> None:
    import wordfreq

    lists = sorted(wordfreq.available_languages().items())
    entries = np.fromiter(
        (
            (_key(word), language, 900 - band)  # A list is in bands of a hundredth, down from Zipf 9.
            for language, (_, path) in enumerate(lists)
            for band, words in enumerate(wordfreq.read_cBpack(path)[: round(900 - 100 * RAREST)])
            for word in words
        ),
        _ENTRY,
    )
    entries = entries[np.argsort(entries["key"], kind="stable")]
    starts = np.searchsorted(entries["key"] >> _IN_BUCKET, np.arange(2 ** (32 - _IN_BUCKET) + 1)).astype(np.uint32)
    languages = np.array(["no" if code == "nb" else code for code, _ in lists])
    for name, array in zip(_Table._fields, (languages, entries, starts), strict=True):
        np.save(folder / f"{name}.npy", array)
