"""The routes of players and votes."""

import io

import segno
from flask import Blueprint, Response, abort, request

from ideastack_api.access import address, caller, owner, player
from ideastack_api.context import body, rounds
from ideastack_api.operations import json_reply, operation
from ideastack_formats.jobs import Receipt
from ideastack_formats.rounds import Admission, Ballot, Entry, OwnView
from ideastack_jobs.callers import CODE_LENGTH

round_routes = Blueprint("rounds", __name__)


@operation(round_routes, "POST /v1/join/<code>", takes=Entry, gives={201: Admission}, callers={"anybody"})
def join(code: str) -> Response:
    """Join a round

    With the token, a player may read the job as anybody can, send ideas, change their own, and vote.
    """
    return _private(json_reply(rounds().join(code, body(Entry), address()), 201))


@operation(round_routes, "GET /v1/jobs/<id>/player", gives={200: OwnView}, callers={"player"})
def read_player(id: str) -> Response:
    """Read one's own name, ideas and ballot"""
    guest = player()
    assert guest
    return _private(json_reply(rounds().own_view(id, guest)))


@operation(round_routes, "PUT /v1/jobs/<id>/votes", takes=Ballot, gives={200: Receipt}, callers={"owner", "player"})
def vote(id: str) -> Response:
    """Cast a ballot, or replace one"""
    return json_reply(Receipt(version=rounds().vote(id, body(Ballot), caller())))


@operation(round_routes, "DELETE /v1/jobs/<id>/players/<path:name>", gives={204: None})
def remove_player(id: str, name: str) -> Response:
    """Remove a player or an author, with their items, ballot, points and token"""
    rounds().remove(id, name, owner())
    return Response(status=204)


@round_routes.get("/join/<code>/qr.svg")
def qr_code(code: str) -> Response:
    """Of any code, so that it tells nobody which are in use."""
    if len(code) != CODE_LENGTH or not (code.isascii() and code.isalnum()):
        abort(404)
    segno.make_qr(f"{request.url_root}join/{code}").save(picture := io.BytesIO(), "svg", omitsize=True, light="#fff")
    return Response(picture.getvalue(), mimetype="image/svg+xml")


def _private(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
