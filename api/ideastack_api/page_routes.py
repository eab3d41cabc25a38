"""The board and the API's own documentation. Nothing on them comes from another host."""

from importlib.util import find_spec
from pathlib import Path

from flask import Blueprint, Response, jsonify, send_from_directory

from ideastack_api.operations import openapi_document

pages = Blueprint("pages", __name__)

_HERE = Path(__file__).parent


@pages.get("/")
@pages.get("/board/<path:name>")
def board(name: str = "index.html") -> Response:
    return send_from_directory(_HERE / "board", name)


@pages.get("/openapi.json")
def openapi() -> Response:
    return jsonify(openapi_document())


@pages.get("/docs")
@pages.get("/docs/<name>")
def docs(name: str = "index.html") -> Response:
    return send_from_directory(_HERE / "docs_page", name)


@pages.get("/docs/swagger/<path:name>")
def swagger(name: str) -> Response:
    package = find_spec("flask_openapi_swagger")
    assert package and package.origin
    return send_from_directory(Path(package.origin).parent / "templates" / "swagger", name)
