"""A real Redis and a real model, with the test as the workers, so that it chooses what happens when."""

import json

from benchmarks.stack import WEBHOOK_SECRET
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item
from ideastack_formats.jobs import JobChange, NewJob
from ideastack_jobs.leases import Lease
from ideastack_jobs.settings import Settings
from ideastack_jobs.store import Store
from ideastack_worker.clock import tick
from ideastack_worker.steps import run_claimed, run_step

ANSWERS = [
    *("hiking", "go hiking", "a long hike", "pizza", "order pizza", "Pizza", "swimming", "go swimming", "swim"),
    *("read a book", "reading books", "tax return", "violin"),
]


def with_ids(texts, start=0):
    return [Item(id=f"p{number}", text=text) for number, text in enumerate(texts, start)]


def places(result):
    """Each item's group id, or None. Fails if an item is there twice."""
    pairs = [(item.id, group.id) for group in result.groups for item in group.items]
    pairs += [(item.id, None) for item in result.ungrouped]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


class World:
    def __init__(self, stack):
        self.scripts, self.redis = stack.scripts, stack.redis
        self.settings = Settings(models=["fast"], callback_hosts=["127.0.0.1"], webhook_secret=WEBHOOK_SECRET)
        self.store = Store(self.settings, self.scripts)

    def reset(self):
        self.redis.flushall()
        return self

    def create(self, items=(), **fields):
        return self.store.create(NewJob(items=list(items), **fields)).state.id

    def finished(self, items=(), **fields):
        job = self.create(items, **fields)
        self.work()
        return job

    def job(self, id):
        return self.store.read(id).job()

    def change(self, id, **fields):
        return self.store.change(id, JobChange(**fields)).job()

    def edit(self, id, **fields):
        return self.store.edit(id, Edit(**fields)).job()

    def take(self, queues="*"):
        """Pop the next message, as a job and a step."""
        for name in sorted(self.redis.keys(f"ideastack:queue:{queues}")):
            return json.loads(json.loads(self.redis.rpop(name))["body"])[0]
        return None

    def claim(self):
        return Lease.claim(self.scripts, *self.take())

    def run(self, lease):
        run_claimed(lease, self.settings)

    def work(self, queues="*"):
        """Run steps until none is queued, and return their names."""
        steps = []
        while message := self.take(queues):
            run_step(self.scripts, self.settings, *message)
            steps.append(message[1])
        return steps

    def lapse(self, **arguments):
        """Have the clock look at every step now, as if its time had run out."""
        for member in self.redis.zrange("ideastack:due", 0, -1):
            if b" " in member:
                self.redis.zadd("ideastack:due", {member: 0})
        tick(self.scripts, **arguments)

    def rewrite(self, id, **fields):
        """Set fields of a job's state, to move one of its times into the past, and have the clock look."""
        key = f"ideastack:job:{id}"
        self.redis.set(key, json.dumps(json.loads(self.redis.get(key)) | fields))
        self.redis.zadd("ideastack:due", {id: 0})
        tick(self.scripts)

    def draft(self, id):
        self.rewrite(id, draft_at=0)
        return self.work()
