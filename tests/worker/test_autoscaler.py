from types import SimpleNamespace

from ideastack_worker import autoscaler


def test_processes_grow_for_a_coming_deadline_and_shrink_only_after_a_quiet_time(world, monkeypatch):
    def resize(by):
        pool.num_processes += by

    def processes_at(seconds):
        monkeypatch.setattr(autoscaler, "time", SimpleNamespace(monotonic=lambda: seconds))
        scaler.maybe_scale()
        return pool.num_processes

    pool = SimpleNamespace(num_processes=1, grow=resize, shrink=lambda by: resize(-by), maintain_pool=lambda: None)
    scaler = autoscaler.LoadAutoscaler(pool, 4, 1)
    scaler.scripts, scaler.queue = world.scripts, "live"
    assert processes_at(100) == 1
    job = world.create(closes_in=60)
    assert processes_at(101) == 2
    world.store.delete(job)
    assert [processes_at(seconds) for seconds in (102, 130, 132)] == [2, 2, 1]
