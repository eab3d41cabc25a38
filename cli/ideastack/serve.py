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
from urllib.parse import quote

import click
import httpx2
from platformdirs import user_data_path
from redis import RedisError

from ideastack.client import Client
from ideastack.preflight import check_address, export_ahead, local_addresses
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


def serve(host: str, port: int, data: Path | None, processes: int | None, example: bool, share: bool) -> None:
    data = (data or user_data_path("ideastack")).resolve()
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    if share:
        host = "0.0.0.0" if is_loopback(host) else host
        if not load_settings().api_keys:
            os.environ["IDEASTACK_API_KEYS"] = f"host:{_kept_secret(data / 'host-key', secrets.token_urlsafe(24))}"
    settings = load_settings()
    check_address(settings, host, port)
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
        url = _url(name, port)
        _await_ready(url, supervisor, data)
        if example:
            _play_example(url, settings)
        click.echo(f"ideastack is ready at {url} (the board; the API is at {url}/docs). Ctrl-C stops it.")
        if share:
            _print_hosts_links([host] if name == host else local_addresses(), port, settings)
        supervisor.wait()


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _first_key(settings: Settings) -> str:
    return "".join(settings.api_keys[:1]).partition(":")[2]


def _kept_secret(path: Path, new: str) -> str:
    """The same from start to start, so that an open board goes on working."""
    path.touch(0o600)
    if not path.stat().st_size:
        path.write_text(new, "ascii")
    return path.read_text("ascii").strip()


def _print_hosts_links(addresses: list[str], port: int, settings: Settings) -> None:
    """The key is in the fragment, which a browser sends to no server."""
    if not addresses:
        click.echo("This machine is on no network, so no phone can join. Connect it, and start again.")
    first, *others = (
        f"{_url(each, port)}/#key={quote(_first_key(settings), safe='')}" for each in addresses or ["127.0.0.1"]
    )
    click.secho(f"\nThe host's link, for you alone: {first}", bold=True)
    for link in others:
        click.echo(f"If the phones are on another of this machine's networks: {link}")
    click.echo("The traffic is not encrypted, so use a network that you trust.")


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
        new = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        os.environ["IDEASTACK_WEBHOOK_SECRET"] = _kept_secret(path, new)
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
    with Client(url, api_key=_first_key(settings)) as client:
        job = client.submit(example.items, prompt=example.prompt)
        result = job.wait(START_SECONDS)
    click.secho(f"\n{example.prompt}", bold=True)
    for name, items in [*((group.name, group.items) for group in result.groups), ("(ungrouped)", result.ungrouped)]:
        click.echo(f"  {click.style(name, bold=True)}: {', '.join(item.text for item in items)}")
    click.echo(f"\nSee it on the board: {job.link}")
