from pathlib import Path
from typing import Annotated

import typer

from iternlu import api
from iternlu.cli.options import AsJson, Benchmarks, Encoding
from iternlu.cli.results import show_scores


def score(
    reference: Annotated[str, typer.Argument(help="The labelled examples.")],
    predictions: Annotated[Path, typer.Argument(help="One for each example, in the same order.")],
    as_json: AsJson = False,
    encoding: Encoding = None,
    benchmarks: Benchmarks = None,
) -> None:
    """Score predictions, from any tool, against a reference."""
    show_scores(
        api.score(reference, predictions, encoding=encoding, benchmarks=benchmarks), as_json
    )
