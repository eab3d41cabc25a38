"""A real Redis and a real model, with the test as the workers, so that it chooses what happens when.

Time stands still, unless the test moves it.
"""

import json
import time

from benchmarks.stack import WEBHOOK_SECRET
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item
from ideastack_formats.jobs import JobChange, NewJob
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.input_log import Batch
from ideastack_jobs.leases import Lease
from ideastack_jobs.state import State, Step
from ideastack_jobs.store import Store
from ideastack_jobs.views import job_of
from ideastack_worker.clock import tick
from ideastack_worker.steps import run_batch

ANSWERS = [
    *("hiking", "go hiking", "a long hike", "pizza", "order pizza", "Pizza", "swimming", "go swimming", "swim"),
    *("read a book", "reading books", "tax return", "violin"),
]
LEASE, RETENTION = 6, 7 * 24 * 3600  # Seconds.


def with_ids(texts, start=0):
    return [Item(id=f"p{number}", text=text) for number, text in enumerate(texts, start)]


def places(result):
    """Each item's group id, or None. Fails if an item is there twice."""
    pairs = [(item.id, group.id) for group in result.groups for item in group.items]
    pairs += [(item.id, None) for item in result.ungrouped]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def check_fields(world, id):
    """Fails if a script has written a field that state.py does not list, or has left out one that it gives a value."""
    stored = json.loads(world.redis.get(f"ideastack:job:{id}"))
    assert stored.keys() == State.model_validate(stored).model_dump(exclude_none=True).keys()
    for step in world.redis.hvals(f"ideastack:job:{id}:steps"):
        assert json.loads(step).keys() <= Step.model_fields.keys()
    steps = world.redis.hgetall(f"ideastack:job:{id}:steps")
    assert stored["encoding"] == sum(json.loads(step)["work"] for name, step in steps.items() if b":" in name)


class World:
    def __init__(self, stack):
        self.scripts, self.redis = stack.scripts, stack.redis
        self.settings = Settings(models=["fast"], callback_hosts=["127.0.0.1"], webhook_secret=WEBHOOK_SECRET)
        self.store = Store(self.settings, self.scripts)

    def reset(self):
        self.redis.flushall()
        self.scripts.now = time.time_ns() // 10**6
        return self

    def create(self, items=(), owner=None, **fields):
        return self.store.create(NewJob(**fields), Batch.of(items), owner).state.id

    def add(self, id, items):
        return self.store.add(id, Batch.of(items))

    def finished(self, items=(), **fields):
        job = self.create(items, **fields)
        self.work()
        return job

    def job(self, id):
        return job_of(self.store.read(id))

    def change(self, id, **fields):
        self.store.change(id, JobChange(**fields))
        return self.job(id)

    def edit(self, id, /, **fields):
        self.store.edit(id, Edit(**fields))
        return self.job(id)

    def state(self, id):
        return self.store.read(id).state

    def claim(self, *queues):
        """As a worker does: only when there is a message."""
        for queue in queues or ("live", "bulk", "deliver"):
            while self.redis.rpop(f"ideastack:queue:{queue}"):
                if lease := Lease.claim(self.scripts, queue):
                    return lease
        return None

    def run(self, lease):
        run_batch([lease], self.settings)

    def work(self, *queues):
        """Run steps until none is ready, and return their names."""
        steps = []
        while lease := self.claim(*queues):
            self.run(lease)
            steps.append(lease.name)
        return steps

    def wait(self, seconds, **arguments):
        """Move time on, and have the clock do what is due."""
        self.scripts.now += round(1000 * seconds)
        return tick(self.scripts, **arguments)

    def lapse(self, **arguments):
        self.wait(LEASE, **arguments)

    def draft(self):
        self.wait(3)
        return self.work()
