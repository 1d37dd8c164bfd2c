"""Keeping work on chosen cores. Only Linux allows it; elsewhere the system places the work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

CAN_PIN = hasattr(os, "sched_setaffinity")
CORES = sorted(os.sched_getaffinity(0) if CAN_PIN else range(os.cpu_count() or 1))


@contextmanager
def on_cores(*cores: int) -> Iterator[None]:
    """Holds for this thread, and for the whole life of the processes that it starts."""
    if not CAN_PIN:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
