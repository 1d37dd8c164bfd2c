"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that train wrote.")]
DataPaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...", help="Files or folders: JSON Lines, Rasa YAML or seq.in/seq.out/label."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, even to a terminal.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The files' encoding, if detection is wrong.")
]
