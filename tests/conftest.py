from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.receiver import Receiver
from benchmarks.stack import Stack, http_client, until
from ideastack import Client
from tests.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def service():
    """A real Redis, API and workers, with the fast model."""
    with Stack(models="fast") as stack:
        yield stack.start_all()


@pytest.fixture
def start_service():
    """Starts a service of the test's own. Keywords are settings, such as api_keys="name:key"."""
    with ExitStack() as stacks:
        yield lambda **settings: stacks.enter_context(Stack(**{"models": "fast"} | settings)).start_all()


@pytest.fixture
def client(service):
    with Client(service.url) as client:
        yield client


@pytest.fixture(scope="session")
def redis_only():
    with Stack() as stack:
        stack.start("redis")
        until(stack.redis.ping)
        yield stack


@pytest.fixture
def world(redis_only):
    return World(redis_only).reset()


@pytest.fixture
def http(service):
    with http_client(service.url) as http:
        yield http


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver
