"""Rasa's JSON training data."""

import re

from iternlu.core.data import Example, NamedList, Origin, Slot, Synonym
from iternlu.core.errors import DataError
from iternlu.formats.reading import DataFile, Reading
from iternlu.formats.records import Name, Record, load_record

NAME = "Rasa JSON"

_KEY = re.compile(r'(?i)[{,]\s*+"rasa_nlu_data"\s*:')
_LOOKED_AT = 100_000


class _Entity(Record):
    start: int
    end: int
    entity: Name
    value: str | None = None
    role: Name | None = None
    group: Name | None = None


class _Example(Record):
    text: str
    intent: Name | None = None
    entities: list[_Entity] | None = None


class _Synonyms(Record):
    value: str
    synonyms: tuple[str, ...]


class _Lookup(Record):
    name: Name
    elements: tuple[str, ...] | str


class _Pattern(Record):
    name: Name
    pattern: str


class _Data(Record):
    common_examples: tuple[_Example, ...] = ()
    intent_examples: tuple[_Example, ...] = ()
    entity_examples: tuple[_Example, ...] = ()
    entity_synonyms: tuple[_Synonyms, ...] = ()
    lookup_tables: tuple[_Lookup, ...] = ()
    regex_features: tuple[_Pattern, ...] = ()


class _Document(Record):
    rasa_nlu_data: _Data


def recognises(file: DataFile) -> bool:
    return bool(re.match(r"\s*+\{", file.text) and _KEY.search(file.text, endpos=_LOOKED_AT))


def read(file: DataFile, into: Reading) -> None:
    unknown: list[str] = []
    data, origin = load_record(_Document, file.text, unknown.append).rasa_nlu_data, file.at()
    for number, found in enumerate(
        data.common_examples + data.intent_examples + data.entity_examples, 1
    ):
        with into.at(place := file.at(item=f"example {number}")):
            into.examples.append(_example(found, place))
    for key in dict.fromkeys(unknown):
        into.warn(origin, f"the key {key!r} is unknown, so it is ignored")
    into.synonyms += [Synonym(s.value, s.synonyms, origin=origin) for s in data.entity_synonyms]
    into.patterns += [NamedList(p.name, (p.pattern,), origin) for p in data.regex_features]
    for lookup in data.lookup_tables:
        if isinstance(lookup.elements, str):
            raise DataError(f"lookup {lookup.name!r} names a file; list its values as elements")
        into.lookups.append(NamedList(lookup.name, lookup.elements, origin))


def _example(found: _Example, origin: Origin) -> Example:
    slots = [Slot(e.start, e.end, e.entity, e.value, e.role, e.group) for e in found.entities or ()]
    intents = [found.intent] if found.intent else None
    return Example(found.text, slots=slots, intents=intents, origin=origin)
