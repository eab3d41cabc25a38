"""A model's first use, with empty caches."""

import json
import os
import pty
import shutil
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from ideastack_formats.models import ALIASES, JUDGES, REVISIONS

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
EXPORT = "from ideastack_models.encoders.onnx.exported import exported; exported({!r})"


@pytest.fixture
def environment(tmp_path):
    kept = {name: value for name, value in os.environ.items() if name != "HF_HUB_CACHE"}
    yield kept | {"IDEASTACK_CACHE": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hub")}
    shutil.rmtree(tmp_path)  # pytest would keep the models.


def said(code, environment):
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr.splitlines()


def test_a_service_logs_only_json(environment):
    code = f"""
from ideastack_jobs.config.logs import configure_logs
from ideastack_models.encoders import load_encoder
configure_logs("info")
load_encoder("{SMALL}")
load_encoder("torch:google-bert/bert-base-uncased")  # transformers warns of its unused head.
"""
    events = [json.loads(line)["event"] for line in said(code, environment)]
    assert {"Downloading", "Exporting", "Loading"} <= {event.partition(" ")[0] for event in events}


def test_a_terminal_shows_progress(environment):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    shown = b""
    with subprocess.Popen([sys.executable, "-c", EXPORT.format(SMALL)], env=environment, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert f"Downloading {SMALL}".encode() in shown
    assert b"100%" in shown
    assert f"Exporting {SMALL}".encode() in shown


def test_every_default_model_is_pinned():
    assert REVISIONS.keys() == {*ALIASES.values(), *JUDGES}


def test_a_pinned_model_is_fetched_by_its_commit_and_then_needs_no_network(environment, tmp_path):
    name = JUDGES[0]
    exporting = f"Exporting {name} to ONNX, once"
    assert said(EXPORT.format(name), environment) == [f"Downloading {name} from huggingface.co", exporting]
    assert [path.name for path in tmp_path.glob("hub/hub/*/snapshots/*")] == [REVISIONS[name]]
    assert not list(tmp_path.glob("hub/hub/*/refs/main"))
    offline = environment | {"HF_HUB_OFFLINE": "1"}
    assert said(EXPORT.format(name), offline) == []
    shutil.rmtree(tmp_path / "cache")
    assert said(EXPORT.format(name), offline) == [exporting]
