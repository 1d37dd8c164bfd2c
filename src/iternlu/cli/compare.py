import logging
from pathlib import Path
from typing import Annotated

import typer

from iternlu.api.models import require_train_extra
from iternlu.cli.messages import printable, show_error
from iternlu.cli.options import AsJson, Benchmarks
from iternlu.cli.results import show_json, show_note, show_table, wants_json

log = logging.getLogger(__name__)


def compare(
    experiment: Annotated[Path, typer.Argument(metavar="EXPERIMENT.toml")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for runs and tables.")
    ],
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Runs at a time; one a core by default.")
    ] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Ray cluster.")] = None,
    benchmarks: Benchmarks = None,
    as_json: AsJson = False,
) -> None:
    """Compare systems over settings, data sets and seeds. The same command resumes it."""
    require_train_extra()
    from iternlu.experiments import compare, layout

    try:
        found = compare.compare(experiment, output, jobs=jobs, ray=ray, benchmarks=benchmarks)
    except KeyboardInterrupt:
        log.info("Stopped. Run the same command to resume.")
        raise
    if wants_json(as_json):
        failures = [{**cell._asdict(), "error": why} for cell, why in found.failures.items()]
        show_json([{"title": found.title, "rows": layout.records(found), "failures": failures}])
    else:
        for grid in layout.grids(found):
            typer.secho(printable(f"\n{grid.title}"), bold=True)
            show_table(grid.headings, grid.rows)
            show_note("\n".join(grid.notes))
    log.info(f"Wrote the tables and {output / compare.REPORT_FILE}")
    if found.failures:
        show_error(f"{len(found.failures):,} of the runs failed; the same command tries them again")
        raise typer.Exit(1)
