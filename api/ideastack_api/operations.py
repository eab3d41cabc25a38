"""Declares a route and its OpenAPI operation at once. The schemas come from the shapes that validate."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, Literal

from flask import Blueprint, Response
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from ideastack_formats.problems import Problem

Role = Literal["owner", "player", "screen", "anybody"]
# A shape, sent as JSON; a map from media type to JSON Schema; or no body.
Content = type[BaseModel] | dict[str, dict[str, Any]] | None

_OWNER: frozenset[Role] = frozenset({"owner"})
_PATH_PART = re.compile(r"<(?:\w+:)?(\w+)>")
_HEADERS = {
    "Prefer": "`wait=N` holds the reply until the job is done or failed, or for N seconds, at most 60",
    "Idempotency-Key": "A repeat with the same key and body changes nothing, and returns the current state",
    "If-None-Match": "The ETag last seen",
}


@dataclass(frozen=True)
class _Operation:
    method: str
    path: str
    view: Callable[..., Any]
    takes: Content
    gives: dict[int, Content]
    headers: Sequence[str]
    query: Mapping[str, str]
    callers: Collection[Role]


_operations: list[_Operation] = []


def operation[View: Callable[..., Any]](
    blueprint: Blueprint,
    route: str,
    *,
    takes: Content = None,
    gives: dict[int, Content],
    headers: Sequence[str] = (),
    callers: Collection[Role] = _OWNER,
    query: Mapping[str, str] | None = None,
) -> Callable[[View], View]:
    """`route` is a method and a Flask rule. The view's docstring describes the operation."""
    method, path = route.split()

    def declare(view: View) -> View:
        blueprint.add_url_rule(path, view_func=view, methods=[method])
        names = [*headers, "Idempotency-Key"] if method in ("POST", "PATCH") else headers
        _operations.append(_Operation(method, path, view, takes, gives, names, query or {}, callers))
        return view

    return declare


def callers_of(view: Callable[..., Any] | None) -> Collection[Role] | None:
    """None for pages and static files, which are no operations and hold nothing private."""
    return next((each.callers for each in _operations if each.view is view), None)


def json_reply(content: BaseModel | bytes, status: int = 200) -> Response:
    return Response(
        content if isinstance(content, bytes) else content.model_dump_json(), status, mimetype="application/json"
    )


def openapi_document() -> dict[str, Any]:
    shapes: list[tuple[type[BaseModel], JsonSchemaMode]] = [(Problem, "serialization")]
    for each in _operations:
        shapes += [(each.takes, "validation")] if isinstance(each.takes, type) else []
        shapes += [(shape, "serialization") for shape in each.gives.values() if isinstance(shape, type)]
    references, schemas = models_json_schema(shapes, ref_template="#/components/schemas/{model}")

    def described(content: Content, mode: JsonSchemaMode, media: str = "application/json") -> dict[str, Any]:
        kinds = {media: references[content, mode]} if isinstance(content, type) else content
        return {"content": {kind: {"schema": schema} for kind, schema in kinds.items()}} if kinds else {}

    problem = {"description": "A problem", **described(Problem, "serialization", "application/problem+json")}
    paths: dict[str, dict[str, Any]] = {}
    for each in _operations:
        summary, _, description = (inspect.getdoc(each.view) or "").partition("\n\n")
        parameters = [{"name": name, "in": "path", "required": True} for name in _PATH_PART.findall(each.path)]
        parameters += [{"name": name, "in": "header", "description": _HEADERS[name]} for name in each.headers]
        parameters += [{"name": name, "in": "query", "description": about} for name, about in each.query.items()]
        responses = {
            str(status): {"description": HTTPStatus(status).phrase, **described(content, "serialization")}
            for status, content in each.gives.items()
        }
        paths.setdefault(_PATH_PART.sub(r"{\1}", each.path), {})[each.method.lower()] = {
            "operationId": each.view.__name__,
            "summary": summary,
            "description": description,
            "parameters": [parameter | {"schema": {"type": "string"}} for parameter in parameters],
            **({"requestBody": described(each.takes, "validation")} if each.takes else {}),
            "responses": responses | {"4XX": problem, "503": problem},
            "security": [{}, {"key": []}] if "anybody" in each.callers else [{"key": []}],
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "ideastack", "version": version("ideastack")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }
