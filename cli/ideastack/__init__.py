"""Puts short answers into named groups: `group` in this process, `Client` through a service."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ideastack.client import Client, RemoteJob
    from ideastack.grouper import Grouper
    from ideastack.local import encode, group
    from ideastack_formats.items import Item
    from ideastack_formats.jobs import Job
    from ideastack_formats.problems import IdeastackError
    from ideastack_formats.results import Group, Result

__all__ = ["Client", "Group", "Grouper", "IdeastackError", "Item", "Job", "RemoteJob", "Result", "encode", "group"]

# Loaded on first use, so that the command starts quickly and a client never loads a model's libraries.
_HOMES = {
    "Client": "ideastack.client",
    "RemoteJob": "ideastack.client",
    "Grouper": "ideastack.grouper",
    "encode": "ideastack.local",
    "group": "ideastack.local",
    "Item": "ideastack_formats.items",
    "Job": "ideastack_formats.jobs",
    "IdeastackError": "ideastack_formats.problems",
    "Group": "ideastack_formats.results",
    "Result": "ideastack_formats.results",
}


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ideastack' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
