"""A reference example and its prediction, brought into a form that can be compared."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from iternlu.core.data import Example, Slot, SlotKind
from iternlu.core.errors import DataError
from iternlu.text.words import token_spans, visible_places

# Offsets are in the reference's text, without padding, so that a file's spacing never counts.
Span = tuple[int, int, SlotKind]
Spans = dict[Span, Slot]

_IS_STRAY = attrgetter("stray")


class Pair(NamedTuple):
    reference: Example
    prediction: Example
    wanted: Spans
    found: Spans  # The same object as `wanted` if they are equal, and neither has stray tags.

    @property
    def best_intent(self) -> str | None:
        """The best-ranked intent, rejected or not, which is what the literature scores."""
        return self.prediction.intent or self.prediction.guess

    @property
    def predicts_set(self) -> bool:
        """A model that ranks its intents one by one predicts a set, which has no order."""
        found = self.prediction.intents or ()
        return len(found) > 1 and self.prediction.guess in found

    @property
    def intent_is_right(self) -> bool:
        wanted, found = self.reference.intents, self.prediction.intents or ()
        if wanted is None or wanted == found:
            return True
        if not wanted:
            return False
        if self.predicts_set:
            return self.reference.intent_set == self.prediction.intent_set
        return self.reference.intent == self.best_intent

    @property
    def scored_intent(self) -> str | None:
        """The prediction's intent as it is scored, spelt as the reference's if it is right."""
        if self.reference.intents is not None and self.intent_is_right:
            return self.reference.intent
        return self.best_intent


def pair_up(
    references: Sequence[Example], predictions: Sequence[Example], wanted: Sequence[Spans] = ()
) -> list[Pair]:
    """`wanted` is the references' spans, for a caller that has them already."""
    spans = wanted or map(spans_of, references)
    pairs = list(map(_pair, references, predictions, spans))
    if len(references) != len(predictions):
        extra = max(references, predictions, key=len)[len(pairs)]
        raise DataError(
            f"{extra.place}: this has no counterpart, as there are {len(references):,} examples "
            f"and {len(predictions):,} predictions; give one prediction for each example"
        )
    return pairs


def spans_of(example: Example) -> Spans:
    spans = {}
    for slot in example.slots:
        start, end = slot.start, slot.end
        if example.text[start].isspace() or example.text[end - 1].isspace():
            covered = example.text[start:end]
            start += covered.index(covered.strip())
            end = start + len(covered.strip() or covered)
        spans[start, end, slot.kind] = slot
    return spans


def in_order(spans: Iterable[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span[0], span[1], span[2].name))


def overlap_groups(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """The spans in order, in groups that are connected by overlaps."""
    group: list[Span] = []
    end = 0
    for span in in_order(spans):
        if group and span[0] >= end:
            yield group
            group = []
        group.append(span)
        end = max(end, span[1])
    if group:
        yield group


def _pair(reference: Example, prediction: Example, wanted: Spans) -> Pair:
    found = spans_of(prediction)
    if prediction.text != reference.text:
        if "".join(reference.text.split()) != "".join(prediction.text.split()):
            raise DataError(
                f"{prediction.place}: the text {prediction.text[:60]!r} is not "
                f"{reference.text[:60]!r} ({reference.place}); give one prediction for each "
                "example, in the same order"
            )
        characters = [(place, place + 1) for place in visible_places(reference.text)]
        found = _moved(found, visible_places(prediction.text), characters)
    if found.keys() == wanted.keys():
        # Most predictions are right. Sharing the reference's spans saves memory and comparisons.
        is_plain = not any(map(_IS_STRAY, (*found.values(), *wanted.values())))
        found = wanted if is_plain else found
    elif reference.tokens is not None:
        # Each of a corpus's own tokens gets the one tag of its first character.
        tokens = token_spans(reference.text, reference.tokens)
        found = _moved(found, [start for start, _ in tokens], tokens)
    return Pair(reference, prediction, wanted, found)


def _moved(spans: Spans, starts: list[int], pieces: list[tuple[int, int]]) -> Spans:
    """Each span as the pieces whose start it covers."""
    moved = {}
    for (start, end, kind), slot in spans.items():
        if covered := pieces[bisect_left(starts, start) : bisect_left(starts, end)]:
            moved[covered[0][0], covered[-1][1], kind] = slot
    return moved
