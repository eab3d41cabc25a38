"""Errors, as RFC 9457 problems that name the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from pydantic import ValidationError

from ideastack_formats.shape import Output

MAX_FIELD_CHARACTERS = 200


class Problem(Output):
    """An RFC 9457 problem."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = None


class IdeastackError(ValueError):
    """A refusal or a failure whose message is meant for the user."""

    def __init__(self, detail: str, *, field: str | None = None, status: int = 422) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.field = field
        self.status = status

    @property
    def problem(self) -> Problem:
        return Problem(title=HTTPStatus(self.status).phrase, status=self.status, detail=str(self), field=self.field)

    @classmethod
    def from_problem(cls, problem: Problem) -> IdeastackError:
        return cls(problem.detail.removeprefix(f"{problem.field}: "), field=problem.field, status=problem.status)


@contextmanager
def validating(*within: str) -> Iterator[None]:
    """Turn pydantic's first complaint into an error that names the field, below the path `within`."""
    try:
        yield
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        if first["type"] == "json_invalid":
            raise IdeastackError(first["msg"], field="body", status=400) from None
        # A union's branch is tagged <like this>; it is no part of what the user sent.
        path = [*within, *(str(part) for part in first["loc"] if part not in ("<text>", "<item>"))]
        detail = "Unknown field" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, IdeastackError) and cause.field:
            path.append(cause.field)
            detail = detail.removeprefix(f"{cause.field}: ")
        raise IdeastackError(detail, field=".".join(path)[:MAX_FIELD_CHARACTERS] or "body") from None
