"""Checking data, and converting it."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from iternlu.api.data import Data, read_part
from iternlu.core.data import Dataset
from iternlu.core.memory import without_collection
from iternlu.formats.options import PathLike, ReadOptions

if TYPE_CHECKING:
    from iternlu.checking.checkup import Checkup

log = logging.getLogger(__name__)

_SHOWN_BEFORE_TRAINING = 10


def check(data: Data, *, test: Data | None = None, **reading: Unpack[ReadOptions]) -> "Checkup":
    """What is wrong with the data, and its statistics. What cannot be read is a finding too."""
    from iternlu.checking.checkup import Checkup, describe, reading_findings
    from iternlu.checking.findings import Finding, find_all
    from iternlu.formats.benchmarks import names_benchmark
    from iternlu.formats.finder import gather

    findings: list[Finding] = []
    whole = Dataset(())
    with without_collection():
        for split, given in {None: data, "test": test}.items():
            if given is None:
                continue
            items: list[Any] = (
                [given] if isinstance(given, str | os.PathLike | Dataset) else [*given]
            )
            places = [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]
            if places and len(places) == len(items) and not any(map(names_benchmark, places)):
                gathered = gather(list(map(Path, places)), reading)
                findings += reading_findings(gathered)
                part = gathered.dataset()
            else:
                part = read_part(given if isinstance(given, Dataset) else items, reading, None)
            if split:
                part = replace(part, examples=tuple(replace(e, split=split) for e in part.examples))
            whole += part
        findings += find_all(whole.examples)
    return Checkup(sorted(findings, key=lambda found: found.severity), describe(whole))


def convert(
    data: Data, output: PathLike, *, to: str | None = None, **reading: Unpack[ReadOptions]
) -> list[str]:
    """Write the data in the format `to`, or that of `output`'s suffix. Returns what is lost."""
    from iternlu.formats import converting

    target = converting.find_target(Path(output), to)
    with without_collection():
        whole = read_part(data, reading, None)
        files, losses = converting.convert(whole, Path(output), target)
    for loss in losses:
        log.warning(f"{target.name} does not hold {loss}")
    log.info(f"Wrote {len(whole.examples):,} examples to {', '.join(map(str, files))}")
    return losses


def warn_of_errors(data: Dataset) -> None:
    """The serious findings that neither reading nor training reports by itself."""
    from iternlu.checking.findings import same_sentences, similar_labels

    found = [*similar_labels(data.examples), *same_sentences(data.examples)]
    errors = [finding for finding in found if finding.severity == "error"]
    for finding in errors[:_SHOWN_BEFORE_TRAINING]:
        log.warning(str(finding))
    if more := len(errors[_SHOWN_BEFORE_TRAINING:]):
        log.warning(f"there are {more:,} more such findings; `iternlu check` lists them all")
