"""Who may call: this machine alone where no keys are set; otherwise key holders, and players who only read."""

import hmac

from flask import Response, current_app, g, request

from ideastack_api.context import store
from ideastack_api.operations import needs_key
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.config.settings import is_loopback

_PLAYERS = {"jobs.read_job", "jobs.follow_job"}
_POLICY = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"


def check_access() -> None:
    keys = store().settings.api_keys
    if not keys:
        _check_local()
    elif request.method == "OPTIONS":
        return
    elif needs_key(current_app.view_functions.get(request.endpoint or "")) or (
        request.endpoint in _PLAYERS and "Authorization" in request.headers
    ):
        g.owner = _owner(keys)


def add_headers(response: Response) -> Response:
    headers = response.headers
    headers["Content-Security-Policy"] = _POLICY
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "no-referrer"
    if request.endpoint in _PLAYERS or request.method == "OPTIONS":
        headers["Vary"] = "Origin, Authorization"
        if _is_listed_origin():
            headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
            headers["Access-Control-Allow-Methods"] = "GET"
            headers["Access-Control-Allow-Headers"] = "Prefer, If-None-Match, Last-Event-ID"
            headers["Access-Control-Expose-Headers"] = "ETag, Retry-After"
    return response


def is_player() -> bool:
    """Whether the caller has only a job's id: no key where there are keys, or a page of another origin."""
    return "owner" not in g if store().settings.api_keys else _is_foreign_origin()


def _check_local() -> None:
    host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
    if not is_loopback(host.strip("[]").lower()):
        raise IdeastackError("Without IDEASTACK_API_KEYS, only loopback names are served", field="Host", status=403)
    reads = request.endpoint in _PLAYERS or request.method == "OPTIONS"
    if _is_foreign_origin() and not (reads and _is_listed_origin()):
        raise IdeastackError(
            "Pages of other origins may only read, if in IDEASTACK_ORIGINS", field="Origin", status=403
        )


def _is_foreign_origin() -> bool:
    return request.origin is not None and request.origin != f"{request.scheme}://{request.host}"


def _is_listed_origin() -> bool:
    listed = {origin.rstrip("/").lower() for origin in store().settings.origins}
    return request.origin is not None and bool(listed & {request.origin, "*"})


def _owner(keys: list[str]) -> str:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    for name, _, key in (entry.partition(":") for entry in keys):
        if scheme.lower() == "bearer" and hmac.compare_digest(key.encode(), given.strip().encode()):
            return name
    raise IdeastackError("Send a valid key as `Bearer KEY`", field="Authorization", status=401)
