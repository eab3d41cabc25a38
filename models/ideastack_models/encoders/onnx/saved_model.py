"""Reads a saved model's settings as sentence-transformers does, and refuses any that an export would not reproduce."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ideastack_formats.problems import IdeastackError

_FAMILY = ("bert", "roberta", "xlm-roberta")
_DEFAULT_CONFIG: dict[str, Any] = {"layer_norm_eps": 1e-12, "pad_token_id": 1}  # Early checkpoints leave these out.
_MODULES = (["Transformer"], ["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
# The Transformer module's settings that are read here, or that leave plain `encode` alone.
_KNOWN_SETTINGS = {"max_seq_length", "do_lower_case", "unpad_inputs", "query_length", "document_length"}
# For each task: the model's output that the graph computes, and what sentence-transformers calls it.
_OUTPUTS = {
    "feature-extraction": ("last_hidden_state", "token_embeddings"),
    "sequence-classification": ("logits", "scores"),
}
# transformers lets a key of tokenizer_config.json override this part and key of tokenizer.json.
_OVERRIDES = {
    "do_lower_case": ("normalizer", "lowercase"),
    "strip_accents": ("normalizer", "strip_accents"),
    "tokenize_chinese_chars": ("normalizer", "handle_chinese_chars"),
    "add_prefix_space": ("pre_tokenizer", "add_prefix_space"),
}


class NotExportableError(IdeastackError):
    """The model may be sound, but only sentence-transformers can run it."""


@dataclass(frozen=True)
class SavedModel:
    folder: Path
    config: dict[str, Any]
    is_classifier: bool
    pooling: str
    max_tokens: int | None
    lower_case: bool
    prefix: str  # What sentence-transformers calls the default prompt.
    kept_dimensions: int
    has_plain_sentencepiece: bool


def read_saved_model(folder: Path) -> SavedModel:
    modules = _modules(folder)
    config = _DEFAULT_CONFIG | _read(folder / "config.json")
    _check_family(config)
    for name in ("model.safetensors", "tokenizer.json"):
        if not (folder / name).exists():
            raise NotExportableError(f"The exporter needs a {name}")
    is_classifier = any("SequenceClassification" in name for name in config.get("architectures") or [])
    # Without modules.json, sentence-transformers reads none of its own files.
    settings = _transformer_settings(folder, is_classifier) if modules else {}
    general = _read(folder / "config_sentence_transformers.json") if modules else {}
    prefix = _prefix(general)
    if is_classifier and prefix:
        raise NotExportableError("The exporter does not give a cross-encoder its default prompt")
    tokenizer, tokenizer_settings = _read(folder / "tokenizer.json"), _read(folder / "tokenizer_config.json")
    _check_tokenizer(tokenizer, tokenizer_settings)
    return SavedModel(
        folder,
        config,
        is_classifier,
        pooling="cls" if is_classifier else _pooling(modules, prefix),
        max_tokens=settings.get("max_seq_length") or tokenizer_settings.get("model_max_length"),
        lower_case=bool(settings.get("do_lower_case")),
        prefix=prefix,
        kept_dimensions=min(general.get("truncate_dim") or config["hidden_size"], config["hidden_size"]),
        has_plain_sentencepiece=(folder / "sentencepiece.bpe.model").exists() and _is_plain_xlmr(tokenizer),
    )


def _read(path: Path) -> Any:
    """No settings, for a file that is not there."""
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _modules(folder: Path) -> dict[str, Path]:
    """Each module's folder, by its class."""
    listed = _read(folder / "modules.json")
    kinds = [
        module["type"].rpartition(".")[2] if module["type"].startswith("sentence_transformers.") else module["type"]
        for module in listed
    ]
    if kinds and kinds not in _MODULES:
        raise NotExportableError(f"The exporter does not run the modules {', '.join(kinds)}")
    if kinds and listed[0]["path"]:
        raise NotExportableError(f"The exporter does not look for the model in {listed[0]['path']}")
    return {kind: folder / module["path"] for kind, module in zip(kinds, listed, strict=True)}


def _check_family(config: dict[str, Any]) -> None:
    if (family := config.get("model_type")) not in _FAMILY:
        raise NotExportableError(f"The exporter reads BERT, RoBERTa and XLM-R models, and this is {family or 'none'}")
    usual = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False, "auto_map": None}
    for key, value in usual.items():
        if config.get(key, value) != value:
            raise NotExportableError(f"The exporter does not follow {key} in config.json")


def _transformer_settings(folder: Path, is_classifier: bool) -> dict[str, Any]:
    files = (folder / f"sentence_{family}_config.json" for family in _FAMILY)
    settings: dict[str, Any] = next(filter(None, map(_read, files)), {})
    task = "sequence-classification" if is_classifier else "feature-extraction"
    output, output_name = _OUTPUTS[task]
    usual = {
        "transformer_task": task,
        "modality_config": {"text": {"method": "forward", "method_output_name": output}},
        "module_output_name": output_name,
    }
    for key, value in settings.items():
        if value and key not in _KNOWN_SETTINGS and value != usual.get(key):
            raise NotExportableError(f"The exporter does not follow the setting {key}")
    return settings


def _prefix(general: dict[str, Any]) -> str:
    name, prompts = general.get("default_prompt_name"), general.get("prompts") or {}
    if name is not None and name not in prompts:
        raise NotExportableError(f"Its default prompt, {name}, is not among its prompts")
    return prompts.get(name) or ""


def _pooling(modules: dict[str, Path], prefix: str) -> str:
    if "Pooling" not in modules:
        return "mean"
    settings = json.loads((modules["Pooling"] / "config.json").read_text(encoding="utf-8"))
    flagged = [key.removeprefix("pooling_mode_") for key, on in settings.items() if "pooling_mode_" in key and on]
    modes = settings.get("pooling_mode") or flagged
    mode = (modes if isinstance(modes, str) else "+".join(modes)).removesuffix("_tokens").removesuffix("_token")
    if mode not in ("mean", "cls"):
        raise NotExportableError(f"The exporter has no {mode} pooling")
    if prefix and not settings.get("include_prompt", True):
        raise NotExportableError("The exporter does not leave a prompt out of the pooling")
    return mode


def _check_tokenizer(tokenizer: dict[str, Any], settings: dict[str, Any]) -> None:
    if not tokenizer.get("post_processor"):
        raise NotExportableError("Its tokenizer.json does not mark where a text begins and ends")
    for setting, (part, key) in _OVERRIDES.items():
        saved = tokenizer.get(part) or {}
        if setting in settings and key in saved and settings[setting] != saved[key]:
            raise NotExportableError(f"Its tokenizer.json and tokenizer_config.json differ on {setting}")


def _is_plain_xlmr(tokenizer: dict[str, Any]) -> bool:
    """Whether the sentencepiece file gives the same ids: XLM-R's vocabulary, with no words added or case folded."""
    vocabulary = tokenizer["model"]["vocab"]
    return (
        isinstance(vocabulary, list)
        and [piece for piece, _ in vocabulary[:4]] == ["<s>", "<pad>", "</s>", "<unk>"]
        and all(token["special"] for token in tokenizer.get("added_tokens", []))
        and '"Lowercase"' not in json.dumps(tokenizer.get("normalizer"))
    )
