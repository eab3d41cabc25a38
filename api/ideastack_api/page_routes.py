"""The board, the guests' pages and the API's own documentation. Nothing on them comes from another host."""

from importlib.util import find_spec
from pathlib import Path

from flask import Blueprint, Response, jsonify, redirect, request, send_from_directory
from werkzeug import Response as BaseResponse

from ideastack_api.operations import openapi_document

pages = Blueprint("pages", __name__)

_HERE = Path(__file__).parent


@pages.get("/")
@pages.get("/board/<path:name>")
def board(name: str = "index.html") -> Response:
    return send_from_directory(_HERE / "board", name)


@pages.get("/join")
@pages.get("/join/<code>")
def play(code: str = "") -> BaseResponse:
    """The page finds its code in its address. Any code gets it, so that it tells nobody which are in use."""
    return send_from_directory(_HERE / "guests", "player.html") if code else redirect(f"{request.script_root}/join/-")


@pages.get("/projector")
def projector() -> Response:
    return send_from_directory(_HERE / "guests", "projector.html")


@pages.get("/guests/<path:name>")
def guests(name: str) -> Response:
    return send_from_directory(_HERE / "guests", name)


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
