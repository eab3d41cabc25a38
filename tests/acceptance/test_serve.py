import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from benchmarks.stack import clean_environment, free_port, http_client, until
from ideastack import Client
from ideastack.supervision import ideastack
from tests.world import ANSWERS

ROOT = Path(__file__).parents[2]
ENVIRONMENT = clean_environment() | {"IDEASTACK_MODELS": "fast"}


@contextmanager
def serving(command, folder, *arguments):
    """Gives the address, what was printed and the process. Ends with Ctrl-C, which has to stop every part."""
    port, log = free_port(), folder / "serve.out"
    with log.open("wb") as output:
        command = [*command, "--port", str(port), "--data", folder / "data", *arguments]
        serve = psutil.Popen(command, env=ENVIRONMENT, cwd=folder, stdout=output, stderr=output, process_group=0)
    try:
        until(lambda: "is ready" in log.read_text("utf-8") or serve.poll() is not None, 400)
        assert serve.poll() is None, log.read_text("utf-8")
        yield f"http://127.0.0.1:{port}", log.read_text("utf-8"), serve
        parts = serve.children(recursive=True)
        os.killpg(serve.pid, signal.SIGINT)
        assert serve.wait(60) == 0
        until(lambda: not any(map(is_alive, parts)), 10)
    finally:
        with suppress(psutil.NoSuchProcess):
            serve.terminate()
            serve.wait(60)


def refusal(*arguments, **environment):
    run = subprocess.run(ideastack(*arguments), env=ENVIRONMENT | environment, capture_output=True, text=True)
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    return run.stderr


def test_start_prints_groups_restarts_what_dies_scales_and_keeps_its_jobs(tmp_path):
    with serving([ROOT / "scripts/start"], tmp_path, "--workers", "2") as (url, printed, serve):
        assert any("order pizza" in line and "make homemade pizza" in line for line in printed.splitlines())
        assert "Another service" in refusal("serve", "--port", free_port(), "--data", tmp_path / "data")
        with Client(url, retry_for=60) as client, http_client(url) as http:
            job = client.submit(ANSWERS, closes_in=100)
            until(lambda: http.get("/v1/load").json()["live"] == {"workers": 2, "wanted": 2})
            (supervisor,) = serve.children()
            for part in supervisor.children():
                if part.name() != "sh":
                    part.kill()
            job.close()
            groups = job.wait(120).groups
    with serving(ideastack("serve"), tmp_path) as (url, _, _), Client(url) as client:
        assert client.job(job.id).wait(5).groups == groups


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_killed_serve_leaves_no_process_and_loses_no_job(tmp_path, kill):
    port = free_port()
    command = ideastack("serve", "--port", port, "--data", tmp_path / "data")
    serve = psutil.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, process_group=0)
    try:
        with Client(f"http://127.0.0.1:{port}", retry_for=400) as client:
            job = client.submit(ANSWERS)
            job.wait()
        parts = serve.children(recursive=True)
    finally:
        kill(serve.pid, signal.SIGKILL)
        serve.wait()
    until(lambda: not any(map(is_alive, parts)))
    with serving(ideastack("serve"), tmp_path) as (url, _, _), Client(url) as client:
        assert client.job(job.id).wait(5).groups


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_port_in_use_says_what_to_do():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal("serve", "--port", taken.getsockname()[1])


@pytest.mark.parametrize("command", ["serve", "api"])
def test_listening_beyond_loopback_needs_a_key(command):
    assert "IDEASTACK_API_KEYS" in refusal(command, "--host", "0.0.0.0", "--port", free_port())


def test_no_network_says_what_to_do(tmp_path):
    nowhere = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    assert "Check the network" in refusal("export-model", "fast", IDEASTACK_CACHE=str(tmp_path), **nowhere)


def test_a_redis_that_is_not_there_is_named(tmp_path):
    absent = f"unix://{tmp_path}/absent"
    assert "REDIS_URL" in refusal("serve", "--port", free_port(), "--data", tmp_path, REDIS_URL=absent)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_installed_outside_the_checkout(tmp_path, source):
    def run(*command, **arguments):
        return subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True, **arguments)

    uv = Path(sys.executable).with_name("uv")
    if source == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT)
    wanted = next(tmp_path.glob("*.whl"), f"ideastack @ git+{ROOT.as_uri()}")
    run(uv, "venv", "--quiet", "--python", sys.executable, "elsewhere")
    run(uv, "pip", "install", "--quiet", "--python", "elsewhere", "--constraint", ROOT / "requirements.lock", wanted)
    command = tmp_path / "elsewhere/bin/ideastack"
    grouped = run(command, "group", "-", "--option", "model=fast", "--format", "csv", input="\n".join(ANSWERS).encode())
    assert len(grouped.stdout.splitlines()) == 1 + len(ANSWERS)
    with serving([command, "serve", "--example"], tmp_path) as (url, printed, _), http_client(url) as http:
        assert "order pizza" in printed
        assert all(http.get(page).is_success for page in ("/", "/board/main.js", "/docs", "/openapi.json"))
    shutil.rmtree(tmp_path / "elsewhere")


def test_sharing_makes_a_key_that_only_the_hosts_link_holds(tmp_path):
    with serving(ideastack("serve"), tmp_path, "--share") as (url, _, _), http_client(url) as http:
        link = until(lambda: re.search(r"host's link.*#key=(\S+)", (tmp_path / "serve.out").read_text("utf-8")))
        assert http.post("/v1/jobs", json={"join": {}}).status_code == 401
        job = http.post("/v1/jobs", json={"join": {}}, headers={"Authorization": f"Bearer {link[1]}"}).json()
        assert http.post(f"/v1/join/{job['join']['code']}").status_code == 201
    assert (tmp_path / "data/host-key").read_text() == link[1]
    assert (tmp_path / "data/host-key").stat().st_mode & 0o077 == 0
    assert all(link[1] not in line or "#key=" in line for line in (tmp_path / "serve.out").read_text().splitlines())
