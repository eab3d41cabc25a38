"""Writes a BERT, RoBERTa or XLM-R model's export straight from its safetensors, without torch.

An export is a folder:

    manifest.json    sizes, pooling, prefix, fingerprint, and whether texts share their first token
    tokens.bin       the token table, float16 rows, looked up outside the graph
    tables.npz       position and token-type tables, and a cross-encoder's head
    weights.bin      the graph's int8 weights
    graph.onnx       the transformer
    tokenizer.json, sentencepiece.bpe.model
"""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from ideastack_models.arrays import Floats, unit
from ideastack_models.encoders.onnx.graph import write_graph
from ideastack_models.encoders.onnx.runtime import Transformer
from ideastack_models.encoders.onnx.saved_model import NotExportableError, SavedModel

_ARITHMETIC = "onnx2"  # Begins every fingerprint. Change it when the same files would give other vectors.
_HEADS = [("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier")]
_ROWS_AT_ONCE = 4096
# Short texts suffer most from sharing. Both offered encoders reach 0.996 on these, and all-MiniLM-L6-v2 0.994.
_TRIAL_TEXTS = ["rain", "tea", "a new bus", "less noise", "Fahrrad", "la playa", "un bon livre", "we need more time"]
_SAME_COSINE = 0.9955


def export(model: SavedModel, target: Path, pinned: bool) -> None:
    positions = _write_weights(model, target)
    shutil.copyfile(model.folder / "tokenizer.json", target / "tokenizer.json")
    if model.has_plain_sentencepiece:
        shutil.copyfile(model.folder / "sentencepiece.bpe.model", target / "sentencepiece.bpe.model")
    manifest = {
        "dimensions": model.config["hidden_size"],
        "kept_dimensions": model.kept_dimensions,
        "window": int(min(model.max_tokens or positions, positions)),
        "lower_case": model.lower_case,
        "prefix": model.prefix,
        "pooling": model.pooling,
        "shares_first": False,
    }
    manifest_file = target / "manifest.json"
    manifest_file.write_text(json.dumps(manifest), encoding="utf-8")
    transformer = Transformer(target)
    if transformer.manifest["window"] <= 2 + len(transformer.tokenise([model.prefix])[0]):
        raise NotExportableError("Its max_seq_length leaves no room for a text")
    # The trial is of bare texts, so it says nothing about a model that reads a prefix.
    manifest["shares_first"] = model.pooling == "mean" and not model.prefix and _can_share_first(transformer)
    # A pinned revision fixes the tokeniser and the settings, so its weights identify it.
    manifest["fingerprint"] = _fingerprint([target / "weights.bin"] if pinned else sorted(target.iterdir()))
    manifest_file.write_text(json.dumps(manifest), encoding="utf-8")


def _write_weights(model: SavedModel, target: Path) -> int:
    """Write the tables and the graph, and give the number of positions that a text may take."""
    with safe_open(model.folder / "model.safetensors", "numpy") as file:
        keys = {_usual_name(key): key for key in file.keys()}  # noqa: SIM118

        def stored(name: str) -> Any:
            if name not in keys:
                raise NotExportableError(f"The exporter finds no {name} among its weights")
            found = file.get_slice(keys[name])
            if found.get_dtype() not in ("F16", "F32", "F64"):
                raise NotExportableError(f"The exporter does not read {found.get_dtype()} weights")
            return found

        def tensor(name: str) -> Floats:
            return np.asarray(stored(name)[:], np.float32)

        table = stored("embeddings.word_embeddings.weight")
        with (target / "tokens.bin").open("wb") as out:
            for start in range(0, table.get_shape()[0], _ROWS_AT_ONCE):
                out.write(table[start : min(start + _ROWS_AT_ONCE, table.get_shape()[0])].astype(np.float16).tobytes())
        first_position = 0 if model.config["model_type"] == "bert" else model.config["pad_token_id"] + 1
        tables: dict[str, Any] = {
            "positions": tensor("embeddings.position_embeddings.weight")[first_position:],
            "types": tensor("embeddings.token_type_embeddings.weight"),
        }
        for hidden, output in _HEADS:
            if model.is_classifier and f"{output}.weight" in keys:
                tables |= {f"hidden_{part}": tensor(f"{hidden}.{part}") for part in ("weight", "bias")}
                tables |= {f"output_{part}": tensor(f"{output}.{part}") for part in ("weight", "bias")}
        if model.is_classifier and "output_bias" not in tables:
            raise NotExportableError("The exporter finds no classifier among its weights")
        np.savez(target / "tables.npz", **tables)
        write_graph(tensor, model.config, target)
    return len(tables["positions"])


def _usual_name(key: str) -> str:
    """Checkpoints that came from TensorFlow, such as BERT's own, call a norm's weights gamma and beta."""
    name = key.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _fingerprint(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return f"{_ARITHMETIC}:{digest.hexdigest()[:16]}"


def _can_share_first(transformer: Transformer) -> bool:
    """Whether this model's vectors stay the same when texts share their first token's row."""
    tokeniser = transformer.tokeniser
    sequences = [[tokeniser.begin, *ids, tokeniser.end] for ids in transformer.tokenise(_TRIAL_TEXTS)]
    exact = unit(transformer.run(sequences))
    transformer.shares_first = True
    return float((exact * unit(transformer.run(sequences))).sum(axis=1).mean()) >= _SAME_COSINE
