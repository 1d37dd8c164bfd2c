"""Latency, throughput, training time, start-up, memory and size, beside BERT-base in one run."""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from contenders import BATCH, CONTENDERS

import iternlu
from iternlu.core.splits import for_scoring, for_training
from iternlu.runtime.model import usable_cores

HERE = Path(__file__).parent
COMMAND = [sys.executable, "-m", "iternlu"]
ROUNDS = 5
# Joint BERT's usual schedule.
BERT_EPOCHS = 10


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


@contextmanager
def one_core():
    """Pin this thread and its children, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def first_answers(model, text):
    """(seconds, peak MB) of new processes. Call it early: Linux counts the parent's peak in too."""
    found = {name: [] for name in CONTENDERS}
    for name in list(CONTENDERS) * 3:
        command = [sys.executable, HERE / "contenders.py", name, model, text]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            peak = float(process.stdout.readline())
            found[name].append((time.perf_counter() - started, peak))
    return [[median(run[part] for run in runs) for runs in found.values()] for part in (0, 1)]


def in_turns(contenders, measure):
    """Each contender's median, taking turns so that a noisy machine treats them alike."""
    rounds = [[measure(contender, turn) for contender in contenders] for turn in range(ROUNDS)]
    return [
        median(value for part in parts for value in part) for parts in zip(*rounds, strict=True)
    ]


def latency(contenders, texts):
    def measure(contender, turn):
        return [1000 * seconds(contender.parse, text) for text in texts[turn::ROUNDS]]

    return in_turns(contenders, measure)


def throughput(contenders, texts):
    return in_turns(contenders, lambda each, _: [len(texts) / seconds(each.parse_many, texts)])


def measure(data_folder, model):
    data = iternlu.read(data_folder)
    shuffle = random.Random(0)
    training = [example.text for example in for_training(data)[0].examples]
    texts = shuffle.choices([example.text for example in for_scoring(data, "test").examples], k=300)
    long_texts = [" ".join(shuffle.choices(texts, k=20)) for _ in range(4 * ROUNDS)]
    rows = {}

    train = [*COMMAND, "train", data_folder, "-o", model]
    trained_in = None if model.exists() else seconds(run, train)
    with one_core():
        rows["First answer in a new process, s"], rows["Peak memory, MB"] = first_answers(
            model, texts[0]
        )
        contenders = [kind(model, 1) for kind in CONTENDERS.values()]
        rows["One sentence, one core, median ms"] = latency(contenders, texts)
        rows["20 sentences as one text, one core, median ms"] = latency(contenders, long_texts)
        rows["Sentences a second, one core"] = throughput(contenders, texts)
    contenders = [kind(model, usable_cores()) for kind in CONTENDERS.values()]
    rows[f"Sentences a second, {usable_cores()} cores"] = throughput(contenders, texts)
    lines = "".join(f"{' '.join(text.split())}\n" for text in texts * 30).encode()
    piped = 30 * len(texts) / seconds(run, [*COMMAND, "parse", model], input=lines)
    rows["The same through `iternlu parse`, start-up included"] = [piped, None]

    bert = contenders[1]
    size = sum(path.stat().st_size for path in model.iterdir())
    rows["Model size, MB"] = [size / 1e6, sum(p.nbytes for p in bert.parameters) / 1e6]
    step = bert.seconds_a_training_step(shuffle.sample(training, len(training)))
    bert_training = step * math.ceil(len(training) / BATCH) * BERT_EPOCHS
    rows["Training, s (BERT's is extrapolated from 6 steps)"] = [trained_in, bert_training]
    return rows


def run(command, **options):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)


def print_table(rows):
    print("| | iternlu | BERT-base | Advantage |\n|-|-:|-:|-:|")
    for name, (ours, theirs) in rows.items():
        cells = [f"{v:,.{0 if v >= 100 else 2}f}" if v else "" for v in (ours, theirs)]
        advantage = ""
        if ours and theirs:
            advantage = f"{ours / theirs if 'a second' in name else theirs / ours:.1f}×"
        print("|", " | ".join([name, *cells, advantage]), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    demo = HERE.parent / "examples" / "assistant"
    parser.add_argument("data", nargs="?", default=demo, help="a folder with train and test parts")
    parser.add_argument("--model", type=Path, help="where to train; a model there is used as it is")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(arguments.data, arguments.model or Path(scratch, "model"))
    if arguments.json:
        print(json.dumps(rows))
    else:
        print_table(rows)


if __name__ == "__main__":
    main()
