import subprocess
import sys
from pathlib import Path

from benchmarks.stack import http_client
from tests.world import ANSWERS

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_server_error_and_no_mismatch(start_service, tmp_path):
    service = start_service(judges=",")
    with http_client(service.url, Prefer="wait=60") as http:
        job = http.post("/v1/jobs", json={"items": ANSWERS}).json()["id"]
    # A real job, so that requests get past the 404, and no waiting. An event stream has no end.
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{job}"\nPrefer = "wait=0"\n')
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json", "--seed", "1"]
    command += ["--checks", CHECKS, "--max-examples", "40", "--phases", "examples,coverage,fuzzing"]
    command += ["--generation-database", "none", "--suppress-health-check", "all"]
    for which in ["--exclude-operation-id-regex", "follow_job|delete_job"], ["--include-operation-id", "delete_job"]:
        run = subprocess.run(command + which, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stdout + run.stderr
    assert '"level": "error"' not in service.log()


def test_a_field_that_a_job_may_lack_is_not_required(http):
    required = http.get("/openapi.json").json()["components"]["schemas"]["Job"]["required"]
    assert set(required) == http.post("/v1/jobs").json().keys()
