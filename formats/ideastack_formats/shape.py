"""The bases of every shape."""

from functools import partial
from operator import is_
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


def optional(description: str) -> Any:
    """A field that is there only where its feature is used."""
    return Field(None, description=description, exclude_if=partial(is_, None))


def _without_optional(schema: dict[str, Any], shape: type[BaseModel]) -> None:
    schema["required"] = [name for name in schema.get("required", ()) if not shape.model_fields[name].exclude_if]


class Output(BaseModel):
    """What we send. Unknown fields are skipped, so that a client can read a newer service."""

    model_config = ConfigDict(
        defer_build=True, json_schema_serialization_defaults_required=True, json_schema_extra=_without_optional
    )


class Input(BaseModel):
    """What we are sent. Unknown fields are refused, and errors never quote a user's text."""

    model_config = ConfigDict(defer_build=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)
