"""Every setting of the service, with its default."""

import base64
import ipaddress
import re
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import BeforeValidator, Field, field_validator
from pydantic_settings import NoDecode

from ideastack_formats.chat_settings import ChatSettings
from ideastack_formats.models import ENDPOINT_JUDGE, JUDGES, full_name
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "::1"]
SHORTEST_SECRET = 24  # Bytes, as Standard Webhooks asks.
_PLAIN_URL = re.compile(r"https?://[^\s\\@/?#]+([/?][!-~]*)?", re.ASCII | re.IGNORECASE)


def _split(given: Any) -> Any:
    return [part.strip() for part in given.split(",") if part.strip()] if isinstance(given, str) else given


Listed = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(ChatSettings):
    """Read from the environment. docs/operations.md describes each."""

    redis_url: str = Field("redis://localhost:6379", validation_alias="REDIS_URL", pattern="^(rediss?|unix)://")
    api_keys: Listed = Field([], repr=False)
    origins: Listed = Field([])
    proxies: int = Field(0, ge=0)
    callback_hosts: Listed = Field([])
    webhook_secret: Listed = Field([], repr=False)
    models: Listed = Field(["default", "fast"], min_length=1)
    judges: Listed = Field(list(JUDGES))
    retention: float = Field(7 * 24 * 3600, gt=0)
    max_backlog: int = Field(5000, ge=0)
    log_level: Literal["info", "warning", "error"] = "info"

    @field_validator("api_keys")
    @classmethod
    def _have_names(cls, keys: list[str]) -> list[str]:
        if not all(re.fullmatch(r"[^:]+:\S+", key) for key in keys):
            raise ValueError("Write the keys as name:key,name:key")
        return keys

    @field_validator("webhook_secret")
    @classmethod
    def _are_long_and_base64(cls, entries: list[str]) -> list[str]:
        for entry in entries:
            try:
                size = len(base64.b64decode(entry.rpartition(":")[2].removeprefix("whsec_"), validate=True))
            except ValueError:
                size = 0
            if size < SHORTEST_SECRET:
                raise ValueError(
                    f"A secret is {SHORTEST_SECRET} bytes or more in base64, such as `openssl rand -base64 32` prints"
                )
        return entries

    @field_validator("redis_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        # Not by redis-py, which must not be imported before gevent has patched the API's process.
        try:
            parts = urlsplit(url)
            _ = parts.port, int(dict(parse_qsl(parts.query)).get("db", 0))
        except ValueError:
            raise ValueError("Its port and its db have to be numbers") from None
        return url

    def allowed(self, options: Options) -> Options:
        """The options with their model and judge named in full, or a refusal if the operator does not list them."""
        wanted = full_name(options.model or self.models[0])
        if wanted not in map(full_name, self.models):
            raise IdeastackError(f"This service offers {', '.join(self.models)}", field="options.model")
        judges = self.judges + [ENDPOINT_JUDGE] * bool(self.judge_url)
        if options.judge is not None and options.judge not in judges:
            raise IdeastackError(f"This service offers {', '.join(judges) or 'no judge'}", field="options.judge")
        self.check_chat(options)
        return options.model_copy(update={"model": wanted})

    def check_callback(self, url: str, owner: str) -> None:
        """Refuse any URL that is not plainly on a listed host: two parsers may disagree about an odd one."""
        try:
            parts = urlsplit(url)
            names = {parts.hostname, parts.netloc.lower()} if parts.port != 0 else set()
        except ValueError:
            names = set()
        if not names or not _PLAIN_URL.fullmatch(url):
            raise IdeastackError("Give a plain http or https URL, without a user name", field="callback_url")
        if not names & {host.lower() for host in self.callback_hosts}:
            raise IdeastackError("The host is not in this service's IDEASTACK_CALLBACK_HOSTS", field="callback_url")
        self.secret_of(owner)

    def secret_of(self, owner: str) -> str:
        """The owner's own webhook secret, or else the one that has no name."""
        secrets = {name: secret for name, _, secret in (entry.rpartition(":") for entry in self.webhook_secret)}
        if secret := secrets.get(owner) or secrets.get(""):
            return secret
        raise IdeastackError("This service has no IDEASTACK_WEBHOOK_SECRET to sign yours with", field="callback_url")

    @property
    def owners_who_share_a_secret(self) -> list[str]:
        named = {entry.rpartition(":")[0] for entry in self.webhook_secret}
        others = sorted({key.partition(":")[0] for key in self.api_keys} - named)
        return others if "" in named and self.callback_hosts and len(others) > 1 else []


def load_settings() -> Settings:
    """The settings, or an error that names the variable at fault."""
    return Settings.load()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
