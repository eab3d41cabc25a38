"""A job's server-sent events, read across cuts and outages."""

import os
import time
from collections.abc import Iterator

import httpx2

from ideastack.connection import LONGEST_PAUSE, Connection, Failure, Retries
from ideastack_formats.jobs import Job, Status
from ideastack_formats.problems import IdeastackError, Problem
from ideastack_formats.shape import Output

_LONGEST_SILENCE = 60.0  # Seconds: four of the service's heartbeats.


class _Progress(Output):
    status: Status
    version: int
    progress: float


def follow_events(connection: Connection, path: str) -> Iterator[Job]:
    """The job now and at each change, until it is done or failed."""
    timeout = httpx2.Timeout(connection.timeout, read=max(connection.timeout, _LONGEST_SILENCE))
    retries, seen = Retries(connection), (0, 0.0)
    while True:
        process, opened, answered = os.getpid(), time.monotonic(), False
        failure: Failure = IdeastackError(f"The events from {connection.url} ended early", status=503)
        try:
            with connection.http.sse(path, timeout=timeout, max_event_size=None) as events:
                if events.response.is_success:
                    for job in _jobs(events):
                        answered = True
                        if job.status in ("done", "failed"):
                            yield job
                            return
                        if (job.version, job.progress) > seen:
                            retries, seen = Retries(connection), (job.version, job.progress)
                            yield job
                            if os.getpid() != process:
                                break  # After a fork, this stream is the parent's.
                else:
                    events.response.read()
                    failure = events.response
        except (httpx2.TransportError, IdeastackError) as error:
            failure = error
        # A stream that lasted was no outage, even without news; one that repeats itself and ends at once is.
        if answered and time.monotonic() - opened > LONGEST_PAUSE:
            retries = Retries(connection)
        if os.getpid() == process:
            retries.pause(failure)


def _jobs(events: httpx2.EventSource) -> Iterator[Job]:
    job = None
    for event in events:
        if event.event == "message" and event.data:  # httpx makes an empty event of a lone `retry` line.
            job = Job.model_validate_json(event.data)
            yield job
        elif event.event == "progress" and job:
            job = job.model_copy(update=dict(_Progress.model_validate_json(event.data)))
            yield job
        elif event.event == "unavailable":
            raise IdeastackError.from_problem(Problem.model_validate_json(event.data))
        elif event.event == "deleted":
            raise IdeastackError("There is no such job any more", status=404)
