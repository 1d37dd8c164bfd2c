from pathlib import Path
from typing import Annotated

import typer

from iternlu import api
from iternlu.cli.options import AsJson, Benchmarks, DataPaths, Encoding, ModelFolder
from iternlu.cli.results import show_scores


def evaluate(
    model: ModelFolder,
    data: DataPaths,
    as_json: AsJson = False,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Also write the model's answers.")
    ] = None,
    encoding: Encoding = None,
    benchmarks: Benchmarks = None,
) -> None:
    """Score a model on labelled examples."""
    scores = api.evaluate(
        model, data, predictions=predictions, encoding=encoding, benchmarks=benchmarks
    )
    show_scores(scores, as_json)
