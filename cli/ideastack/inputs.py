"""What callers pass, numpy's and pandas's kinds included, as plain items, ids and values."""

from collections.abc import Iterable, Iterator, Mapping, Set
from datetime import date, time, timedelta
from itertools import islice
from numbers import Number, Real
from typing import Any

from ideastack_formats.items import MAX_ITEMS
from ideastack_formats.problems import IdeastackError


def as_items(values: Iterable[Any]) -> list[Any]:
    """A missing value becomes a blank text, and a number its digits, so that every input keeps its position."""
    # A table iterates over its columns or their names.
    is_table = getattr(values, "ndim", 1) != 1 or hasattr(type(values), "columns")
    if is_table or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise IdeastackError("Give a list of texts, or one column of a table", field="items")
    # One past the limit is enough for the refusal, and an endless generator ends.
    return [_as_item(value) for value in islice(values, MAX_ITEMS + 1)]


def as_plain(value: Any) -> Any:
    """numpy's and pandas's scalars and arrays as Python's own, at any depth."""
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: as_plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | range | Set | Iterator):
        return [as_plain(each) for each in islice(value, MAX_ITEMS + 1)]
    # `tolist` leaves a long double as it is.
    return float(value) if isinstance(value, Real) and not isinstance(value, int) else value


def as_id(value: Any) -> Any:
    """A whole number stands for its digits, since a string's id is its position."""
    value = as_plain(value)
    return str(value) if type(value) is int else value


def as_ids(values: Any) -> Any:
    """What is no list is left for the service to refuse."""
    values = as_plain(values)
    return [as_id(value) for value in values] if isinstance(values, list) else values


def _as_item(value: Any) -> Any:
    if isinstance(value, str):
        return str.__str__(value)  # The plain text of numpy's strings and of enums.
    kind = type(value)
    if value is None or kind.__name__ in ("NAType", "MaskedConstant"):
        return ""
    if isinstance(value, Number | date | time | timedelta) or kind.__name__ in ("bool", "datetime64"):
        # pandas stores whole numbers as floats as soon as one is missing.
        return "" if value != value else str(value).removesuffix(".0")
    return value
