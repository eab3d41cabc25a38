"""Short names for models."""

ALIASES = {
    "default": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "fast": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


def full_name(model: str) -> str:
    return ALIASES.get(model, model)
