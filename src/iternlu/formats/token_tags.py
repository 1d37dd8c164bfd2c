"""Examples from corpora that come as tokens, each with a tag."""

from collections.abc import Sequence
from itertools import accumulate

from iternlu.core.data import INTENT_JOINER, Example, Origin, Slot
from iternlu.core.errors import DataError
from iternlu.text.tags import chunks

# BILOU's last and unit are BIOES's end and single.
_PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S"}


def tagged_example(
    tokens: Sequence[str], tags: Sequence[str], label: str | None, origin: Origin
) -> Example:
    if len(tokens) != len(tags):
        raise DataError(f"{len(tags)} tags for {len(tokens)} words; give each word one tag")
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
    found = chunks(map(_parse_tag, tags))
    return Example(
        " ".join(tokens),
        slots=[Slot(starts[first], starts[stop] - 1, kind) for first, stop, kind in found],
        intents=_split_label(label) if label else None,
        tokens=tokens,
        origin=origin,
    )


def _parse_tag(tag: str) -> tuple[str, str] | None:
    if tag in ("O", "o"):
        return None
    prefix, _, label = tag.partition("-")
    if prefix.upper() not in _PREFIXES or not label:
        raise DataError(f"{tag!r} is not a tag; write O, or B- or I- and then the slot's label")
    return _PREFIXES[prefix.upper()], label


def _split_label(label: str) -> list[str]:
    parts = label.split(INTENT_JOINER)
    return parts if all(part.strip() for part in parts) else [label]
