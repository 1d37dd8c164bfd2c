import logging
from pathlib import Path
from typing import Annotated

import typer

from iternlu import api
from iternlu.cli.options import Benchmarks, DataPaths, Encoding
from iternlu.cli.progress import show_progress
from iternlu.cli.results import show_json, wants_json

log = logging.getLogger(__name__)


def train(
    data: DataPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The folder to write.")
    ],
    dev: Annotated[
        list[str] | None, typer.Option(metavar="DATA", help="Data to choose the best epoch on.")
    ] = None,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="default or paper.")] = None,
    system: Annotated[
        str, typer.Option(metavar="NAME", help="Such as joint-bert or crf.")
    ] = "iternlu",
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_DIR", help="A Hugging Face model, or 'words' to learn one."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="0 unless given.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Settings.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting; repeatable.")
    ] = None,
    encoding: Encoding = None,
    benchmarks: Benchmarks = None,
) -> None:
    """Train a model. If it is stopped, the same command resumes it."""
    settings = dict(map(_key_and_value, assignments or ()))
    try:
        with show_progress() as listener:
            model = api.train(
                data,
                output,
                dev=dev or None,
                preset=preset,
                system=system,
                encoder=encoder,
                seed=seed,
                config=config,
                settings=settings,
                encoding=encoding,
                benchmarks=benchmarks,
                on_progress=listener,
            )
    except KeyboardInterrupt:
        log.info("Stopped. Run the same command to resume.")
        raise
    log.info(f"Saved the model in {output}")
    if wants_json(False):
        show_json([{"model": str(output), **model.manifest.training}])


def _key_and_value(assignment: str) -> tuple[str, str]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise typer.BadParameter(f"{assignment!r} is not KEY=VALUE", param_hint="--set")
    return key.strip(), value.strip()
