"""What a route needs from the running app and from its request."""

import re
from typing import cast

from flask import current_app, request

from ideastack_api.bodies import Bodies
from ideastack_api.changes import Changes
from ideastack_api.refusals import too_large
from ideastack_formats.items import MAX_BYTES, MAX_ITEMS
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.shape import Input
from ideastack_jobs.rounds import Rounds
from ideastack_jobs.store import Store

MAX_WAIT_SECONDS = 60
_MAX_VALUES = 4 * MAX_ITEMS  # An item with an id is one brace and two commas.
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?(\d{1,9}(?:\.\d+)?)', re.IGNORECASE | re.ASCII)


def store() -> Store:
    return cast(Store, current_app.extensions["store"])


def changes() -> Changes:
    return cast(Changes, current_app.extensions["changes"])


def bodies() -> Bodies:
    return cast(Bodies, current_app.extensions["bodies"])


def rounds() -> Rounds:
    return cast(Rounds, current_app.extensions["rounds"])


def body[Shape: Input](shape: type[Shape]) -> Shape:
    """The request's JSON, whatever its Content-Type says: the check of Origin is what keeps other sites out."""
    data = request.get_data() or b"{}"
    if len(data) > MAX_BYTES:
        raise too_large()
    # A parsed value takes some fifty times the room of "[],", so count them first.
    if _marks(data) > _MAX_VALUES and _marks(_STRING.sub(b"", data, count=2 * _MAX_VALUES)) > _MAX_VALUES:
        raise IdeastackError(f"There are too many values; a job holds {MAX_ITEMS:,} items", field="items", status=413)
    with validating():
        return shape.model_validate_json(data)


def preferred_wait() -> float:
    found = _WAIT.search(request.headers.get("Prefer", ""))
    return min(float(found[1]), MAX_WAIT_SECONDS) if found else 0


def _marks(data: bytes) -> int:
    return data.count(b",") + data.count(b"[") + data.count(b"{")
