"""The routes for operators."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from ideastack_api.context import store
from ideastack_api.operations import json_reply, operation
from ideastack_formats.jobs import Load
from ideastack_jobs.capacity import read_load
from ideastack_jobs.scripts import Scripts

service = Blueprint("service", __name__)

_OK = {"application/json": {"type": "object", "properties": {"status": {"const": "ok"}}}}
# Workers count in Redis, so any API process reports for the whole service. Name: label, help.
_HISTOGRAMS = {
    "deadline_to_result": (None, "From a job's deadline to its final result"),
    "queue_wait": ("queue", "From a step being needed to a worker taking it"),
    "stage": ("stage", "Time in each stage of a step"),
}
_COUNTERS = {
    "jobs": ("status", "Times that a job became done or failed"),
    "retries": ("cause", "Steps that were sent again"),
    "deliveries": ("outcome", "Tries at a webhook"),
}


@operation(service, "GET /healthz", gives={200: _OK}, callers={"anybody"})
def healthz() -> Response:
    """Whether this process answers"""
    return json_reply(b'{"status":"ok"}')


@operation(service, "GET /readyz", gives={200: _OK}, callers={"anybody"})
def readyz() -> Response:
    """Whether Redis takes writes"""
    store().check_ready()
    return healthz()


@operation(service, "GET /v1/load", gives={200: Load})
def load() -> Response:
    """Worker processes present and wanted

    Wanted counts queued and running work, and the deadlines of the next two minutes.
    """
    return json_reply(read_load(store().scripts))


@operation(service, "GET /metrics", gives={200: {"text/plain": {"type": "string"}}})
def metrics() -> Response:
    """Prometheus metrics"""
    return Response(generate_latest(_Collector(store().scripts)), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Collector:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts

    def collect(self) -> Iterator[Metric]:
        _, (buckets, counts, open_jobs, backlog) = self._scripts.run("ops/metrics")
        series: dict[str, dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
        for field, count in zip(counts[::2], counts[1::2], strict=True):
            name, label, *bucket = field.decode().split()
            series[name][label]["".join(bucket)] = int(count)
        for name, (label, help) in _HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"ideastack_{name}_seconds", help, labels=[label] if label else [])
            for value, found in series[name].items():
                total, rising = 0, []
                for bound in [*map(str, buckets), "inf"]:
                    total += found.get(bound, 0)
                    rising.append(("+Inf" if bound == "inf" else str(int(bound) / 1000), total))
                histogram.add_metric([value], rising, found["sum"] / 1000)
            yield histogram
        for name, (label, help) in _COUNTERS.items():
            counter = CounterMetricFamily(f"ideastack_{name}", help, labels=[label])
            for value, found in series[name].items():
                counter.add_metric([value], found[""])
            yield counter
        yield GaugeMetricFamily("ideastack_open_jobs", "Jobs before their deadline", open_jobs)
        yield GaugeMetricFamily("ideastack_backlog_jobs", "Closed jobs that wait for a result", backlog)
        workers = GaugeMetricFamily("ideastack_workers", "Worker processes", labels=["queue", "kind"])
        for queue, figures in read_load(self._scripts):
            workers.add_metric([queue, "present"], figures.workers)
            workers.add_metric([queue, "wanted"], figures.wanted)
        yield workers
