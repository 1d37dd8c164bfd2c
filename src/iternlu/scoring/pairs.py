"""A reference example and its prediction, brought into a form that can be compared."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from iternlu.core.data import Example, SlotKind
from iternlu.core.errors import DataError

# Offsets here skip white space, so that neither a file's spacing nor a span's padding counts.
Span = tuple[int, int, SlotKind]


class Pair(NamedTuple):
    reference: Example
    prediction: Example
    reference_spans: frozenset[Span]
    predicted_spans: frozenset[Span]

    @property
    def best_intent(self) -> str | None:
        """The best-ranked intent, rejected or not, which is what the literature scores."""
        return self.prediction.intent or self.prediction.guess

    @property
    def slot_sequences(self) -> list[list[SlotKind]]:
        """The kinds of the reference's slots, and of the prediction's, in the text's order."""
        return [
            [kind for *_, kind in sorted(spans, key=lambda span: (*span[:2], span[2].label))]
            for spans in (self.reference_spans, self.predicted_spans)
        ]

    @property
    def intent_is_right(self) -> bool:
        if self.reference.intents == ():
            return self.prediction.intent is None
        several = self.prediction.intents or ()
        if len(several) > 1 and self.prediction.guess in several and self.reference.intents:
            # A model that ranks its intents one by one predicts a set, which has no order.
            return self.reference.intent_set == self.prediction.intent_set
        return self.reference.intents is None or self.reference.intent == self.best_intent


def pair_up(references: Sequence[Example], predictions: Sequence[Example]) -> list[Pair]:
    pairs = [_pair(*both) for both in zip(references, predictions, strict=False)]
    if len(references) != len(predictions):
        extra = max(references, predictions, key=len)[len(pairs)]
        raise DataError(
            f"{extra.place}: this has no counterpart, as there are {len(references):,} examples "
            f"and {len(predictions):,} predictions; give one prediction for each example"
        )
    return pairs


def _pair(reference: Example, prediction: Example) -> Pair:
    if "".join(reference.text.split()) != "".join(prediction.text.split()):
        raise DataError(
            f"{prediction.place}: the text {prediction.text[:60]!r} is not {reference.text[:60]!r} "
            f"({reference.place}); give one prediction for each example, in the same order"
        )
    predicted = _spans(prediction)
    if reference.tokens is not None:
        predicted = _whole_tokens(predicted, reference.tokens)
    return Pair(reference, prediction, _spans(reference), predicted)


def _spans(example: Example) -> frozenset[Span]:
    if not example.slots:
        return frozenset()
    offsets = list(accumulate((not character.isspace() for character in example.text), initial=0))
    return frozenset((offsets[slot.start], offsets[slot.end], slot.kind) for slot in example.slots)


def _whole_tokens(spans: frozenset[Span], tokens: Sequence[str]) -> frozenset[Span]:
    """Give each of a corpus's own tokens the one tag of its first character."""
    edges = list(accumulate((len("".join(token.split())) for token in tokens), initial=0))
    moved = [
        (edges[bisect_left(edges, start)], edges[bisect_left(edges, end)], kind)
        for start, end, kind in spans
    ]
    return frozenset(span for span in moved if span[0] < span[1])
