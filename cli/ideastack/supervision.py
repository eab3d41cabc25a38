"""Runs the service's parts under supervisor, which restarts one that dies."""

import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from configparser import RawConfigParser
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

Parts = Mapping[str, Sequence[str]]

STOP_SECONDS = 20  # For a worker to finish its step; after that the step goes back by its lease.


def ideastack(*arguments: object) -> list[str]:
    return [sys.executable, "-P", "-m", "ideastack", *map(str, arguments)]


def workers(processes: int, autoscale: bool) -> dict[str, list[str]]:
    size = ["--processes", processes, *["--autoscale"] * autoscale]
    return {queue: ideastack("worker", "--queue", queue, *size) for queue in ("live", "bulk", "deliver")}


@contextmanager
def supervised(parts: Parts) -> Iterator[subprocess.Popen[bytes]]:
    """Ctrl-C, SIGTERM, a closed terminal and leaving the block all stop every part, Redis last.

    If this process or the supervisor is killed, so are the parts.
    """
    stops = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    for number in stops:
        signal.signal(number, signal.default_int_handler)
    with TemporaryDirectory(prefix="ideastack-") as folder:
        command = [sys.executable, "-P", "-m", "supervisor.supervisord", "-c", _configure(parts, Path(folder))]
        supervisor = subprocess.Popen(
            ["sh", "-c", _tethered(command)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        # Through a pipe, since supervisor opens its output by name, which a socket or a shared file does not allow.
        threading.Thread(target=_pass_on, args=[supervisor], daemon=True).start()
        with suppress(KeyboardInterrupt):
            try:
                yield supervisor
            finally:
                for number in stops:
                    signal.signal(number, signal.SIG_IGN)
                supervisor.terminate()
                supervisor.wait()
                if supervisor.stdin:
                    supervisor.stdin.close()


def _tethered(command: Sequence[str]) -> str:
    """A script that runs the command, and kills its process group once the parent's pipe to its input is closed."""
    return f"exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec {shlex.join(command)} 3<&-\n"


def _pass_on(supervisor: subprocess.Popen[bytes]) -> None:
    for line in supervisor.stdout or ():
        with suppress(OSError):
            os.write(sys.stderr.fileno(), line)


def _configure(parts: Parts, folder: Path) -> str:
    config = RawConfigParser()
    config["supervisord"] = {
        "nodaemon": "true",
        "user": str(os.getuid()),
        "loglevel": "warn",
        "logfile": "/dev/null",
        "logfile_maxbytes": "0",
        "pidfile": str(folder / "pid"),
        "childlogdir": str(folder),
    }
    for name, command in parts.items():
        # In a script, because supervisor gives meaning to characters that a path may hold.
        script = folder / name
        script.write_text(_tethered(command), encoding="utf-8")
        config[f"program:{name}"] = {
            "command": f"sh {script}",
            "priority": "1",
            "autorestart": "true",
            "startsecs": "0",
            "stopwaitsecs": str(STOP_SECONDS),
            "killasgroup": "true",
            "redirect_stderr": "true",
            "stdout_logfile": "/dev/fd/1",
            "stdout_logfile_maxbytes": "0",
        }
    # Parts of one group stop together.
    config["group:service"] = {"programs": ",".join(name for name in parts if name != "redis"), "priority": "2"}
    path = folder / "supervisord.conf"
    with path.open("w", encoding="utf-8") as file:
        config.write(file)
    return str(path)
