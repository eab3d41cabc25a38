"""Who may call: this machine alone where no keys are set; otherwise key holders, guests with a token, and readers."""

import hmac
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from typing import cast

from flask import Response, current_app, g, request

from ideastack_api.context import store
from ideastack_api.operations import Role, callers_of
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.callers import PLAYER, SCREEN, Caller, Guest, Idempotency
from ideastack_jobs.config.settings import is_loopback
from ideastack_jobs.input_log import digest
from ideastack_jobs.views import Reader

GUESTS_BYTES = 2**16  # In a request that has no key.
_READING = {"jobs.read_job", "jobs.follow_job"}
_POLICY = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"


def check_access() -> None:
    keys = store().settings.api_keys
    if not keys:
        _check_local()
    allowed = callers_of(current_app.view_functions.get(request.endpoint or ""))
    if allowed and "owner" not in allowed:
        request.max_content_length = GUESTS_BYTES
    if request.method == "OPTIONS" or allowed is None or {*allowed} == {"anybody"}:
        return
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    role: Role = "anybody" if keys or _is_foreign_origin() else "owner"
    if name := _name_of(token, keys):
        g.caller, role = name, "owner"
    elif token.startswith((PLAYER, SCREEN)):
        g.caller = Guest(token)
        request.max_content_length = GUESTS_BYTES
        role = "player" if g.caller.is_player else "screen"
    elif keys and (scheme or "anybody" not in allowed):
        raise IdeastackError("Send a valid key as `Bearer KEY`", field="Authorization", status=401)
    if role not in allowed:
        raise IdeastackError(f"This is not for the {role} to do", field="Authorization", status=403)
    g.role = role


def caller() -> Caller:
    return cast(Caller, g.get("caller"))


def owner() -> str | None:
    """In a route that is for owners alone: the name of the caller's key, or None where no keys are set."""
    name = caller()
    assert not isinstance(name, Guest)
    return name


def player() -> Guest | None:
    return cast(Guest, g.caller) if g.role == "player" else None


def reader() -> Reader:
    return cast(Reader, "anybody" if g.role == "player" else g.role)


def address() -> str:
    """The caller's network address. Under IPv6 a household has a whole /64 to change between."""
    given = request.remote_addr or ""
    with suppress(ValueError):
        parsed = IPv6Address(given)
        return str(parsed.ipv4_mapped or IPv6Network((parsed.packed, 64), strict=False))
    return given


def idempotency() -> Idempotency | None:
    key = request.headers.get("Idempotency-Key")
    return Idempotency(digest(repr((caller(), request.path, key))), digest(request.get_data())) if key else None


def add_headers(response: Response) -> Response:
    headers = response.headers
    headers["Content-Security-Policy"] = _POLICY
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "no-referrer"
    if request.endpoint in _READING or request.method == "OPTIONS":
        headers["Vary"] = "Origin, Authorization"
        if _is_listed_origin():
            headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
            headers["Access-Control-Allow-Methods"] = "GET"
            headers["Access-Control-Allow-Headers"] = "Prefer, If-None-Match, Last-Event-ID"
            headers["Access-Control-Expose-Headers"] = "ETag, Retry-After"
    return response


def _check_local() -> None:
    host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
    if not is_loopback(host.strip("[]").lower()):
        raise IdeastackError("Without IDEASTACK_API_KEYS, only loopback names are served", field="Host", status=403)
    reads = request.endpoint in _READING or request.method == "OPTIONS"
    if _is_foreign_origin() and not (reads and _is_listed_origin()):
        raise IdeastackError(
            "Pages of other origins may only read, if in IDEASTACK_ORIGINS", field="Origin", status=403
        )


def _is_foreign_origin() -> bool:
    return request.origin is not None and request.origin != f"{request.scheme}://{request.host}"


def _is_listed_origin() -> bool:
    listed = {origin.rstrip("/").lower() for origin in store().settings.origins}
    return request.origin is not None and bool(listed & {request.origin, "*"})


def _name_of(token: str, keys: list[str]) -> str | None:
    for name, _, key in (entry.partition(":") for entry in keys):
        if hmac.compare_digest(key.encode(), token.encode()):
            return name
    return None
