"""A client for a running service."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Self, SupportsIndex
from urllib.parse import quote, urlsplit

from ideastack.connection import Connection
from ideastack.events import follow_events
from ideastack.inputs import as_id, as_ids, as_items, as_plain
from ideastack.item_order import ItemOrder
from ideastack_formats.items import Item
from ideastack_formats.jobs import Job, JobList, NewJob, Receipt
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.results import Group, Result

_LONGEST_POLL = 30.0  # Seconds. Common proxies cut an idle request at 60.


class Client:
    """`timeout` is for each request. One that fails in passing is repeated, safely, for `retry_for` seconds.

    `api_key` defaults to IDEASTACK_API_KEY. A refusal raises `IdeastackError`, with its `status` and `field`.
    A client and its jobs may be used after a fork, and pickled; the pickle holds the key.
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
        key = api_key or os.environ.get("IDEASTACK_API_KEY")
        self._connection = Connection(self.url, key, as_plain(timeout), as_plain(retry_for))

    def submit(
        self,
        items: Iterable[Any] = (),
        *,
        prompt: str | None = None,
        deadline: datetime | None = None,
        closes_in: float | None = None,
        callback_url: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        join: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> RemoteJob:
        """Make a job. With a `deadline` or `closes_in` it stays open for more items; with `join`, to players."""
        fields = {"prompt": prompt, "deadline": deadline, "closes_in": closes_in, "callback_url": callback_url}
        fields |= as_plain({"metadata": metadata, "join": join})
        with validating():
            new = NewJob.model_validate({"items": as_items(items), **as_plain({"options": options, **fields})})
        if callable(new.options.judge):
            raise IdeastackError("A function cannot be sent to a service; name a judge", field="options.judge")
        order = ItemOrder()
        with order.sending(new.items):
            reply = self._connection.request("POST", "/v1/jobs", new.model_dump(exclude_unset=True))
        job = RemoteJob(self, Job.model_validate_json(reply).id)
        job._order = order
        return job

    def job(self, id: str) -> RemoteJob:
        """A job that was made earlier."""
        return RemoteJob(self, id)

    def jobs(self) -> Iterator[Job]:
        """This key's jobs, the newest first, without their results."""
        query = "limit=100"
        while query:
            page = JobList.model_validate_json(self._connection.request("GET", f"/v1/jobs?{query}"))
            yield from page.jobs
            query = urlsplit(page.next or "").query

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class RemoteJob:
    """A job on a service."""

    def __init__(self, client: Client, id: str) -> None:
        self.id = id
        self.link = f"{client.url}/#{id}"  # On the board.
        self._connection = client._connection
        self._path = f"/v1/jobs/{quote(id, safe='')}"
        self._order = ItemOrder()

    def add(self, items: Iterable[Any]) -> int:
        """Send more items, before the deadline or after it. Returns the job's version."""
        given = as_items(items)
        with self._order.sending(given):
            reply = self._connection.request("POST", f"{self._path}/items", {"items": given})
        return Receipt.model_validate_json(reply).version

    def withdraw(self, item_id: str | SupportsIndex) -> None:
        """Take an item out, by its id or, for a string, its position."""
        id = as_id(item_id)
        if not isinstance(id, str):
            raise IdeastackError("Give an item's id, or a string's position", field="item_id")
        self._connection.request("DELETE", f"{self._path}/items/{_in_path(id)}")
        self._order.note_withdrawn(id)

    def get(self) -> Job:
        return self._call("GET")

    def wait(self, timeout: float | None = None) -> Result:
        """The final result. Raises `TimeoutError` after `timeout` seconds, and `IdeastackError` if the job failed."""
        end = time.monotonic() + float("inf" if timeout is None else timeout)
        while True:
            job = self._call("GET", wait=max(0, min(_LONGEST_POLL, end - time.monotonic())))
            if job.status in ("done", "failed"):
                return _result_of(job)
            if time.monotonic() >= end:
                raise TimeoutError(f"The job is still {job.status} after {timeout} s")

    def follow(self) -> Iterator[Job]:
        """The job now, and at each new status, progress or result, until it is done or failed."""
        ordered = None
        for job in follow_events(self._connection, f"{self._path}/events"):
            # Progress comes with the result that the caller already has.
            if job.result and job.result is not ordered:
                self._order.apply_to(ordered := job.result)
            yield job

    def drafts(self) -> Iterator[Result]:
        """Each new draft, and last the final result."""
        last = None
        for job in self.follow():
            if job.error or job.status == "done" or (job.result and not job.result.final and job.result != last):
                last = job.result and job.result.model_copy()
                yield _result_of(job)

    def move_deadline(self, *, deadline: datetime | None = None, closes_in: float | None = None) -> Job:
        return self._call("PATCH", {"deadline": deadline, "closes_in": closes_in})

    def close(self) -> Job:
        """Close the job now."""
        return self.move_deadline(closes_in=0)

    def regroup(self, **options: Any) -> Job:
        """Merge these options and group again; None restores a default. Also retries a failed job."""
        return self._call("PATCH", {"options": options})

    def edit(
        self, groups: Sequence[Group | Mapping[str, Any]] = (), ungrouped: Iterable[Any] = (), **fields: Any
    ) -> Job:
        """Each group has any of `id`, `name`, `items` and `selected`; the listed items move there.

        `fields` are an edit's others, such as `hidden`, `release`, `id` and `undo`.
        """
        listed = as_plain(groups)
        for group in listed or ():
            if isinstance(group, dict) and "items" in group:
                group["items"] = as_ids(group["items"])
        return self._call("POST", {"groups": listed, "ungrouped": as_ids(ungrouped), **fields}, "/edits")

    def open_voting(self) -> Job:
        return self._call("PATCH", {"voting": "open"})

    def close_voting(self) -> Job:
        return self._call("PATCH", {"voting": "closed"})

    def vote(self, voter: str, groups: Iterable[Group | str] = (), items: Iterable[Item | str] = ()) -> int:
        """Replace this voter's ballot with votes for groups and ungrouped items. Returns the job's version."""
        chosen = {"groups": groups, "items": items}
        ballot = {name: [as_id(getattr(each, "id", each)) for each in given] for name, given in chosen.items()}
        reply = self._connection.request("PUT", f"{self._path}/votes", {"voter": voter, **ballot})
        return Receipt.model_validate_json(reply).version

    def change_join(self, *, locked: bool | None = None, new_code: bool = False) -> Job:
        return self._call("PATCH", {"join": {"locked": locked, "new_code": new_code}})

    def remove_player(self, name: str) -> None:
        """A player or an author, with their items, ballot and points."""
        self._connection.request("DELETE", f"{self._path}/players/{_in_path(name)}")

    def delete(self) -> None:
        self._connection.request("DELETE", self._path)

    def _call(self, method: str, body: object = None, below: str = "", wait: float = 0) -> Job:
        job = Job.model_validate_json(self._connection.request(method, self._path + below, as_plain(body), wait))
        if job.result:
            self._order.apply_to(job.result)
        return job


def _in_path(name: str) -> str:
    return quote(name, safe="").replace(".", "%2E")


def _result_of(job: Job) -> Result:
    if job.error:
        raise IdeastackError.from_problem(job.error)
    assert job.result
    return job.result
