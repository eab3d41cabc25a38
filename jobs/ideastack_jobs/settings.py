"""Every setting of the service, with its default."""

import base64
import ipaddress
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ideastack_formats.models import ENDPOINT_JUDGE, JUDGES, full_name
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, validating

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "::1"]
_PLAIN_URL = re.compile(r"https?://[^\s\\@/?#]+([/?][!-~]*)?", re.ASCII | re.IGNORECASE)


def _split(given: Any) -> Any:
    return [part.strip() for part in given.split(",") if part.strip()] if isinstance(given, str) else given


Listed = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    """Read from the environment. docs/operations.md describes each."""

    model_config = SettingsConfigDict(env_prefix="IDEASTACK_", env_ignore_empty=True, hide_input_in_errors=True)

    redis_url: str = Field("redis://localhost:6379", validation_alias="REDIS_URL", pattern="^(rediss?|unix)://")
    api_keys: Listed = Field([], repr=False)
    origins: Listed = []
    callback_hosts: Listed = []
    webhook_secret: SecretStr | None = None
    models: Listed = Field(["default", "fast"], min_length=1)
    judges: Listed = list(JUDGES)
    judge_url: str | None = None
    judge_model: str = ""
    judge_key: SecretStr | None = None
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
    def _is_base64(cls, secret: SecretStr | None) -> SecretStr | None:
        try:
            if secret and not base64.b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True):
                raise ValueError
        except ValueError:
            raise ValueError("Write it in base64, such as `openssl rand -base64 32` prints") from None
        return secret

    def allowed(self, options: Options) -> Options:
        """The options with their model and judge named in full, or a refusal if the operator does not list them."""
        wanted = full_name(options.model or self.models[0])
        if wanted not in map(full_name, self.models):
            raise IdeastackError(f"This service offers {', '.join(self.models)}", field="options.model")
        judges = self.judges + [ENDPOINT_JUDGE] * bool(self.judge_url)
        if options.judge is not None and options.judge not in judges:
            raise IdeastackError(f"This service offers {', '.join(judges) or 'no judge'}", field="options.judge")
        return options.model_copy(update={"model": wanted})

    def check_callback(self, url: str) -> None:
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
        if not self.webhook_secret:
            raise IdeastackError("This service has no IDEASTACK_WEBHOOK_SECRET to sign with", field="callback_url")


def load_settings() -> Settings:
    """The settings, or an error that names the variable at fault."""
    try:
        with validating():
            return Settings()
    except IdeastackError as error:
        name = str(error.field).upper()
        detail = str(error).removeprefix(f"{error.field}: ")
        raise IdeastackError(detail, field=name if name == "REDIS_URL" else f"IDEASTACK_{name}") from None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
