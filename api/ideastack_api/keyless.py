"""What a reader without a key sees of a job. Only what is listed here, so that a new field is private until it is."""

import hashlib
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json

_FIELDS = "id", "status", "version", "deadline", "expires_at", "progress", "prompt"
_OPTIONS = "method", "detail"
_GROUP = "id", "name", "cohesion", "selected"
_DETAILS = "dendrogram", "suggestions", "axes", "chart", "before"


def keyless_fields(fields: dict[str, Any]) -> dict[str, Any]:
    error = fields["error"] and {**_only(fields["error"], "type", "title", "status"), "field": None}
    return _only(fields, *_FIELDS) | {
        "options": _only(fields["options"], *_OPTIONS),
        "error": error and error | {"detail": "The job's owner can see why"},
        "webhook": None,
    }


def keyless_result(stored: bytes, secret: str) -> bytes:
    """Callers' ids are often e-mail addresses. Without the job's secret, a guess at one cannot be checked."""
    keyed = hashlib.blake2b(key=secret.encode(), digest_size=10)

    @cache
    def opaque(id: str) -> str:
        digest = keyed.copy()
        digest.update(id.encode())
        return digest.hexdigest()

    def shown(items: list[dict[str, str]]) -> list[dict[str, str]]:
        return [{"id": opaque(item["id"]), "text": item["text"]} for item in items]

    result = from_json(stored)
    details = _only(result["details"], *_DETAILS)
    if "after" in result["details"]:
        topics = result["details"]["after"]
        details["after"] = [topic | {"mentions": sorted(map(opaque, topic["mentions"]))} for topic in topics]
    return to_json(
        {
            "groups": [_only(group, *_GROUP) | {"items": shown(group["items"])} for group in result["groups"]],
            # The owner's order is that of the ids.
            "ungrouped": sorted(shown(result["ungrouped"]), key=lambda item: item["text"].casefold()),
            "details": details,
        }
    )


def _only(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}
