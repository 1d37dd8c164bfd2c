"""The native format: JSON Lines, with NAME.resources.json beside NAME.jsonl."""

import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator

from iternlu.core.data import INTENT_JOINER, Example, NamedList, Origin, Slot, Synonym
from iternlu.core.errors import DataError
from iternlu.formats.reading import DataFile, Reading
from iternlu.formats.records import Name, Record, load_record

NAME = "JSON Lines"


class _Slot(Record):
    start: int
    end: int
    label: Name
    text: str | None = None
    value: str | None = None
    role: Name | None = None
    group: Name | None = None
    confidence: Any = None


class _Ranked(Record):
    intent: str
    confidence: Any = None


def _only_first(ranking: Any) -> Any:
    """Nothing reads the rest, which would take most of a prediction's time."""
    return ranking[:1] if isinstance(ranking, list) else ranking


class _Line(Record):
    text: str
    intent: Name | None = None
    intents: list[Name] | None = None
    slots: list[_Slot] | None = None
    tokens: list[str] | None = None
    split: Name | None = None
    language: str | None = None
    ranking: Annotated[list[_Ranked] | None, BeforeValidator(_only_first)] = None
    confidence: Any = None


class _Synonym(Record):
    value: str
    texts: tuple[str, ...]
    label: Name | None = None


class _Resources(Record):
    synonyms: list[_Synonym] | None = None
    lookups: dict[str, tuple[str, ...]] | None = None
    patterns: dict[str, tuple[str, ...]] | None = None


def recognises(file: DataFile) -> bool:
    if file.path.suffix.lower() in (".jsonl", ".ndjson"):
        return True
    first_line = file.text.lstrip().partition("\n")[0]
    keys: list[str] = []
    with suppress(DataError):
        load_record(Record, first_line, keys.append)
    return "text" in keys


def read(file: DataFile, into: Reading) -> None:
    if re.match(r"\s*(\[|\{\s*\n)", file.text):
        raise DataError("this is one JSON document; write each example as an object on one line")
    unknown_keys: dict[str, Origin] = {}

    def note(key: str) -> None:
        unknown_keys.setdefault(key, origin)

    for origin, text in file.lines():
        if text:
            with into.at(origin):
                into.examples.append(_example(load_record(_Line, text, note), origin))
    if companion := file.sibling(f"{file.path.stem}.resources.json"):
        into.files.add(companion.path)
        with into.at(origin := companion.at()):
            _add_resources(load_record(_Resources, companion.text, note), origin, into)
    for key, origin in unknown_keys.items():
        into.warn(origin, f"the key {key!r} is unknown, so it is ignored here and further on")


def _example(line: _Line, origin: Origin) -> Example:
    slots = []
    for slot in line.slots or ():
        covered = line.text[slot.start : slot.end]
        if slot.text not in (None, covered):
            raise DataError(
                f"slot {slot.label!r} says {slot.text!r}, but {slot.start}-{slot.end} covers "
                f"{covered!r}; count code points from 0, with the end exclusive"
            )
        value = None if slot.value == covered else slot.value
        sure = _confidence(slot.confidence)
        slots.append(Slot(slot.start, slot.end, slot.label, value, slot.role, slot.group, sure))
    return Example(
        line.text,
        slots=slots,
        tokens=line.tokens,
        split=line.split,
        language=line.language,
        guess=line.ranking[0].intent if line.ranking else None,
        confidence=_confidence(line.confidence),
        origin=origin,
        **_intent_keys(line),
    )


def _confidence(value: Any) -> float | None:
    """Other tools' scores, such as logits, say nothing that we can use."""
    return float(value) if isinstance(value, (int, float)) and 0 <= value <= 1 else None


def _intent_keys(line: _Line) -> dict[str, Any]:
    """`intent` and `intents`, or of a corrected prediction the one that was changed."""
    joined = INTENT_JOINER.join(line.intents or ())
    if "intent" not in line.model_fields_set:
        return {"intents": line.intents and sorted(line.intents)}
    if not line.ranking or joined == line.intent:
        return {"intent": line.intent, "intents": line.intents}
    if joined in ("", line.ranking[0].intent):
        return {"intent": line.intent}
    return {"intents": sorted(line.intents or ())}


def _add_resources(resources: _Resources, origin: Origin, into: Reading) -> None:
    into.synonyms += [Synonym(s.value, s.texts, s.label, origin) for s in resources.synonyms or ()]
    into.lookups += [NamedList(*named, origin) for named in (resources.lookups or {}).items()]
    into.patterns += [NamedList(*named, origin) for named in (resources.patterns or {}).items()]
