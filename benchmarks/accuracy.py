"""Test scores and training time of the default model, through the command line.

A run that has its record in the output folder is not repeated.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

COLUMNS = ("slot_f1", "intent_accuracy", "sentence_accuracy", "training_seconds")


def iternlu(*arguments):
    command = [sys.executable, "-m", "iternlu", *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def result(corpus, seed, folder):
    model = folder / f"{corpus.name}-{seed}"
    record = folder / f"{model.name}.json"
    if not record.exists():
        started = time.perf_counter()
        training = iternlu("train", corpus, "-o", model, "--seed", seed)
        training["training_seconds"] = time.perf_counter() - started
        record.write_text(json.dumps(training | iternlu("evaluate", model, corpus)))
    return json.loads(record.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders with train and test parts")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--output", type=Path, default=Path("models/accuracy"))
    arguments = parser.parse_args()
    print("| Corpus |", " | ".join(COLUMNS), "|\n|-|" + "-|" * len(COLUMNS))
    for corpus in arguments.corpora:
        results = [result(corpus, seed, arguments.output) for seed in arguments.seeds]
        columns = [[run[name] for run in results if run[name] is not None] for name in COLUMNS]
        cells = [f"{mean(c):.2f} ({min(c):.2f} to {max(c):.2f})" if c else "" for c in columns]
        print("|", " | ".join([corpus.name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
