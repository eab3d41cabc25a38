"""The operator's chat model. The service and `ideastack.group` read the same variables."""

import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from ideastack_formats.models import ENDPOINT_JUDGE
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError, validating


class ChatSettings(BaseSettings):
    """Read from the environment. docs/chat.md describes each."""

    model_config = SettingsConfigDict(env_prefix="IDEASTACK_", env_ignore_empty=True, hide_input_in_errors=True)

    judge_url: str | None = Field(None, repr=False)
    judge_model: str = ""
    judge_key: SecretStr | None = None
    chat_tokens: int = Field(200_000, gt=0)
    chat_seconds: float = Field(180, gt=0, allow_inf_nan=False)

    @field_validator("judge_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url.strip())
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return url.strip()
        except ValueError:  # Its message quotes the URL.
            pass
        raise ValueError("Give an http or https URL, such as http://localhost:8080/v1")

    @field_validator("judge_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"\s*[ -~]*\s*", key.get_secret_value(), re.ASCII):
            raise ValueError("A key is one line of ASCII")
        return key and SecretStr(key.get_secret_value().strip())

    @classmethod
    def load(cls) -> Self:
        """The settings, or an error that names the variable at fault."""
        try:
            with validating():
                return cls()
        except IdeastackError as error:
            name = str(error.field).upper()
            detail = str(error).removeprefix(f"{error.field}: ")
            raise IdeastackError(detail, field=name if name == "REDIS_URL" else f"IDEASTACK_{name}") from None

    def check_chat(self, options: Options) -> None:
        """Refuse options that need a chat model, if there is none."""
        asking = {"method": "chat", "naming": "chat", "judge": ENDPOINT_JUDGE}
        for name, value in asking.items():
            if getattr(options, name) == value and not self.judge_url:
                detail = "This needs a chat model, and IDEASTACK_JUDGE_URL names none"
                raise IdeastackError(detail, field=f"options.{name}")
