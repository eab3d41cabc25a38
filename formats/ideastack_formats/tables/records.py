"""JSON and JSON Lines."""

import math
import re
from typing import Any

from pydantic_core import from_json, to_json

from ideastack_formats.items import MAX_ITEMS
from ideastack_formats.tables.cells import MAX_CELLS, Cell, Row, check_size, quoted, refusal, text_of, too_many_rows
from ideastack_formats.tables.delimited import lines
from ideastack_formats.tables.table import Table

MAX_ID_CHARACTERS = 128
MAX_PREFIX_CHARACTERS = 100  # A name is repeated for each field inside it.


def parse_json(text: str) -> Any:
    """One document, or else a document a line, as a list. Raises `ValueError` with the place of the fault."""
    if sum(map(text.count, ",[{")) > MAX_CELLS:
        raise refusal(f"There are more than {MAX_CELLS:,} values, which is the limit")
    try:
        return from_json(text)
    except ValueError as error:
        if "trailing characters" not in str(error):
            raise
    values: list[Any] = []
    for number, line in enumerate(lines(text), 1):
        if len(values) > MAX_ITEMS:
            raise too_many_rows()
        if line.strip():
            try:
                values.append(from_json(line.rstrip()))
            except ValueError as error:
                raise ValueError(re.sub(r"at line \d+", f"at line {number}", str(error))) from None
    return values


def read_records(document: Any) -> Table:
    """A list of texts, of objects or of rows; alone, or inside an object."""
    prompt = None
    if isinstance(document, dict):
        prompt = document["prompt"] if isinstance(document.get("prompt"), str) else None
        document = _list_inside(document)
    values = document if isinstance(document, list) else [document]
    if len(values) > MAX_ITEMS + 1:
        raise too_many_rows()
    kinds = {type(value) if isinstance(value, dict | list) else str for value in values if value is not None}
    if len(kinds) > 1:
        raise refusal("The list mixes texts, objects and lists; it has to hold one kind")
    if kinds == {list}:
        check_size(len(values), max(len(row or ()) for row in values))
        return Table([[_cell(value) for value in row or ()] for row in values], prompt=prompt)
    if kinds != {dict}:
        return Table([[_cell(value)] for value in values], prompt=prompt, keeps_blanks=True, is_list=True)
    records = [_flattened(record or {}) for record in values]
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(values), len(names))
    rows: list[Row] = [[_cell(record.get(name)) for name in names] for record in records]
    ids = _ids([row[names.index("id")] for row in rows]) if set(names) == {"id", "text"} else None
    return Table([[*names], *rows], header=[0], start=1, prompt=prompt, ids=ids, keeps_blanks=True)


def _list_inside(document: dict[str, Any]) -> Any:
    lists = [name for name, value in document.items() if isinstance(value, list)]
    if "items" in lists or len(lists) == 1:
        return document["items" if "items" in lists else lists[0]]
    if lists or all(isinstance(value, dict) for value in document.values()):
        keys = ", ".join(map(quoted, list(document)[:10])) or "nothing"
        raise refusal(f'Give a list of texts or of objects, alone or under "items". This object holds {keys}')
    return [document]  # JSON Lines of one line.


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of an object inside a record are columns too, such as `data.text`."""
    flat = dict(record)
    for name, inner in record.items():
        if isinstance(inner, dict) and inner and len(name) <= MAX_PREFIX_CHARACTERS:
            check_size(1, len(flat) + len(inner))
            fields = {f"{name}.{key}": value for key, value in inner.items()}
            if not any(key in flat for key in fields):
                del flat[name]
                flat |= fields
    return flat


def _cell(value: Any) -> Cell:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return value if isinstance(value, str | int | float) else to_json(value).decode()


def _ids(cells: list[Cell]) -> list[str] | None:
    """Items in the API's own form keep their ids."""
    ids = [cell if isinstance(cell, str) else text_of(cell) for cell in cells]
    return ids if len(set(ids)) == len(ids) and all(0 < len(id) <= MAX_ID_CHARACTERS for id in ids) else None
