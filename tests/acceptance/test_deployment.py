"""No container engine is needed: the files are validated, and their commands run as processes."""

import json
import re
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from benchmarks.stack import Stack, clean_environment, free_port, http_client, until
from ideastack import Client
from ideastack.redis_server import find_redis, from_conda_forge
from ideastack.supervision import ideastack
from tests.world import ANSWERS

ROOT = Path(__file__).parents[2]
SECRETS = {"REDIS_PASSWORD": "password", "IDEASTACK_API_KEYS": "game:key,keda:scaler", "KEDA_KEY": "scaler"}
MANIFESTS = [
    manifest
    for name in yaml.safe_load((ROOT / "deploy/kustomization.yaml").read_bytes())["resources"]
    for manifest in yaml.safe_load_all((ROOT / "deploy" / name).read_bytes())
]


def compose_config(secrets):
    command = [from_conda_forge("docker-compose") / "bin/docker-compose", "--env-file", "/dev/null", "config"]
    environment = clean_environment() | secrets
    return subprocess.run([*command, "--format", "json"], cwd=ROOT, env=environment, capture_output=True, text=True)


def compose_parts():
    """By name: command, environment and health check."""
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    return {
        name: (part["command"], part["environment"], part.get("healthcheck", {"test": ["CMD", "true"]})["test"][1:])
        for name, part in services.items()
    }


def kubernetes_parts():
    parts = {}
    for manifest in MANIFESTS:
        for container in manifest["spec"].get("template", {}).get("spec", {}).get("containers", ()):
            environment = SECRETS.copy() if "envFrom" in container else {}
            for variable in container["env"]:
                value = variable.get("value") or SECRETS[variable["valueFrom"]["secretKeyRef"]["key"]]
                environment[variable["name"]] = expanded(value, environment)
            probe = container.get("readinessProbe") or container.get("livenessProbe", {"exec": {"command": ["true"]}})
            get = probe.get("httpGet")
            check = (
                ["curl", "--fail", f"http://127.0.0.1:{get['port']}{get['path']}"] if get else probe["exec"]["command"]
            )
            parts[container["name"]] = (
                [expanded(word, environment) for word in container["command"]],
                environment,
                check,
            )
    return parts


def expanded(text, environment):
    return re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], text)


@pytest.mark.parametrize("secret", ["REDIS_PASSWORD", "IDEASTACK_API_KEYS"])
def test_compose_has_no_default_secret(secret):
    refused = compose_config({name: value for name, value in SECRETS.items() if name != secret})
    assert refused.returncode
    assert secret in refused.stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_manifests_fit_kubernetes_schemas():
    built_in = [manifest for manifest in MANIFESTS if not manifest["apiVersion"].startswith("keda.sh")]
    assert len(built_in) == 8
    for manifest in built_in:
        kubernetes_validate.validate(manifest, "1.33", strict=True)


def test_the_image_runs_the_apis_command_and_not_as_root():
    dockerfile = (ROOT / "Dockerfile").read_text("utf-8")
    assert json.loads(re.search("^CMD (.*)", dockerfile, re.MULTILINE)[1]) == kubernetes_parts()["api"][0]
    assert re.search(r"^USER [1-9]\d*$", dockerfile, re.MULTILINE)


@pytest.mark.parametrize("read_parts", [compose_parts, kubernetes_parts])
def test_the_commands_make_a_healthy_service(read_parts):
    redis_port = str(free_port())
    with Stack() as stack:

        def here(part, words):
            """Only what a container has to itself is changed: its host name, its ports and its folders."""
            places = {"@redis": "@127.0.0.1", "6379": redis_port, "8000": str(stack.port), "/data": str(stack.folder)}
            places["/tmp/alive"] = str(stack.folder / f"{part}.alive")
            return [re.sub("|".join(places), lambda found: places[found[0]], word) for word in words]

        programs = Path(ideastack()[0]).parent, Path(find_redis()).parent
        machine = clean_environment()
        machine["PATH"] = ":".join([*map(str, programs), machine["PATH"]])
        checks = []
        for name, (command, environment, check) in read_parts().items():
            stack.environment = machine | dict(zip(environment, here(name, environment.values()), strict=True))
            stack.start(name, here(name, command))
            checks.append((here(name, check), stack.environment))
        for check, environment in checks:
            until(lambda: not subprocess.run(check, env=environment, capture_output=True).returncode, 300)  # noqa: B023
        with Client(stack.url, api_key="key") as client:
            assert client.submit(ANSWERS).wait(120).groups
        with http_client(stack.url, Authorization=f"Bearer {SECRETS['KEDA_KEY']}") as http:
            for scaled in (manifest["spec"] for manifest in MANIFESTS if manifest["kind"] == "ScaledObject"):
                (trigger,) = (trigger["metadata"] for trigger in scaled["triggers"])
                queue, figure = trigger["valueLocation"].split(".")
                assert queue == scaled["scaleTargetRef"]["name"]
                assert http.get(trigger["url"].partition(".svc")[2]).json()[queue][figure] >= 0
        assert stack.parts["disk"].poll() is None
        assert "Warning" not in stack.log()
