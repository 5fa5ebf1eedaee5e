"""The Prometheus metrics. No label takes its value from a request."""

import collections
from collections.abc import Iterator, Sequence
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily
from prometheus_client.exposition import generate_latest

from plaudit.data.results import Result
from plaudit.server.admission import AdmissionController
from plaudit.server.models import ModelManager

_LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_BATCH_SIZE_BUCKETS = (1, 2, 4, 8, 16, 32, 64, 128, 256)


class Metrics:
    """The metrics of one server, in a private registry."""

    def __init__(self, models: ModelManager, admission: AdmissionController) -> None:
        self._models, self._admission = models, admission
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        counter = partial(Counter, registry=self._registry)
        histogram = partial(Histogram, registry=self._registry)
        self._requests = counter("plaudit_requests", "Calls of /analyze.", ["code"])
        self._rows = counter("plaudit_rows", "Results.", ["status"])
        self._aspects = counter("plaudit_aspects", "Aspects found.", ["polarity"])
        self._latency = histogram(
            "plaudit_request_seconds", "Latency of 200 responses.", buckets=_LATENCY_BUCKETS
        )
        self.batch_sizes = histogram(
            "plaudit_batch_rows", "Batch sizes.", buckets=_BATCH_SIZE_BUCKETS
        )

    def record_success(self, results: Sequence[Result], seconds: float) -> None:
        """Count a 200 response, its latency, and the statuses and polarities of its `results`."""
        self.record_request(200)
        self._latency.observe(seconds)
        statuses = (result["status"] for result in results)
        aspects = (aspect for result in results for aspect in result["aspects"])
        polarities = (aspect.get("polarity", "none") for aspect in aspects)
        for metric, labels in (self._rows, statuses), (self._aspects, polarities):
            for label, count in collections.Counter(labels).items():
                metric.labels(label).inc(count)

    def record_request(self, status_code: int) -> None:
        """Count one call of /analyze."""
        self._requests.labels(status_code).inc()

    def collect(self) -> Iterator[Metric]:
        """Yield the current state of the model and the queue. The registry calls this."""
        models, queue = self._models, self._admission
        yield InfoMetricFamily("plaudit_model", "The current model.", models.current.describe())
        yield GaugeMetricFamily(
            "plaudit_model_stale", "1 while the alias cannot be followed.", int(bool(models.error))
        )
        yield CounterMetricFamily("plaudit_model_swaps", "Changes of model.", models.swap_count)
        yield GaugeMetricFamily("plaudit_queue_requests", "Pending requests.", queue.request_count)
        yield GaugeMetricFamily("plaudit_queue_bytes", "Their bodies' size.", queue.byte_count)

    def render(self) -> bytes:
        """Return all metrics in Prometheus's text format."""
        return generate_latest(self._registry)
