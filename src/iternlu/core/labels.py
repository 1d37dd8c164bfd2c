"""The classes that a model chooses between."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from iternlu.core.data import INTENT_JOINER, Example, SlotKind


@dataclass(frozen=True, slots=True)
class Labels:
    """A network's outputs, in order.

    An intent class is a tuple of names: usually one, several for a joined label, and none for
    out of scope. Tag 0 is O; slot kind k has the tags 2k + 1 (B) and 2k + 2 (I).
    """

    intents: tuple[tuple[str, ...], ...]
    slots: tuple[SlotKind, ...]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        listed = {example.intents for example in examples if example.intents is not None}
        # `a#b` is one class, whether an example gives it as one name or as two.
        intents = {INTENT_JOINER.join(names): names for names in sorted(listed, reverse=True)}
        kinds = {slot.kind for example in examples for slot in example.slots}
        return cls(tuple(sorted(intents.values())), tuple(sorted(kinds, key=repr)))

    @property
    def intent_outputs(self) -> int:
        """Data without intents still gets one output, since a layer cannot be empty."""
        return max(1, len(self.intents))

    @property
    def intent_names(self) -> list[str | None]:
        """Each class as `Example.intent` gives it."""
        return [INTENT_JOINER.join(names) or None for names in self.intents]

    @property
    def tags(self) -> list[tuple[str, SlotKind] | None]:
        return [None, *((prefix, kind) for kind in self.slots for prefix in "BI")]
