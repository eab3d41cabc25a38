"""A change to a result writes what it changes."""

import random

from hypothesis import given
from hypothesis import strategies as st

from ideastack_jobs.pages import PAGE, Rewrite
from tests.world import places


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3 * PAGE), st.integers(0, 3 * PAGE)), max_size=8))
def test_the_pages_are_the_document_and_a_splice_writes_little_more_than_itself(splices):
    chance, stored = random.Random(0), {}
    document = b""
    for revision, (where, cut, added) in enumerate([(0, 0, 40 * PAGE), *splices]):
        at = int(where * len(document))
        document = document[:at] + chance.randbytes(added) + document[at + cut :]
        rewrite = Rewrite.of(document, b"{}", {"result": list(stored.items())}, revision)
        new = dict(zip(map(bytes.decode, rewrite.new[::2]), rewrite.new[1::2], strict=True))
        assert not new.keys() & stored.keys()
        scraps = sum(len(page) for page in stored.values() if len(page) < PAGE // 4)
        stored = {key: (stored | new)[key] for key in rewrite.keys["result"]}
        assert b"".join(stored.values()) == document
        assert sum(map(len, new.values())) <= added + 2 * PAGE + scraps + 2


def test_each_change_to_a_large_result_writes_a_few_pages_and_leaves_none_behind(world):
    id = world.finished([f"answer {number % 700} {'!' * 100}" for number in range(3000)])
    changes = [
        lambda: world.edit(id, groups=[{"name": "Mine", "items": ["5"]}]),
        lambda: world.store.withdraw(id, "7"),
        lambda: (world.add(id, ["answer 9"]), world.work()),
    ]
    for change in changes:
        before = set(world.redis.hkeys(f"ideastack:job:{id}:pages"))
        change()
        after = set(world.redis.hkeys(f"ideastack:job:{id}:pages"))
        assert 0 < len(after - before) <= 8 < len(after) / 3
        assert after == set(b" ".join(world.redis.hmget(f"ideastack:job:{id}:content", "result", "notes")).split())
    assert len(places(world.job(id).result)) == 3000
