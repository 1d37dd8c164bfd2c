"""Slots written into the sentence: `[Oslo](city)` and `[Oslo]{"entity": "city"}`."""

import re
from collections.abc import Callable

from iternlu.core.data import Slot
from iternlu.formats.records import Name, Record, parse_json, to_record

_ANNOTATION = re.compile(
    r"""
    \[ (?P<text> [^\[\]]++ ) \]
    (?: \( (?P<short> (?: [^()\[\]]++ | \( [^()]*+ \) )++ ) \)  |  (?= \{ | \[\s*+\{ ) )
    """,
    re.VERBOSE,
)
_LINK = re.compile(r"\w+://|mailto:|tel:\+|www\.|[./#]")
_BROKEN = re.compile(r"\]\s*+(?:\[\s*+)?\{|\]\s*+\(|\[[^\[\]()]++\([^\[\]()]++\)(?![^\[\]]*+\])")
_QUOTES = "\"'“”‘’"


class _Entity(Record):
    entity: Name
    value: str | None = None
    role: Name | None = None
    group: Name | None = None


def parse_markup(marked: str, warn: Callable[[str], None]) -> tuple[str, list[Slot]]:
    """The plain text and its slots. Anything that only looks like markup stays text."""

    def ignore(key: str) -> None:
        warn(f"the key {key!r} is ignored; a slot has entity, value, role and group")

    text, slots, done = "", [], 0
    while match := _ANNOTATION.search(marked, done):
        text += marked[done : match.start()]
        done = match.end()
        if match["short"]:
            entities = _short_form(match["short"], warn)
        else:
            value, done = parse_json(marked, done)
            listed = value if isinstance(value, list) else [value]
            entities = [to_record(_Entity, entity, ignore) for entity in listed]
        start = len(text)
        text += match["text"] if entities else match[0]
        slots += [Slot(start, len(text), e.entity, e.value, e.role, e.group) for e in entities]
    text += marked[done:]
    if broken := _BROKEN.search(text):
        near = text[max(0, broken.start() - 15) : broken.end() + 15]
        warn(f"{near!r} is kept as plain text; if it is meant as a slot, write [text](label)")
    return text, slots


def _short_form(inside: str, warn: Callable[[str], None]) -> list[_Entity]:
    """`label` or `label:value`; nothing if it is a link or has no sound label."""
    label, _, value = (part.strip() for part in inside.partition(":"))
    bare = label.strip(_QUOTES)
    if not bare or _LINK.match(inside) or re.search("[{},]", bare):
        return []
    if bare != label:
        warn(f"the label {label} is read as {bare}; remove its quotes")
    return [_Entity(entity=bare, value=value or None)]
