"""Labelled sentences, and the data sets that hold them."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from iternlu.core.errors import DataError

INTENT_JOINER = "#"

_SPLIT_NAME = re.compile(
    r"(?i)(?:(?P<train>train(?:ing)?)|(?P<dev>dev|val|valid|validation)|(?P<test>test(?:s|ing)?))"
    r"(?:[-_]?(?:data|set))?"
)


def standard_split(name: str) -> str | None:
    """`train`, `dev` or `test` for the usual spellings of each, such as `Validation`."""
    match = _SPLIT_NAME.fullmatch(name)
    return match.lastgroup if match else None


class Origin(NamedTuple):
    """The place in a user's file that something came from."""

    file: str
    line: int | None = None
    item: str | None = None  # Such as "example 3", where a format has no lines to speak of.

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}, {self.item}" if self.item else place


class SlotKind(NamedTuple):
    """What a model must get right about a slot, besides its place."""

    label: str
    role: str | None = None
    group: str | None = None

    @property
    def base_type(self) -> str:
        """`from.city` and `to.city` hold the same values, as do a label's roles."""
        return self.label.rpartition(".")[2]

    @property
    def name(self) -> str:
        """As one dotted label, such as `to.city` for the role `to`, or `to.city (2)` in a group."""
        name = f"{self.role}.{self.label}" if self.role else self.label
        return f"{name} ({self.group})" if self.group else name


# Scoring asks for millions of kinds, and there are few.
_shared_kind = lru_cache(maxsize=4096)(SlotKind)


@dataclass(frozen=True, slots=True)
class Slot:
    """A labelled span. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    label: str
    value: str | None = None
    role: str | None = None
    group: str | None = None
    confidence: float | None = field(default=None, compare=False, repr=False)
    # Whether it was read from ill-formed tags, such as an I- with no B- before it.
    stray: bool = field(default=False, compare=False, repr=False)

    @property
    def kind(self) -> SlotKind:
        return _shared_kind(self.label, self.role, self.group)


class _Absent:
    """Tells an intent that was not given from `None`, which means out of scope."""


@dataclass(frozen=True, slots=True, init=False)
class Example:
    """A sentence and its labels, given as in a line of the native format.

    Leave `intent` out for an unlabelled sentence, pass `None` for one that is out of scope, or
    list several as `intents`. They are stored as `intents`: None, empty, or the names.
    """

    text: str
    intents: tuple[str, ...] | None
    slots: tuple[Slot, ...]
    tokens: tuple[str, ...] | None
    split: str | None
    language: str | None
    # The best-ranked intent, when the example is a prediction whose intent was rejected.
    guess: str | None = field(compare=False, repr=False)
    confidence: float | None = field(compare=False, repr=False)
    origin: Origin | None = field(compare=False, repr=False)

    def __init__(
        self,
        text: str,
        intent: str | type[_Absent] | None = _Absent,
        slots: Iterable[Slot] = (),
        *,
        intents: Iterable[str] | None = None,
        tokens: Iterable[str] | None = None,
        split: str | None = None,
        language: str | None = None,
        guess: str | None = None,
        confidence: float | None = None,
        origin: Origin | None = None,
    ) -> None:
        assign = object.__setattr__
        assign(self, "text", text)
        assign(self, "intents", _intents(intent, intents))
        assign(self, "slots", tuple(sorted(slots, key=lambda slot: (slot.start, -slot.end))))
        assign(self, "tokens", None if tokens is None else tuple(tokens))
        assign(self, "split", split and (standard_split(split) or split))
        assign(self, "language", language)
        assign(self, "guess", guess)
        assign(self, "confidence", confidence)
        assign(self, "origin", origin)
        self._check()

    @property
    def intent(self) -> str | None:
        """The intents as one label, such as `book` or `flight#airfare`."""
        return INTENT_JOINER.join(self.intents) if self.intents else None

    @property
    def intent_set(self) -> frozenset[str]:
        """Each intent on its own, whether they were listed or joined."""
        return frozenset(filter(None, (self.intent or "").split(INTENT_JOINER)))

    @property
    def place(self) -> str:
        """How a message points at this example."""
        return str(self.origin) if self.origin else f"example {self.text[:60]!r}"

    def _check(self) -> None:
        if not all(map(str.strip, self.intents or ())):
            raise DataError("the intent's name is empty; name it, or leave the intent out")
        for slot in self.slots:
            if not slot.label.strip():
                raise DataError(f"the slot at {slot.start}-{slot.end} has an empty label; name it")
            if not 0 <= slot.start < slot.end <= len(self.text):
                raise DataError(
                    f"slot {slot.label!r} at {slot.start}-{slot.end} is not a span of the text's "
                    f"{len(self.text)} characters; count code points from 0, with the end exclusive"
                )
        if self.tokens is not None and _squeezed("".join(self.tokens)) != _squeezed(self.text):
            raise DataError("the tokens do not spell the text; correct them or leave them out")


def _intents(
    intent: str | type[_Absent] | None, intents: Iterable[str] | None
) -> tuple[str, ...] | None:
    if isinstance(intents, str):
        raise TypeError("intents takes several names; use intent for one")
    listed = None if intents is None else tuple(intents)
    if intent is _Absent:
        return listed
    if not listed or len(listed) == 1:
        return (intent,) if isinstance(intent, str) else ()
    if intent not in (*listed, INTENT_JOINER.join(listed)):
        raise DataError(f"intent {intent!r} is not among intents {list(listed)}; remove one key")
    return listed


def _squeezed(text: str) -> str:
    return "".join(text.split())


@dataclass(frozen=True, slots=True)
class Synonym:
    """Ways of writing `value`, in slots with this `label` or, without one, in any slot."""

    value: str
    texts: tuple[str, ...]
    label: str | None = None
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class NamedList:
    """A lookup's values, or a pattern's regular expressions."""

    name: str
    items: tuple[str, ...]
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Dataset:
    """Examples, with the synonyms, lookups and patterns that were declared beside them."""

    examples: tuple[Example, ...]
    synonyms: tuple[Synonym, ...] = ()
    lookups: tuple[NamedList, ...] = ()
    patterns: tuple[NamedList, ...] = ()
    files: frozenset[Path] = field(default=frozenset(), compare=False, repr=False)

    def __add__(self, other: Self) -> "Dataset":
        return Dataset(
            self.examples + other.examples,
            self.synonyms + other.synonyms,
            self.lookups + other.lookups,
            self.patterns + other.patterns,
            self.files | other.files,
        )

    def only(self, *splits: str | None) -> Self:
        """The same data set, with only the examples of these splits."""
        return replace(self, examples=tuple(e for e in self.examples if e.split in splits))

    def digest(self) -> str:
        """A hash of the content, whatever files and formats it came from."""
        content = [
            [
                (e.text, e.intents, [(s.start, s.end, s.kind, s.value) for s in e.slots])
                for e in self.examples
            ],
            [(s.value, s.texts, s.label) for s in self.synonyms],
            [[(n.name, n.items) for n in lists] for lists in (self.lookups, self.patterns)],
        ]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()
