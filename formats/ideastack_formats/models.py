"""The models that are offered by default."""

ALIASES = {
    "default": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "fast": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

JUDGES = ("cross-encoder/stsb-distilroberta-base", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
ENDPOINT_JUDGE = "endpoint"  # The chat model that a service's operator has configured.

# Commits on the hub. The weights and the judges' thresholds were fitted to these, whatever is published later.
REVISIONS = {
    ALIASES["default"]: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    ALIASES["fast"]: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    JUDGES[0]: "6b71347df6e2b34246b53e06d6bce70ef67de368",
    JUDGES[1]: "1427fd652930e4ba29e8149678df786c240d8825",
}


def full_name(model: str) -> str:
    return ALIASES.get(model, model)
