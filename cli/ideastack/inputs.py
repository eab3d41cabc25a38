"""Python's many kinds of list, as items."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from ideastack_formats.problems import IdeastackError


def as_items(values: Iterable[Any]) -> list[Any]:
    """A missing value becomes a blank text, and a number its digits, so that every input keeps its position."""
    if isinstance(values, str | bytes | Mapping) or getattr(values, "ndim", 1) != 1 or not isinstance(values, Iterable):
        raise IdeastackError("Give a list of texts, or one column of a table", field="items")
    return [_as_item(value) for value in (values.tolist() if hasattr(values, "tolist") else values)]


def _as_item(value: Any) -> Any:
    if value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, Real) else value
