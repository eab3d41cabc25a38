"""Short names for models."""

ALIASES = {
    "default": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "fast": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

JUDGES = ("cross-encoder/stsb-distilroberta-base", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
ENDPOINT_JUDGE = "endpoint"  # The chat model that a service's operator has configured.


def full_name(model: str) -> str:
    return ALIASES.get(model, model)
