import re
from pathlib import Path

import pytest

from benchmarks.stack import WEBHOOK_SECRET
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_jobs.config.settings import Settings, load_settings


def test_the_operations_page_lists_every_setting():
    page = (Path(__file__).parents[2] / "docs/operations.md").read_text(encoding="utf-8")
    listed = {name.lower() for name in re.findall(r"^\| `(?:IDEASTACK_)?([A-Z_]+)`", page, re.MULTILINE)}
    assert listed == {*Settings.model_fields, "api_key", "cache", "threads", "weights"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("IDEASTACK_API_KEYS", "secret-with-no-name"),
        ("IDEASTACK_RETENTION", "soon"),
        ("IDEASTACK_WEBHOOK_SECRET", "secret in words"),
        ("IDEASTACK_WEBHOOK_SECRET", "game:c2hvcnQgc2VjcmV0"),
        ("IDEASTACK_JUDGE_URL", "chat.test/v1?key=secret"),
        ("IDEASTACK_JUDGE_URL", "http://chat.test:secret/v1"),
        ("IDEASTACK_JUDGE_KEY", "two\nlines"),
        ("IDEASTACK_CHAT_TOKENS", "-5"),
        ("IDEASTACK_CHAT_SECONDS", "forever"),
        ("REDIS_URL", "secret@localhost"),
        ("REDIS_URL", "redis://:secret@localhost?db=first"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(IdeastackError, match=f"^{name}: ") as refusal:
        load_settings()
    assert value not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    [
        *("", "ftp://game.test/", "//game.test/", "http://other.test/", "http://game.test.other.test/"),
        *("http://game.test@other.test/", "http://other.test\\@game.test/", "http://other.test#@game.test/"),
        *("http://game.test:port/", "http://game.test/a\r\nb", "http://[::1", "http://hooks.test:81/"),
    ],
)
def test_only_plain_urls_on_listed_hosts_are_callbacks(url):
    settings = Settings(callback_hosts="game.test, hooks.test:8443", webhook_secret=WEBHOOK_SECRET)
    settings.check_callback("https://GAME.test:444/hook?round=1", "")
    settings.check_callback("https://hooks.test:8443", "")
    with pytest.raises(IdeastackError, match="callback_url"):
        settings.check_callback(url, "")


@pytest.mark.parametrize(
    "options",
    [
        {"model": "./folder"},
        {"model": "torch:fast"},
        *({"method": "kwikbucks", "judge": j} for j in ("./x", "endpoint")),
    ],
)
def test_a_request_names_only_listed_models(options):
    with pytest.raises(IdeastackError, match="This service offers"):
        Settings().allowed(Options(**options))
