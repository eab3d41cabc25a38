"""The Flask app: its routes, and how every failure becomes a problem."""

import structlog
from flask import Flask, Response, request
from redis import OutOfMemoryError, RedisError
from werkzeug.exceptions import HTTPException
from werkzeug.routing import PathConverter

from ideastack_api.access import add_headers, check_access
from ideastack_api.changes import Changes
from ideastack_api.job_routes import jobs
from ideastack_api.page_routes import pages
from ideastack_api.service_routes import service
from ideastack_api.table_routes import tables
from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.settings import Settings
from ideastack_jobs.store import Store

REDIS_TIMEOUT_SECONDS = 1.5

_log = structlog.get_logger("ideastack")


class _AnyText(PathConverter):
    """An item's id may begin with a slash, or hold a line break."""

    regex = r"[\s\S]+"
    part_isolating = False


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES + 1  # A chunked body is cut off there in silence; see `body`.
    app.url_map.merge_slashes = False
    app.url_map.converters["path"] = _AnyText
    store = Store(settings, Scripts(settings.redis_url, timeout=REDIS_TIMEOUT_SECONDS))
    app.extensions.update(store=store, changes=Changes(store))
    for blueprint in jobs, tables, service, pages:
        app.register_blueprint(blueprint)
    app.before_request(check_access)
    app.after_request(add_headers)
    app.register_error_handler(Exception, _problem)
    return app


def _problem(error: Exception) -> Response:
    problem = _explained(error).problem
    response = Response(problem.model_dump_json(), problem.status, mimetype="application/problem+json")
    if problem.status in (429, 503):
        response.headers["Retry-After"] = "1"
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    response.allow.update(getattr(error, "valid_methods", None) or ())
    return response


def _explained(error: Exception) -> IdeastackError:
    if isinstance(error, IdeastackError):
        return error
    if isinstance(error, HTTPException) and error.code == 413:
        return IdeastackError(f"A request holds at most {MAX_BYTES // 2**20} MB", field="body", status=413)
    if isinstance(error, HTTPException):
        return IdeastackError(error.description or error.name, status=error.code or 400)
    if isinstance(error, RedisError):
        _log.warning("Redis refused or is away", cause=type(error).__name__, route=request.endpoint)
        state = "full" if isinstance(error, OutOfMemoryError) else "unavailable"
        return IdeastackError(f"The store is {state}; try again shortly", status=503)
    _log.error("request failed", route=request.endpoint, exc_info=(type(error), error, None))
    return IdeastackError("The service met an unexpected error", status=500)
