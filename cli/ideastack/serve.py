"""The whole service on one machine."""

import base64
import fcntl
import os
import secrets
import threading
import time
from contextlib import ExitStack, suppress
from importlib.resources import files
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory
from typing import IO

import click
import httpx2
from platformdirs import user_data_path
from redis import RedisError

from ideastack.client import Client
from ideastack.preflight import check_address, export_ahead
from ideastack.redis_server import OLDEST_MAJOR, redis_command
from ideastack.supervision import ideastack, supervised, workers
from ideastack_formats.jobs import NewJob
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.capacity import read_load
from ideastack_jobs.config.settings import LOOPBACK_HOSTS, Settings, is_loopback, load_settings
from ideastack_jobs.disk import watch_disk
from ideastack_jobs.scripts import Scripts
from ideastack_models.encoders.threads import usable_cores

START_SECONDS = 180


def serve(host: str, port: int, data: Path | None, processes: int | None, example: bool) -> None:
    settings = load_settings()
    check_address(settings, host, port)
    data = (data or user_data_path("ideastack")).resolve()
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    parts = workers(processes or usable_cores(), autoscale=True) | {
        "api": ideastack("api", "--host", host, "--port", port)
    }
    with ExitStack() as stack:
        if os.environ.get("REDIS_URL"):
            _check_redis(settings)
        else:
            _take(stack.enter_context((data / "lock").open("ab")), data)
            # Not in the data folder: a socket's path is limited to about 100 bytes.
            socket = Path(stack.enter_context(TemporaryDirectory(prefix="ideastack-"))) / "redis"
            parts["redis"] = redis_command(data, socket)
            os.environ["REDIS_URL"] = f"unix://{socket}"
            scripts = Scripts(os.environ["REDIS_URL"], timeout=2)
            threading.Thread(target=watch_disk, args=[scripts, data], daemon=True).start()
        os.environ.setdefault("IDEASTACK_LOG_LEVEL", "warning")
        export_ahead(settings.models[0])
        _allow_webhooks(settings, host, data)
        supervisor = stack.enter_context(supervised(parts))
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        _await_ready(url, supervisor, data)
        if example:
            _play_example(url, settings)
        click.echo(f"ideastack is ready at {url} (the board; the API is at {url}/docs). Ctrl-C stops it.")
        supervisor.wait()


def _take(lock: IO[bytes], data: Path) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise IdeastackError(f"Another service keeps its jobs in {data}. Stop it, or give this one --data") from None


def _check_redis(settings: Settings) -> None:
    try:
        Scripts(settings.redis_url, timeout=3).run("ops/load", horizon=0)
    except RedisError as error:
        raise IdeastackError(
            f"It needs to name a running Redis, {OLDEST_MAJOR} or later, that takes writes ({error}). "
            "Unset it, and serve runs its own",
            field="REDIS_URL",
        ) from None


def _allow_webhooks(settings: Settings, host: str, data: Path) -> None:
    if is_loopback(host) and not settings.callback_hosts:
        os.environ["IDEASTACK_CALLBACK_HOSTS"] = ",".join(LOOPBACK_HOSTS)
    if not settings.webhook_secret:
        path = data / "webhook-secret"
        path.touch(0o600)
        if not path.stat().st_size:
            path.write_bytes(b"whsec_" + base64.b64encode(secrets.token_bytes(32)))
        os.environ["IDEASTACK_WEBHOOK_SECRET"] = path.read_text("ascii").strip()
        click.echo(f"Webhooks are signed with the secret in {path}", err=True)


def _await_ready(url: str, supervisor: Popen[bytes], data: Path) -> None:
    scripts = Scripts(os.environ["REDIS_URL"], timeout=1)
    end = time.monotonic() + START_SECONDS
    with httpx2.Client(trust_env=False) as http:
        while supervisor.poll() is None and time.monotonic() < end:
            with suppress(RedisError, httpx2.TransportError):
                if read_load(scripts).live.workers and http.get(f"{url}/readyz").is_success:
                    return
            time.sleep(0.1)
    raise IdeastackError(f"The service did not start. See the lines above, and {data / 'redis.log'}")


def _play_example(url: str, settings: Settings) -> None:
    example = NewJob.model_validate_json((files("ideastack_api") / "board" / "example.json").read_bytes())
    with Client(url, api_key="".join(settings.api_keys[:1]).partition(":")[2]) as client:
        job = client.submit(example.items, prompt=example.prompt)
        result = job.wait(START_SECONDS)
    click.secho(f"\n{example.prompt}", bold=True)
    for name, items in [*((group.name, group.items) for group in result.groups), ("(ungrouped)", result.ungrouped)]:
        click.echo(f"  {click.style(name, bold=True)}: {', '.join(item.text for item in items)}")
    click.echo(f"\nSee it on the board: {job.link}")
