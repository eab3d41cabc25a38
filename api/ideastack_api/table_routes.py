"""The routes that read and write tables. None stores a file."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from flask import Blueprint, Response, request

from ideastack_api.access import owner
from ideastack_api.aside import aside
from ideastack_api.context import body, store
from ideastack_api.operations import json_reply, operation
from ideastack_formats.items import MAX_BYTES
from ideastack_formats.jobs import Job
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.shape import Input
from ideastack_formats.tables import MEDIA_TYPES, Choices, read_table, write_result
from ideastack_formats.tables.codebooks import read_codebook
from ideastack_formats.tables.uploads import Export, SeedGroups, TableContents, read_upload
from ideastack_formats.tables.writing import check_by
from ideastack_jobs.views import job_of

SMALL_FILE = 2**18
FORM_BYTES = 2**16  # Room for a form's other parts, beside a file at the limit.

tables = Blueprint("tables", __name__)

_BINARY = {"type": "string", "format": "binary"}
_WITH_PREVIEW = {
    "application/problem+json": {
        "allOf": [{"$ref": "#/components/schemas/Problem"}],
        "properties": {"preview": {"$ref": "#/components/schemas/Preview"}},
    }
}


def prepare_tables() -> None:
    """Import and build here what each table's process would otherwise have to."""
    for module in "workbooks", "spreadsheets":
        import_module(f"ideastack_formats.tables.{module}")
    Job.model_rebuild()
    SeedGroups.model_rebuild()
    read_upload(b"id,answer\n1,one", "first.csv", Choices()).model_dump_json()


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
    choices, file = _fields(Choices), _file()
    return json_reply(_aside(lambda: read_upload(*file, choices).model_dump_json().encode()))


@operation(tables, "POST /v1/codebooks", takes=_form(Choices, "file"), gives={200: SeedGroups})
def read_codebook_file() -> Response:
    """Read an earlier export as a codebook

    Or a table with the columns `code` and `example`. The reply can be sent as a job's `options`.
    """
    choices, file = _fields(Choices), _file()

    def read() -> bytes:
        seeds = read_codebook(*file, choices).seeds()
        return SeedGroups.model_validate({"seed_groups": seeds}).model_dump_json().encode()

    return json_reply(_aside(read))


@operation(
    tables,
    "POST /v1/jobs/<id>/export",
    takes=_form(Export),
    gives={200: {media: {"type": "object"} if format == "json" else _BINARY for format, media in MEDIA_TYPES.items()}},
)
def export_job(id: str) -> Response:
    """Export a job's items and groups

    Given the `file` that the job was made from, the reply is that table with the groups added.
    `markdown` is a summary of counts and shares, which xlsx has as its second sheet.
    """
    export = _fields(Export)
    record, file = store().read(id, owner()), _file() if "file" in request.files else None
    if export.by:
        check_by(export.format, has_table=file is not None)

    def write() -> bytes:
        result = job_of(record).result
        if not result or not result.final:
            raise IdeastackError("There is no final result to export yet", status=409)
        return write_result(result, export.format, file and read_table(*file, export), by=export.by)

    suffix = "md" if export.format == "markdown" else export.format
    headers = {"Content-Disposition": f"attachment; filename=groups.{suffix}", "Cache-Control": "no-store"}
    return Response(_aside(write), mimetype=MEDIA_TYPES[export.format], headers=headers)


def _fields[Shape: Input](shape: type[Shape]) -> Shape:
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
    if "file" not in request.files:
        raise IdeastackError("Send a multipart form with a file, as `curl -F file=@answers.csv` does", field="file")
    file = request.files["file"]
    return file.read(), file.filename or ""


def _aside(work: Callable[[], bytes]) -> bytes:
    """One owner's tables wait for each other, though not a small file for a large one."""
    return aside((owner(), (request.content_length or MAX_BYTES) > SMALL_FILE), work)
