"""A result as a pandas frame."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ideastack_formats.items import Item, id_order
from ideastack_formats.problems import IdeastackError

if TYPE_CHECKING:
    from ideastack_formats.results import Group, Result

# Given, so that a column has the same type when it is empty or all missing.
_TYPES = {"label": "int64", "votes": "Int64", "hidden": "bool", "also": "object"}


def as_frame(result: Result) -> Any:
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise ImportError("to_frame needs pandas: pip install pandas", name="pandas") from None
    series = {name: pandas.Series(cells, dtype=_TYPES.get(name)) for name, cells in _columns(result).items()}
    return pandas.DataFrame(series)


def _columns(result: Result) -> dict[str, list[Any]]:
    places = _places(result)
    items, labels = [item for item, _ in places], [label for _, label in places]
    groups: list[Group | None] = [result.groups[label] if label >= 0 else None for label in labels]
    columns: dict[str, list[Any]] = {
        "id": [item.id for item in items],
        "text": [item.text for item in items],
        "label": labels,
        "group": [group.id if group else None for group in groups],
        "group_name": [group.name if group else None for group in groups],
    }
    homes = list(zip(items, groups, strict=True))
    if result.themes is not None:
        of_group = {id: theme.name for theme in result.themes for id in theme.groups}
        of_item = {id: theme.name for theme in result.themes for id in theme.items}
        columns["theme"] = [of_group.get(group.id) if group else of_item.get(item.id) for item, group in homes]
    if any(item.also is not None for item in items):
        columns["also"] = [list(item.also or ()) for item in items]
    votes = [(group or item).votes for item, group in homes]
    if any(count is not None for count in votes):
        columns["votes"] = votes
    if any(item.author is not None for item in items):
        columns["author"] = [item.author for item in items]
    if result.hidden is not None:
        hidden = {item.id for item in result.hidden}
        columns["hidden"] = [item.id in hidden for item in items]
    return columns


def _places(result: Result) -> list[tuple[Item, int]]:
    """Each item with its label: in the order of the input where that is known, else in that of the ids."""
    places = {item.id: (item, at) for at, group in enumerate(result.groups) for item in group.items}
    places |= {item.id: (item, -1) for item in [*result.ungrouped, *(result.hidden or ())]}
    try:
        given = [] if result.is_of_words else result.ids
    except IdeastackError:
        given = []
    known = [places.pop(id) for id in given if id in places]
    return known + [places[id] for id in sorted(places, key=id_order)]
