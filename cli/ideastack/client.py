"""A client for a running service."""

import os
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Self
from urllib.parse import quote

import httpx2
from pydantic import ValidationError
from pydantic_core import to_json

from ideastack.inputs import as_items
from ideastack_formats.jobs import Job, NewJob, Receipt
from ideastack_formats.problems import IdeastackError, Problem, validating
from ideastack_formats.results import Group, Result

_LONGEST_POLL = 30.0
_TRY_AGAIN = {429, 502, 503, 504}


class Client:
    """`timeout` is for each request. One that fails in passing is repeated, safely, for `retry_for` seconds.

    `api_key` defaults to IDEASTACK_API_KEY. A refusal raises `IdeastackError`, with its `status` and `field`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        timeout: float = 30,
        retry_for: float = 15,
    ) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise IdeastackError("It has to begin with http:// or https://", field="url")
        self.url = url.rstrip("/")
        self._timeout, self._retry_for = timeout, retry_for
        key = api_key or os.environ.get("IDEASTACK_API_KEY")
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._http = httpx2.Client(base_url=self.url, headers=headers, timeout=timeout)

    def submit(
        self,
        items: Iterable[Any] = (),
        *,
        prompt: str | None = None,
        deadline: datetime | None = None,
        closes_in: float | None = None,
        callback_url: str | None = None,
        **options: Any,
    ) -> "RemoteJob":
        """Make a job. With a `deadline` or `closes_in` it stays open for more items."""
        fields = {"prompt": prompt, "deadline": deadline, "closes_in": closes_in, "callback_url": callback_url}
        with validating():
            new = NewJob.model_validate({"items": as_items(items), "options": options, **fields})
        if callable(new.options.judge):
            raise IdeastackError("A function cannot be sent to a service; name a judge", field="options.judge")
        reply = self._request("POST", "/v1/jobs", new.model_dump(exclude_unset=True, exclude_none=True))
        job = RemoteJob(self, Job.model_validate_json(reply).id)
        job._note_order(new.items)
        return job

    def job(self, id: str) -> "RemoteJob":
        """A job that was made earlier."""
        return RemoteJob(self, id)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _request(self, method: str, path: str, body: object = None, wait: float = 0) -> bytes:
        headers = {"Prefer": f"wait={wait:.3f}"} if wait else {}
        if method in ("POST", "PATCH"):
            headers["Idempotency-Key"] = secrets.token_hex(16)
        content = None if body is None else to_json(body)
        retries = _Retries(self.url, self._retry_for)
        while True:
            try:
                reply = self._http.request(method, path, content=content, headers=headers, timeout=self._timeout + wait)
            except httpx2.TransportError as error:
                retries.pause(error)
                continue
            # If a DELETE's first reply was lost, the second finds nothing.
            if reply.is_success or (method == "DELETE" and reply.status_code == 404 and retries.count):
                return reply.content
            retries.pause(reply)

    def _events(self, path: str) -> Iterator[Job]:
        retries = _Retries(self.url, self._retry_for)
        timeout = httpx2.Timeout(self._timeout, read=max(self._timeout, 2 * _LONGEST_POLL))
        while True:
            try:
                with self._http.sse(path, timeout=timeout, max_event_size=None) as events:
                    if not events.response.is_success:
                        events.response.read()
                        retries.pause(events.response)
                        continue
                    for event in events:
                        retries = _Retries(self.url, self._retry_for)
                        if event.event == "message":
                            yield Job.model_validate_json(event.data)
            except httpx2.TransportError as error:
                retries.pause(error)


class RemoteJob:
    """A job on a service."""

    def __init__(self, client: Client, id: str) -> None:
        self.id = id
        self.link = f"{client.url}/#{id}"  # On the board.
        self._client = client
        self._path = f"/v1/jobs/{quote(id, safe='')}"
        self._ids: dict[str, None] = {}

    def add(self, items: Iterable[Any]) -> int:
        """Send more items, before the deadline or after it. Returns the job's version."""
        given = as_items(items)
        reply = self._client._request("POST", f"{self._path}/items", {"items": given})
        self._note_order(given)
        return Receipt.model_validate_json(reply).version

    def withdraw(self, item_id: str) -> None:
        self._client._request("DELETE", f"{self._path}/items/{quote(item_id, safe='').replace('.', '%2E')}")

    def get(self) -> Job:
        return self._call("GET")

    def wait(self, timeout: float | None = None) -> Result:
        """The final result. Raises `TimeoutError` after `timeout` seconds, and `IdeastackError` if the job failed."""
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            job = self._call("GET", wait=max(0, min(_LONGEST_POLL, end - time.monotonic())))
            if job.status in ("done", "failed"):
                return self._result(job)
            if time.monotonic() >= end:
                raise TimeoutError(f"The job is still {job.status} after {timeout} s")

    def follow(self) -> Iterator[Job]:
        """The job now, and at each new status or result, until it is done or failed."""
        version = 0
        for job in self._client._events(f"{self._path}/events"):
            if job.version > version:
                version = job.version
                yield job
            if job.status in ("done", "failed"):
                return

    def drafts(self) -> Iterator[Result]:
        """Each new draft, and last the final result."""
        last = None
        for job in self.follow():
            if job.error or job.status == "done" or (job.result and not job.result.final and job.result != last):
                last = job.result and job.result.model_copy()
                yield self._result(job)

    def move_deadline(self, *, deadline: datetime | None = None, closes_in: float | None = None) -> Job:
        return self._call("PATCH", {"deadline": deadline, "closes_in": closes_in})

    def close(self) -> Job:
        """Close the job now."""
        return self.move_deadline(closes_in=0)

    def regroup(self, **options: Any) -> Job:
        """Merge these options and group again; None restores a default. Also retries a failed job."""
        return self._call("PATCH", {"options": options})

    def edit(
        self, groups: Sequence[Group | Mapping[str, Any]] = (), ungrouped: Sequence[str] = (), **fields: Any
    ) -> Job:
        """Each group has any of `id`, `name`, `items` and `selected`; the listed items move there.

        `fields` are an edit's others, such as `release`, `id` and `undo`.
        """
        return self._call("POST", {"groups": groups, "ungrouped": ungrouped, **fields}, "/edits")

    def delete(self) -> None:
        self._client._request("DELETE", self._path)

    def _call(self, method: str, body: object = None, below: str = "", wait: float = 0) -> Job:
        return Job.model_validate_json(self._client._request(method, self._path + below, body, wait))

    def _note_order(self, items: Iterable[Any]) -> None:
        for item in items:
            id = len(self._ids) if isinstance(item, str) else item["id"] if isinstance(item, Mapping) else item.id
            self._ids[str(id)] = None

    def _result(self, job: Job) -> Result:
        if job.error:
            raise IdeastackError.from_problem(job.error)
        assert job.result
        held = {item.id for group in job.result.groups for item in group.items}
        held.update(item.id for item in job.result.ungrouped)
        # Where others have added items too, `labels` go by id.
        sent_all = held <= self._ids.keys() or job.options.get("method") == "topics"
        return job.result.in_order_of(self._ids) if sent_all else job.result


class _Retries:
    """Waits between tries, ever longer, and raises when a failure is final or has lasted too long."""

    def __init__(self, url: str, seconds: float) -> None:
        self.count = 0
        self._url, self._seconds, self._since = url, seconds, 0.0

    def pause(self, failure: httpx2.Response | Exception) -> None:
        self._since = self._since or time.monotonic()
        wait = min(0.05 * 2**self.count, 2)
        if isinstance(failure, Exception):
            error = IdeastackError(f"No answer from {self._url} ({failure}). Is the service running?", status=503)
        else:
            error = IdeastackError(f"{self._url} answered {failure.status_code}", status=failure.status_code)
            with suppress(ValidationError):
                error = IdeastackError.from_problem(Problem.model_validate_json(failure.content))
            with suppress(ValueError):
                wait = max(wait, float(failure.headers.get("Retry-After", 0)))
        if error.status not in _TRY_AGAIN or time.monotonic() + wait > self._since + self._seconds:
            raise error
        self.count += 1
        time.sleep(wait)
