"""The step that sends a job to its callback URL, signed as Standard Webhooks says."""

import time
from datetime import UTC, datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2
import structlog
from standardwebhooks import Webhook

from ideastack_formats.problems import IdeastackError
from ideastack_jobs.leases import Lease
from ideastack_jobs.log import digest
from ideastack_jobs.settings import Settings

TIMEOUT_SECONDS = 10

_log = structlog.get_logger("ideastack")


def deliver(lease: Lease, settings: Settings) -> dict[str, float]:
    """One try; the store decides on the next. Returns the time by stage."""
    start = time.perf_counter()
    try:
        status = _post(lease, settings)
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, IdeastackError) as error:
        _log.warning("webhook not delivered", job=lease.job, cause=type(error).__name__)
        status = 0
    if status >= 300:
        _log.warning("webhook not delivered", job=lease.job, cause=status)
    stages = {"deliver": 1000 * (time.perf_counter() - start)}
    lease.finish(stages, delivered=200 <= status < 300)
    return stages


@cache
def client() -> httpx2.Client:
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    return httpx2.Client(timeout=TIMEOUT_SECONDS, follow_redirects=False, trust_env=False, cookies=no_cookies)


def _post(lease: Lease, settings: Settings) -> int:
    record = lease.record
    url = (record.content["callback_url"] or b"").decode()
    settings.check_callback(url)  # The operator may have taken the host off the list since.
    assert settings.webhook_secret and record.state.hook
    id, now, body = f"msg_{digest(f'{lease.job} {record.state.hook.version}')}", datetime.now(UTC), record.json()
    headers = {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(settings.webhook_secret.get_secret_value()).sign(id, now, body.decode()),
    }
    # Streamed, so that the reply's body is never read.
    with client().stream("POST", url, content=body, headers=headers) as response:
        return response.status_code
