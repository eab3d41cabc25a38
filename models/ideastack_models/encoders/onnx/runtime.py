"""Runs an exported transformer on sequences of token ids."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints
from ideastack_models.encoders.onnx.tokeniser import Ids, Tokeniser, load_tokeniser
from ideastack_models.encoders.threads import has_a_spare_core, share_out

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

RUN_TOKENS = 256  # Longer runs fall out of the processor's cache; each run costs one reading of the weights.
MIN_RUN_TOKENS = 24  # Below this, a second core saves less than that reading.


class Transformer:
    def __init__(self, folder: Path) -> None:
        self.manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
        self.shares_first: bool = self.manifest["shares_first"]  # See graph.py.
        # On another core: it takes longer than all else that a short command has to load.
        loading = ThreadPoolExecutor(1)
        self._tokeniser = loading.submit(load_tokeniser, folder)
        loading.shutdown(wait=False)
        with np.load(folder / "tables.npz") as tables:
            self.tables: dict[str, Floats] = dict(tables)
        self._token_table = folder / "tokens.bin"
        settings = onnxruntime.SessionOptions()
        # Python threads on one single-threaded session beat intra-op threads.
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / "graph.onnx",
            settings,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The fused operator is five times as slow.
        )

    @property
    def tokeniser(self) -> Tokeniser:
        return self._tokeniser.result()

    def tokenise(self, texts: Sequence[str]) -> list[Ids]:
        return self.tokeniser.tokenise([text.lower() for text in texts] if self.manifest["lower_case"] else texts)

    def run(self, sequences: Sequence[Ids], first_lengths: Sequence[int] | None = None) -> Floats:
        """One pooled state for each sequence. For pairs, tokens after `first_lengths` are of the second type."""
        lengths = np.array([len(ids) for ids in sequences], np.intp)
        firsts = lengths if first_lengths is None or len(self.tables["types"]) == 1 else np.array(first_lengths)
        states = np.empty((len(sequences), self.manifest["dimensions"]), np.float32)

        def fill(rows: Ints) -> None:
            states[rows] = self._run([sequences[row] for row in rows], firsts[rows].tolist())

        share_out(fill, _runs(lengths))
        return states

    def _run(self, sequences: list[Ids], firsts: list[int]) -> Floats:
        lenders = int(self.shares_first)  # A first token alone, in front, whose row the texts borrow.
        sequences = [[self.tokeniser.begin]] * lenders + sequences
        lengths = np.array([len(ids) for ids in sequences])
        late = np.arange(lengths.max()) < lengths[:, None]
        early = late.copy()
        early[1:, :lenders] = False
        texts, positions = np.nonzero(early)
        types = (positions >= np.take([1] * lenders + firsts, texts)).astype(np.intp)
        tokens = self._look_up(np.concatenate(sequences)[early[late]])
        inputs = {
            "embedded": tokens + self.tables["positions"][positions] + self.tables["types"][types],
            "mask": late.astype(np.int32),
            "early_packed": np.flatnonzero(early),
            "early_padded": _rows_of(early),
            "spread": _rows_of(early)[late],
            "late_packed": np.flatnonzero(late),
            "late_padded": _rows_of(late),
        }
        states = np.split(self._session.run(None, inputs)[0], np.cumsum(lengths[:-1]))[lenders:]
        first_only = self.manifest["pooling"] == "cls"
        return np.stack([text[0] if first_only else text.mean(axis=0) for text in states])

    def _look_up(self, ids: Ints) -> Floats:
        # Read, not mapped: the pages of a mapping would count towards every worker's memory.
        distinct, at = np.unique(ids, return_inverse=True)
        rows = np.empty((len(distinct), self.manifest["dimensions"]), np.float16)
        with self._token_table.open("rb", buffering=0) as file:
            for id, row in zip(distinct.tolist(), rows, strict=True):
                file.seek(id * row.nbytes)
                file.readinto(row)
        return rows.astype(np.float32)[at]


def _rows_of(present: NDArray[np.bool_]) -> Ints:
    """For each place of the padded texts, its row among the packed ones; row 0 where it has none."""
    rows: Ints = (np.cumsum(present).reshape(present.shape) - 1) * present
    return rows


def _runs(lengths: Ints) -> list[Ints]:
    """Rows in runs of equal work and like lengths, the longest texts first; an even number, if two cores are free."""
    rows = np.argsort(-lengths, kind="stable")
    total = int(lengths.sum())
    count = -(-total // RUN_TOKENS)
    if count % 2 and total >= 2 * MIN_RUN_TOKENS and has_a_spare_core():
        count += 1
    ends = np.searchsorted(np.cumsum(lengths[rows]), np.arange(1, count) * total / count, side="right")
    return [run for run in np.split(rows, ends) if len(run)]
