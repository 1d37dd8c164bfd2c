"""Test scores of TF-IDF with a CRF, as records for plot.py. Its training has no randomness."""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from preparing import Contender, trained, write_data
from records import kept

import iternlu
from iternlu.core.splits import for_scoring


def measure(corpus: str) -> dict[str, Any]:
    data = iternlu.read(corpus)
    with TemporaryDirectory() as scratch:
        write_data(corpus, data, Path(scratch))
        contender = Contender("tfidf-crf", "tfidf_crf", Path(scratch))
        return trained(contender, for_scoring(data, "test").examples)["scores"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="benchmarks' names, or folders with splits")
    parser.add_argument("--output", type=Path, default=Path("models/accuracy"))
    given = parser.parse_args()
    given.output.mkdir(parents=True, exist_ok=True)
    for corpus in given.corpora:
        record = given.output / f"tfidf-crf-{Path(corpus).stem}-0.json"
        print(corpus, kept(record, partial(measure, corpus)))


if __name__ == "__main__":
    main()
