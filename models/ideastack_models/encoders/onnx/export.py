"""Writes a BERT, RoBERTa or XLM-R model's export straight from its safetensors, without torch.

An export is a folder:

    manifest.json    sizes, pooling, fingerprint, and whether texts share their first token
    tokens.bin       the token table, float16 rows, looked up outside the graph
    tables.npz       position and token-type tables, and a cross-encoder's head
    weights.bin      the graphs' int8 weights
    signed.onnx, unsigned.onnx      the same graph for processors with and without exact U8S8 multiplication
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
from ideastack_models.encoders.onnx.exported import EXPORT_FORMAT, NotExportableError
from ideastack_models.encoders.onnx.graph import write_graphs
from ideastack_models.encoders.onnx.runtime import Transformer

_FAMILY = ("bert", "roberta", "xlm-roberta")
_HEADS = [("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier")]
_ROWS_AT_ONCE = 4096
# Short texts suffer most from sharing. Both offered encoders reach 0.996 on these, and all-MiniLM-L6-v2 0.994.
_TRIAL_TEXTS = ["rain", "tea", "a new bus", "less noise", "Fahrrad", "la playa", "un bon livre", "we need more time"]
_SAME_COSINE = 0.9955


def export(source: Path, target: Path) -> None:
    config = _read(source / "config.json")
    _check_family(source, config)
    pooling = _pooling(source, config)
    with safe_open(source / "model.safetensors", "numpy") as file:
        keys = {key.removeprefix("bert.").removeprefix("roberta."): key for key in file.keys()}  # noqa: SIM118

        def tensor(name: str) -> Floats:
            return np.asarray(file.get_tensor(keys[name]), np.float32)

        table = file.get_slice(keys["embeddings.word_embeddings.weight"])
        with (target / "tokens.bin").open("wb") as out:
            for start in range(0, table.get_shape()[0], _ROWS_AT_ONCE):
                out.write(table[start : min(start + _ROWS_AT_ONCE, table.get_shape()[0])].astype(np.float16).tobytes())
        first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        tables: dict[str, Any] = {
            "positions": tensor("embeddings.position_embeddings.weight")[first_position:],
            "types": tensor("embeddings.token_type_embeddings.weight"),
        }
        for hidden, output in _HEADS:
            if f"{output}.weight" in keys:
                tables |= {f"hidden_{part}": tensor(f"{hidden}.{part}") for part in ("weight", "bias")}
                tables |= {f"output_{part}": tensor(f"{output}.{part}") for part in ("weight", "bias")}
        np.savez(target / "tables.npz", **tables)
        write_graphs(tensor, config, target)
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    if (source / "sentencepiece.bpe.model").exists() and _is_xlmr_vocabulary(source):
        shutil.copyfile(source / "sentencepiece.bpe.model", target / "sentencepiece.bpe.model")
    settings_file = source / "sentence_bert_config.json"
    settings = _read(settings_file) if settings_file.exists() else {}
    with (target / "weights.bin").open("rb") as weights:
        fingerprint = f"onnx{EXPORT_FORMAT}:{hashlib.file_digest(weights, 'sha256').hexdigest()[:16]}"
    manifest = {
        "fingerprint": fingerprint,
        "dimensions": config["hidden_size"],
        "window": min(settings.get("max_seq_length") or 512, len(tables["positions"])),
        "lower_case": settings.get("do_lower_case", False),
        "pooling": pooling,
        "shares_first": False,
    }
    (target / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    manifest["shares_first"] = pooling == "mean" and _can_share_first(Transformer(target))
    (target / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")


def _can_share_first(transformer: Transformer) -> bool:
    """Whether this model's vectors stay the same when texts share their first token's row."""
    tokeniser = transformer.tokeniser
    sequences = [[tokeniser.begin, *ids, tokeniser.end] for ids in tokeniser.tokenise(_TRIAL_TEXTS)]
    exact = unit(transformer.run(sequences))
    transformer.shares_first = True
    return float((exact * unit(transformer.run(sequences))).sum(axis=1).mean()) >= _SAME_COSINE


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _check_family(source: Path, config: dict[str, Any]) -> None:
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    if kind not in [(family, "gelu", "absolute") for family in _FAMILY]:
        raise NotExportableError(f"The exporter reads BERT, RoBERTa and XLM-R models, and this is {kind[0]}")
    if config.get("dtype", config.get("torch_dtype")) == "bfloat16":
        raise NotExportableError("The exporter does not read bfloat16 weights")


def _pooling(source: Path, config: dict[str, Any]) -> str:
    if any("SequenceClassification" in name for name in config.get("architectures", [])):
        return "cls"
    modules = _read(source / "modules.json") if (source / "modules.json").exists() else []
    paths = {module["type"].rpartition(".")[2]: module["path"] for module in modules}
    if others := paths.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise NotExportableError(f"The exporter has no {', '.join(sorted(others))} module")
    if "Pooling" not in paths:
        return "mean"
    settings = _read(source / paths["Pooling"] / "config.json")
    flagged = [name.split("_")[2] for name, on in settings.items() if name.startswith("pooling_mode_") and on]
    mode = str(settings.get("pooling_mode") or "+".join(flagged))
    if mode not in ("mean", "cls"):
        raise NotExportableError(f"The exporter has no {mode} pooling")
    return mode


def _is_xlmr_vocabulary(source: Path) -> bool:
    vocabulary = _read(source / "tokenizer.json")["model"]["vocab"]
    return isinstance(vocabulary, list) and [piece for piece, _ in vocabulary[:4]] == ["<s>", "<pad>", "</s>", "<unk>"]
