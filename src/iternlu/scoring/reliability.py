"""Whether confidences are right as often as they say."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from iternlu.scoring.pairs import Pair

_BINS = 10

# A confidence, and whether its answer is right.
Claim = tuple[float, bool]


@dataclass(frozen=True)
class Bin:
    """The answers with a confidence in one tenth of the range. Shares are percentages."""

    count: int
    confidence: float
    accuracy: float


def intent_claims(pairs: Iterable[Pair]) -> Iterator[Claim]:
    """On in-scope examples. Of a set of intents, the confidence speaks for the best-ranked."""
    for pair in pairs:
        wanted, found = pair.reference, pair.prediction
        if wanted.intents and found.confidence is not None and pair.best_intent:
            if pair.predicts_set:
                is_right = found.guess in wanted.intent_set
            else:
                is_right = pair.intent_is_right
            yield found.confidence, is_right


def slot_claims(pairs: Iterable[Pair]) -> Iterator[Claim]:
    for pair in pairs:
        if pair.found is pair.wanted:
            judged = [(slot, True) for slot in pair.prediction.slots]
        else:
            judged = [(slot, span in pair.wanted) for span, slot in pair.found.items()]
        for slot, is_right in judged:
            if slot.confidence is not None:
                yield slot.confidence, is_right


def binned(claims: Iterable[Claim]) -> tuple[Bin, ...]:
    sums = [[0.0, 0.0, 0.0] for _ in range(_BINS)]
    for confidence, is_right in claims:
        row = sums[max(0, min(int(confidence * _BINS), _BINS - 1))]
        row[0] += 1
        row[1] += confidence
        row[2] += is_right
    return tuple(Bin(int(n), 100 * said / n, 100 * right / n) for n, said, right in sums if n)


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """The expected calibration error: the mean gap between confidence and accuracy, in points."""
    gaps = sum(row.count * abs(row.confidence - row.accuracy) for row in bins)
    return gaps / sum(row.count for row in bins) if bins else None
