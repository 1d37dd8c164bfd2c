"""MASSIVE's JSON Lines, with slots written as `[time : five am]`."""

import re

from iternlu.core.data import Example, Origin, Slot
from iternlu.core.errors import DataError
from iternlu.formats.reading import DataFile, Reading
from iternlu.formats.records import Name, Record, load_record

NAME = "MASSIVE JSON Lines"

_SLOT = re.compile(r"\[\s*+([^\[\]:]++):([^\[\]]++)\]")


class _Line(Record):
    annot_utt: str
    intent: Name
    partition: Name | None = None
    locale: str | None = None


def recognises(file: DataFile) -> bool:
    return bool(re.match(r'(?i)\s*+\{.*"annot_utt"\s*:', file.text))


def read(file: DataFile, into: Reading) -> None:
    for origin, text in file.lines():
        if text:
            with into.at(origin):
                into.examples.append(_example(load_record(_Line, text), origin))


def _example(line: _Line, origin: Origin) -> Example:
    text, *rest = _SLOT.split(line.annot_utt)
    slots = []
    for label, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        slots.append(Slot(len(text), len(text) + len(value.strip()), label.strip()))
        text += value.strip() + after
    if re.search(r"\[[^\[\]]* : | : [^\[\]]*\]", text):
        raise DataError("a slot's brackets do not pair up; write [label : text]")
    return Example(
        text, line.intent, slots, split=line.partition, language=line.locale, origin=origin
    )
