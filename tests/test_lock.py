"""Installing needs no compiler, on any platform that the README names, but for the `vectors` extra."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLATFORMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin"]
PYTHON = (ROOT / ".python-version").read_text().strip()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_dependency_is_locked_and_has_a_wheel(platform):
    command = [Path(sys.executable).with_name("uv"), "pip", "compile", "pyproject.toml"]
    command += ["--extra", "sentence-transformers", "--group", "dev"]
    command += ["--python-platform", platform, "--python-version", PYTHON, "--only-binary", ":all:"]
    command += ["--constraint", "requirements.lock", "--no-header", "--no-annotate"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    resolved = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert resolved.returncode == 0, resolved.stderr
    locked = {line.partition(" ;")[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert set(resolved.stdout.split()) <= locked, "Run scripts/lock"
