"""The time to train on 20 Snips examples an intent, beside Rasa's default pipeline, in one run."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from accuracy import few_of_each_intent

import iternlu


def seconds(command, folder):
    quiet = os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=quiet, check=True, capture_output=True)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rasa", type=Path, help="Rasa's program, in its own environment")
    rasa = parser.parse_args().rasa.absolute()
    with tempfile.TemporaryDirectory() as folder:
        iternlu.convert(few_of_each_intent("snips:train", 20, seed=0), Path(folder, "nlu.yml"))
        Path(folder, "config.yml").write_text("recipe: default.v1\nlanguage: en\n")
        ours = seconds([sys.executable, "-m", "iternlu", "train", "nlu.yml", "-o", "ours"], folder)
        theirs = seconds([rasa, "train", "nlu", "--nlu", "nlu.yml"], folder)
    print(f"iternlu {ours:.0f} s, Rasa {theirs:.0f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
