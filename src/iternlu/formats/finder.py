"""Finds the data under the paths that a user names, and the format of each file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from iternlu.core.data import Dataset, Origin
from iternlu.core.errors import DataError
from iternlu.core.memory import without_collection
from iternlu.core.splits import for_scoring
from iternlu.formats import clinc, conll, jsonl, massive, rasa_json, rasa_yaml, seq_folder
from iternlu.formats.folders import data_files
from iternlu.formats.reading import DataFile, NotText, Reading


class Format(Protocol):
    NAME: str

    def recognises(self, file: DataFile) -> bool: ...

    def read(self, file: DataFile, into: Reading) -> None: ...


FORMATS: tuple[Format, ...] = (seq_folder, massive, clinc, rasa_json, jsonl, rasa_yaml, conll)

_KNOWN = ", ".join(known.NAME for known in FORMATS)


def read_files(
    paths: Sequence[Path], encoding: str | None = None, split: str | None = None
) -> Dataset:
    """One data set from files and folders. Raises a DataError that lists every fault.

    From each path that holds several splits, `split` takes only that one.
    """
    reading = Reading()
    for path in dict.fromkeys(paths):
        before = len(reading.examples)
        with reading.at(Origin(str(path))):
            if path.is_dir():
                _read_folder(path, encoding, reading)
            elif not _read_file(DataFile(path, encoding), reading):
                raise DataError(f"not in a known format; use one of: {_KNOWN}")
            if split:
                found = Dataset(tuple(reading.examples[before:]))
                reading.examples[before:] = for_scoring(found, split).examples
    data = reading.finish()
    if not data.examples:
        raise DataError(f"{', '.join(map(str, paths))}: no examples found; use one of: {_KNOWN}")
    return data


def _read_file(file: DataFile, reading: Reading) -> bool:
    found = next((known for known in FORMATS if known.recognises(file)), None)
    if found:
        reading.files.add(file.path)
        with without_collection():
            found.read(file, reading)
    return found is not None


def _read_folder(folder: Path, encoding: str | None, reading: Reading) -> None:
    found = data_files(folder)
    for path, split in found.items():
        if path.is_dir() or path in reading.files:
            continue
        before = len(reading.examples)
        with reading.at(Origin(str(path))):
            try:
                _read_file(DataFile(path, encoding), reading)
            except NotText:
                if path in reading.files or path.suffix.lower() in (".yml", ".yaml"):
                    raise
        if split:
            new = reading.examples[before:]
            reading.examples[before:] = [replace(e, split=e.split or split) for e in new]
    if names := [str(path.relative_to(folder)) for path in found if path not in reading.files]:
        shown = ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
        reading.warn(Origin(str(folder)), f"skipped, as links or in no known format: {shown}")
