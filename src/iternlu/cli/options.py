"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that train wrote.")]
DataPaths = Annotated[
    list[str],
    typer.Argument(metavar="DATA...", help="Files, folders, or a benchmark such as atis:test."),
]
Benchmarks = Annotated[
    Path | None,
    typer.Option(
        "--benchmarks", metavar="DIR", help="The folder that holds or gets the benchmarks."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, even to a terminal.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The files' encoding, if detection is wrong.")
]
