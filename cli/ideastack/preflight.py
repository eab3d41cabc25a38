"""Checks before a part starts, so that what is wrong is said once and plainly."""

import errno
import logging
import socket
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import IPv4Address
from pathlib import Path

from ideastack_formats.models import full_name
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.config.settings import Settings, is_loopback

_log = logging.getLogger("ideastack")


def check_address(settings: Settings, host: str, port: int) -> None:
    if not settings.api_keys and not is_loopback(host):
        raise IdeastackError(f"Listening on {host} lets other machines in. Set IDEASTACK_API_KEYS=name:key first")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise IdeastackError(f"Port {port} is in use. Stop what holds it, or choose another with --port") from None
        raise IdeastackError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


def local_addresses() -> list[str]:
    """This machine's, the likeliest for a phone to reach first. Containers' bridges are mostly in 172.16.0.0/12."""
    import ifaddr

    found = {IPv4Address(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4}
    usable = sorted(address for address in found if not (address.is_loopback or address.is_link_local))
    return sorted(
        map(str, usable), key=lambda address: (not address.startswith("192.168."), address.startswith("172."))
    )


def export_ahead(model: str) -> Path | None:
    """Download and export here, with progress shown, and not in a worker process that has to start promptly."""
    from ideastack_models.encoders import load_encoder
    from ideastack_models.encoders.onnx.exported import NotExportableError, exported
    from ideastack_models.encoders.registry import TORCH_PREFIX
    from ideastack_models.text.frequencies import frequency_table

    frequency_table()
    if model.startswith(TORCH_PREFIX) or Path(model).is_file():
        return None
    try:
        return exported(full_name(model))
    except NotExportableError:
        if not find_spec("sentence_transformers"):
            load_encoder(model)  # Its error names the extra that this model needs.
        return None


def warn_about_redis(settings: Settings) -> None:
    from redis import RedisError

    from ideastack_jobs.connection import connect, unsafe_settings

    with suppress(RedisError):  # Every part waits for a Redis that is not up yet.
        if needed := unsafe_settings(connect(settings.redis_url, timeout=1)):
            _log.warning("Warning: this Redis can lose accepted answers. Set: %s", "; ".join(needed))


def warn_about_secrets(settings: Settings) -> None:
    if owners := settings.owners_who_share_a_secret:
        advice = "Give each their own in IDEASTACK_WEBHOOK_SECRET, as name:secret,name:secret"
        _log.warning("Warning: %s can forge each other's webhooks. %s", ", ".join(owners), advice)
