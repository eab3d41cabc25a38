"""The step that sends a job to its callback URL, signed as Standard Webhooks says."""

import asyncio
import time
from datetime import UTC, datetime
from http import HTTPStatus

import httpx2
import structlog
from standardwebhooks import Webhook
from werkzeug.http import parse_date

from ideastack_formats.problems import IdeastackError
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.input_log import digest
from ideastack_jobs.leases import Lease, Outcome
from ideastack_jobs.views import head, tail
from ideastack_models.cancellation import checkpoint

TIMEOUT_SECONDS = 10  # For the whole request. httpx's own are for each read, and a receiver may drip.
_LOOK_SECONDS = 0.1

_log = structlog.get_logger("ideastack")
_TLS = httpx2.create_ssl_context(trust_env=False)  # Slow to make.


def deliver(lease: Lease, settings: Settings) -> dict[str, float]:
    """One try; the store decides on the next. Returns the time by stage."""
    start = time.perf_counter()
    outcome: Outcome = "refused"
    retry_after = None
    try:
        response = asyncio.run(_in_time(_signed(lease, settings)))
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, IdeastackError, TimeoutError) as error:
        _log.warning("webhook not delivered", job=lease.job, cause=type(error).__name__)
    else:
        if response.is_success:
            outcome = "delivered"
        else:
            _log.warning("webhook not delivered", job=lease.job, cause=response.status_code)
            outcome = "gone" if response.status_code == HTTPStatus.GONE else "refused"
            retry_after = _seconds(response.headers.get("Retry-After", ""))
    stages = {"deliver": 1000 * (time.perf_counter() - start)}
    lease.finish(stages, outcome, retry_after)
    return stages


def _signed(lease: Lease, settings: Settings) -> httpx2.Request:
    record, owner = lease.record, lease.record.state.owner
    url = (record.content["callback_url"] or b"").decode()
    settings.check_callback(url, owner)  # The operator may have taken the host off the list since.
    id, now, body = f"msg_{digest(f'{lease.job} {lease.step.hook}')}", datetime.now(UTC), head(record) + tail(record)
    headers = {
        "content-type": "application/json",
        "user-agent": "ideastack",
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(settings.secret_of(owner)).sign(id, now, body.decode()),
    }
    return httpx2.Request("POST", url, content=body, headers=headers)


async def _in_time(request: httpx2.Request) -> httpx2.Response:
    async with (
        httpx2.AsyncClient(verify=_TLS, trust_env=False, timeout=None) as client,
        asyncio.timeout(TIMEOUT_SECONDS),
    ):
        sending = asyncio.create_task(client.send(request, stream=True))  # So that the reply's body is never read.
        try:
            while not (await asyncio.wait([sending], timeout=_LOOK_SECONDS))[0]:
                checkpoint()
        finally:
            sending.cancel()
        await sending.result().aclose()
        return sending.result()


def _seconds(retry_after: str) -> int | None:
    if retry_after.isascii() and retry_after.isdecimal():
        return int(retry_after[:9])
    moment = parse_date(retry_after)
    return max(0, int(moment.timestamp() - time.time()) + 1) if moment else None
