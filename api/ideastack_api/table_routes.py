"""The routes that read and write tables. Neither stores a file."""

import contextvars
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, request
from gevent import get_hub
from gevent.lock import Semaphore

from ideastack_api.context import Shape, body, owner, store
from ideastack_api.operations import json_reply, operation
from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.tables import MEDIA_TYPES, Choices, read_table, write_result
from ideastack_formats.tables.uploads import Export, TableContents, read_upload

FORM_BYTES = 2**16  # Room for a form's other parts, beside a file at the limit.

tables = Blueprint("tables", __name__)

_one_at_a_time = Semaphore()  # A table at the limits takes hundreds of megabytes.
_BINARY = {"type": "string", "format": "binary"}
_WITH_PREVIEW = {
    "application/problem+json": {
        "allOf": [{"$ref": "#/components/schemas/Problem"}],
        "properties": {"preview": {"$ref": "#/components/schemas/Preview"}},
    }
}


def _form(shape: type[Choices], *required: str) -> dict[str, dict[str, Any]]:
    schema = shape.model_json_schema()
    fields = {"file": _BINARY, **schema["properties"]}
    return {"multipart/form-data": schema | {"properties": fields, "required": list(required)}}


@operation(tables, "POST /v1/tables", takes=_form(Choices, "file"), gives={200: TableContents, 422: _WITH_PREVIEW})
def read_file() -> Response:
    """Read a file's columns and items

    Lines, CSV, TSV, xlsx, JSON or JSON Lines, by the suffix of the file's name.
    A refusal has a `preview` too, if the file's rows could be read.
    """
    choices = _fields(Choices)
    if "file" not in request.files:
        raise IdeastackError("Send a multipart form with a file, as `curl -F file=@answers.csv` does", field="file")
    return json_reply(_aside(lambda: read_upload(*_file(), choices).model_dump_json().encode()))


@operation(
    tables,
    "POST /v1/jobs/<id>/export",
    takes=_form(Export),
    gives={200: {media: {"type": "object"} if format == "json" else _BINARY for format, media in MEDIA_TYPES.items()}},
)
def export_job(id: str) -> Response:
    """Export a job's items and groups

    Given the `file` that the job was made from, the reply is that table with the groups added.
    """
    export = _fields(Export)
    record = store().read(id, owner())

    def write() -> bytes:
        result = record.job().result
        if not result or not result.final:
            raise IdeastackError("There is no final result to export yet", status=409)
        return write_result(result, export.format, read_table(*_file(), export) if "file" in request.files else None)

    headers = {"Content-Disposition": f"attachment; filename=groups.{export.format}", "Cache-Control": "no-store"}
    return Response(_aside(write), mimetype=MEDIA_TYPES[export.format], headers=headers)


def _fields(shape: type[Shape]) -> Shape:
    """From the form, the query or a JSON body. An empty field is one that was left out."""
    request.max_content_length = MAX_BYTES + FORM_BYTES
    fields = {name: value for name, value in request.values.items() if value}
    if "file" in fields:
        raise IdeastackError("Send it as a file with a name, as `curl -F file=@answers.csv` does", field="file")
    for name in request.files.keys() - {"file"}:
        raise IdeastackError("The only file that is taken is called `file`", field=name[:100])
    with validating():
        return shape.model_validate((body(shape).model_dump(exclude_unset=True) if request.is_json else {}) | fields)


def _file() -> tuple[bytes, str]:
    file = request.files["file"]
    return file.read(), file.filename or ""


def _aside(work: Callable[[], bytes]) -> bytes:
    """Run in a thread, so that a large table holds up no event stream and no room."""

    def outcome() -> bytes | Exception:
        try:
            return work()
        except Exception as error:  # The pool would print it, and a refusal may quote the file.
            return error

    with _one_at_a_time:
        done: bytes | Exception = get_hub().threadpool.spawn(contextvars.copy_context().run, outcome).get()
    if isinstance(done, Exception):
        raise done
    return done
