"""Finds the data under the paths that a user names, and the format of each file."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from iternlu.core.data import Dataset, Origin, standard_split
from iternlu.core.errors import DataError
from iternlu.formats import jsonl, rasa_yaml, seq_folder
from iternlu.formats.reading import DataFile, Reading


class Format(Protocol):
    NAME: str

    def recognises(self, file: DataFile) -> bool: ...

    def read(self, file: DataFile, into: Reading) -> None: ...


FORMATS: tuple[Format, ...] = (seq_folder, jsonl, rasa_yaml)

_KNOWN = ", ".join(known.NAME for known in FORMATS)
# Only these are opened in a folder, which may well hold code, models and pictures too.
_DATA_SUFFIXES = {".in", ".jsonl", ".ndjson", ".json", ".yml", ".yaml", ".csv", ".tsv", ".conll"}


def read_files(paths: Sequence[Path], encoding: str | None = None) -> Dataset:
    """One data set from files and folders. Raises a DataError that lists every fault."""
    reading = Reading()
    for path in dict.fromkeys(paths):
        with reading.at(Origin(str(path))):
            if path.is_dir():
                _read_folder(path, encoding, reading)
            elif not _read_file(DataFile(path, encoding), reading):
                raise DataError(f"not in a known format; use one of: {_KNOWN}")
    data = reading.finish()
    if not data.examples:
        raise DataError(f"{', '.join(map(str, paths))}: no examples found; use one of: {_KNOWN}")
    return data


def _read_file(file: DataFile, reading: Reading) -> bool:
    found = next((known for known in FORMATS if known.recognises(file)), None)
    if found:
        found.read(file, reading)
    return found is not None


def _read_folder(folder: Path, encoding: str | None, reading: Reading) -> None:
    skipped = []
    for path in _data_files(folder):
        before = len(reading.examples)
        with reading.at(Origin(str(path))):
            if path not in reading.companions and not _read_file(DataFile(path, encoding), reading):
                skipped.append(path)
        if split := _split_named_by(path.relative_to(folder)):
            new = reading.examples[before:]
            reading.examples[before:] = [replace(e, split=e.split or split) for e in new]
    if names := [
        str(path.relative_to(folder)) for path in skipped if path not in reading.companions
    ]:
        shown = ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
        reading.warn(Origin(str(folder)), f"skipped, as not examples in a known format: {shown}")


def _data_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(f"{error.filename}: {error.strerror}; make it readable")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        is_environment = "pyvenv.cfg" in files
        folders[:] = [] if is_environment else sorted(f for f in folders if not f.startswith("."))
        for name in sorted(files):
            if not name.startswith(".") and Path(name).suffix.lower() in _DATA_SUFFIXES:
                yield Path(parent, name)


def _split_named_by(path: Path) -> str | None:
    """The split that a file or folder such as `test.jsonl` or `valid/` is named after."""
    for name in (path.stem, *reversed(path.parent.parts)):
        if split := standard_split(name):
            return split
    return None
