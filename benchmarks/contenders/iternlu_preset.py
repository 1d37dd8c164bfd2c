"""One of iternlu's presets."""

import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import iternlu
from iternlu.core.splits import training_part

TIMED_STEPS = 10
_ON_CPU = {"device": "cpu"}


def train(data: str, folder: Path, preset: str, brief: bool) -> dict[str, Any]:
    """It reads the data as a user would give it, with its development part and lookups."""
    source = Path(data, "source.txt").read_text()
    if not brief:
        iternlu.train(source, folder, preset=preset, settings=_ON_CPU)
        return {}
    started = time.perf_counter()
    steps, step_seconds = _time_steps(source, preset)
    timing_seconds = time.perf_counter() - started

    progress: list[iternlu.Progress] = []
    few = _one_of_each_label(training_part(iternlu.read(source)))
    settings = _ON_CPU | {"epochs": 1}
    model = iternlu.train(
        few, folder, preset=preset, settings=settings, on_progress=progress.append
    )
    return {
        "skipped_seconds": (steps - len(progress)) * step_seconds - timing_seconds,
        "note": f"trained for {len(progress)} of its {steps:,} steps, with "
        f"{model.manifest.training['weights']} weights; the estimate of its training rests on "
        f"{TIMED_STEPS} steps of the real run, and leaves out the checks between epochs",
    }


class _Enough(Exception):  # noqa: N818
    pass


def _time_steps(source: str, preset: str) -> tuple[int, float]:
    """How many steps the real run has, and the mean time of its first few."""
    seen: list[tuple[int, float]] = []

    def listen(progress: iternlu.Progress) -> None:
        seen.append((progress.steps, time.perf_counter()))
        if len(seen) > TIMED_STEPS:
            raise _Enough

    with TemporaryDirectory() as scratch, suppress(_Enough):
        output = Path(scratch, "model")
        iternlu.train(source, output, preset=preset, settings=_ON_CPU, on_progress=listen)
    (steps, first), (_, last) = seen[0], seen[-1]
    return steps, (last - first) / (len(seen) - 1)


def _one_of_each_label(data: iternlu.Dataset) -> list[iternlu.Example]:
    """Few examples that still give the network its full size, and the longest sets its window."""
    chosen = {
        label: example
        for example in sorted(data.examples, key=lambda example: len(example.text))
        for label in (example.intent, *(slot.kind for slot in example.slots))
    }
    return list(dict.fromkeys(chosen.values()))


class Parser:
    def __init__(self, folder: Path) -> None:
        model = iternlu.load(folder, threads=1)
        self.parse, self.parse_many = model.parse, model.parse_many

    def labels(self, answer: iternlu.Prediction) -> dict[str, Any]:
        example = answer.to_example()
        slots = [asdict(slot) for slot in example.slots]
        return {"intents": example.intents, "guess": example.guess, "slots": slots}
