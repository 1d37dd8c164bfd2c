"""CLINC150's JSON: for each split, a list of texts with their intents."""

import re

from pydantic import Field

from iternlu.core.data import Example
from iternlu.formats.reading import DataFile, Reading
from iternlu.formats.records import Name, Record, load_record

NAME = "CLINC150 JSON"

_OUT_OF_SCOPE = "oos"

_Pairs = list[tuple[str, Name]]


class _Splits(Record):
    train: _Pairs = Field(default=[])
    val: _Pairs = Field(default=[])
    test: _Pairs = Field(default=[])
    oos_train: _Pairs = Field(default=[])
    oos_val: _Pairs = Field(default=[])
    oos_test: _Pairs = Field(default=[])


def recognises(file: DataFile) -> bool:
    return bool(re.match(r'(?i)\s*\{\s*"(oos_)?(train|val|test)"\s*:\s*\[\s*[\[\]]', file.text))


def read(file: DataFile, into: Reading) -> None:
    unknown: list[str] = []
    splits = load_record(_Splits, file.text, unknown.append)
    for key in unknown:
        into.warn(file.at(), f"the key {key!r} is not a split, so it is ignored")
    for key in _Splits.model_fields:
        for number, (text, label) in enumerate(getattr(splits, key), 1):
            origin = file.at(item=f"{key} {number}")
            with into.at(origin):
                intent = None if label == _OUT_OF_SCOPE else label
                split = key.removeprefix("oos_")
                into.examples.append(Example(text, intent, split=split, origin=origin))
