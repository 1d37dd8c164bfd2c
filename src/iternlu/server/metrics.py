"""What Prometheus is told, summed over the workers."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

# prometheus_client reads this as it is imported, so it must be set before a worker starts.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        own: CollectorRegistry | None = self._registry
        if SHARED_FOLDER_VARIABLE in os.environ:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
            own = None
        self.requests = Counter(
            "iternlu_requests", "Requests answered.", ["route", "status"], registry=own
        )
        self.seconds = Histogram(
            "iternlu_request_seconds", "Time to answer.", ["route"], registry=own, buckets=_SECONDS
        )
        self.predictions = Counter(
            "iternlu_predictions", "Texts parsed; no intent is empty.", ["intent"], registry=own
        )
        self.loads = Counter(
            "iternlu_model_loads", "Models loaded or refused by workers.", ["result"], registry=own
        )

    def report(self) -> bytes:
        return generate_latest(self._registry)
