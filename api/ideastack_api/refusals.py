"""How every failure becomes a problem."""

import structlog
from flask import Response, has_request_context, request
from redis import OutOfMemoryError, RedisError
from redis.exceptions import NoPermissionError
from werkzeug.exceptions import HTTPException

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError

_log = structlog.get_logger("ideastack")


def problem_reply(error: Exception) -> Response:
    problem = explained(error).problem
    response = Response(problem.model_dump_json(), problem.status, mimetype="application/problem+json")
    if problem.status in (429, 503):
        response.headers["Retry-After"] = "1"
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    response.allow.update(getattr(error, "valid_methods", None) or ())
    return response


def too_large() -> IdeastackError:
    detail = f"A request holds at most {MAX_BYTES // 2**20} MB, and a player's far less"
    return IdeastackError(detail, field="body", status=413)


def explained(error: Exception) -> IdeastackError:
    if isinstance(error, IdeastackError):
        return error
    if isinstance(error, HTTPException) and error.code == 413:
        return too_large()
    if isinstance(error, HTTPException):
        return IdeastackError(error.description or error.name, status=error.code or 400)
    route = request.endpoint if has_request_context() else None
    if isinstance(error, NoPermissionError):
        _log.error("Redis's user needs the keys ~ideastack:*, the channels &ideastack:* and all commands", route=route)
        return IdeastackError("The store's user lacks a permission, on keys, channels or commands", status=503)
    if isinstance(error, RedisError):
        _log.warning("Redis refused or is away", cause=type(error).__name__, route=route)
        state = "full" if isinstance(error, OutOfMemoryError) else "unavailable"
        return IdeastackError(f"The store is {state}; try again shortly", status=503)
    _log.error("request failed", route=route, exc_info=(type(error), error, None))
    return IdeastackError("The service met an unexpected error", status=500)
