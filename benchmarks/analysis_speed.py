"""Times `iternlu analyze` on five systems' predictions, made by spoiling a corpus's labels."""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import iternlu
from iternlu import PredictedSlot, Prediction, RankedIntent
from iternlu.formats.converting import write_dataset
from iternlu.formats.writing import write_predictions

SYSTEMS = 5
# The chance that a system gets a label wrong, which spoils about one sentence in eight.
ERROR = 0.035


def spoilt(example, intents, labels, random):
    def maybe(label, others):
        return random.choice(others) if random.random() < ERROR else label

    intent = maybe(example.intent, intents)
    ranking = [intent, *(name for name in intents if name != intent)][:10]
    slots = [
        PredictedSlot(s.start, s.end, maybe(s.label, labels), text, text, random.random())
        for s in example.slots
        for text in [example.text[s.start : s.end]]
    ]
    ranked = tuple(RankedIntent(name, random.random()) for name in ranking)
    return Prediction(example.text, intent, random.random(), (intent,), ranked, tuple(slots))


def write_files(data, count, folder):
    source = iternlu.read(data).examples
    examples = [
        replace(e, text=f"{e.text} {n}", tokens=None, split=None)
        for n, e in enumerate(Random(0).choices(source, k=count))
    ]
    intents = sorted({example.intent for example in source})
    labels = sorted({slot.label for example in source for slot in example.slots})
    paths = [folder / f"{name}.jsonl" for name in ("reference", *range(SYSTEMS))]
    write_dataset(paths[0], iternlu.read(examples))
    for seed, path in enumerate(paths[1:]):
        random = Random(seed)
        write_predictions(path, (spoilt(e, intents, labels, random) for e in examples))
    return paths


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="snips:train")
    parser.add_argument("--sentences", type=int, nargs="+", default=[10_000, 100_000])
    given = parser.parse_args()
    for count in given.sentences:
        with tempfile.TemporaryDirectory() as folder:
            paths = write_files(given.data, count, Path(folder))
            for options in ([], ["--train", given.data, "--report", Path(folder, "report.html")]):
                command = [sys.executable, "-m", "iternlu", "analyze", *paths, *options]
                started = time.perf_counter()
                subprocess.run(command, check=True, capture_output=True)
                seconds = time.perf_counter() - started
                print(f"{count:,} sentences", *options[::2], f"{seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
