"""`--option NAME=VALUE`, as a job's options."""

import json
from collections.abc import Sequence
from typing import Any, get_origin

from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.tables.codebooks import Codebook


def parse_options(pairs: Sequence[str], method: str | None, codebook: Codebook | None = None) -> dict[str, Any]:
    """A value is JSON if it can be, and text otherwise. A list is JSON, or has commas, or is given again and again."""
    options: dict[str, Any] = {"method": method.lower()} if method else {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or not name.isidentifier():
            raise IdeastackError(f"Write NAME=VALUE, such as detail=1, and not {pair!r}", field="--option")
        value = _as_json(text)
        if name in Options.model_fields and get_origin(Options.model_fields[name].annotation) is list:
            value = [value] if isinstance(value, dict) else value
            listed = value if isinstance(value, list) else filter(None, map(str.strip, text.split(",")))
            options.setdefault(name, []).extend(listed)
        elif options.setdefault(name, value) != value:
            raise IdeastackError(f"{name} is given twice", field="--option")
    with validating("options"):
        if codebook:
            own = Options.model_validate({"seed_groups": options.get("seed_groups")}).seeds
            options["seed_groups"] = codebook.seeds(beside=own)
        Options.model_validate(options)
    return options


def _as_json(text: str) -> Any:
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        try:
            return float(text)  # Such as .5
        except ValueError:
            return text
