"""Accuracy, and precision, recall and F1 over exact spans."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from iternlu.core.data import Example
from iternlu.scoring.outcomes import Outcome, Tally, outcome, tally
from iternlu.scoring.pairs import Pair, pair_up

# What a sentence adds to a score's numerator, and to its denominator.
Ratio = Callable[[Outcome], tuple[int, int]]


@dataclass(frozen=True)
class Scores:
    """Percentages, or None where the data or the model has nothing of that kind to score."""

    examples: int
    intent_accuracy: float | None = None
    slot_f1: float | None = None
    slot_precision: float | None = None
    slot_recall: float | None = None
    strict_slot_f1: float | None = None
    slot_error_rate: float | None = None
    sentence_accuracy: float | None = None
    out_of_scope_recall: float | None = None
    in_scope_rejected: float | None = None
    in_scope_accuracy: float | None = None  # Right, and not rejected.

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Counts(NamedTuple):
    """What a paired test needs of a sentence."""

    wholly_right: int
    right_slots: int
    wanted_slots: int
    found_slots: int


def score_examples(references: Sequence[Example], predictions: Sequence[Example]) -> Scores:
    return score_tally(tally(pair_up(references, predictions)))


def score_tally(outcomes: Tally) -> Scores:
    figures = {}
    for name, ratio in ratios(outcomes).items():
        above, below = totals(outcomes, ratio)
        figures[name] = 100 * above / max(below, 1)
    return Scores(outcomes.total(), **figures)


def ratios(outcomes: Tally) -> dict[str, Ratio]:
    """The definition of each score that applies."""
    answers = any(o.answered for o in outcomes)
    found: dict[str, Ratio] = {}
    if answers and any(o.in_scope for o in outcomes):
        found["intent_accuracy"] = lambda o: (o.in_scope and o.intent_right, o.in_scope)
        found["in_scope_rejected"] = lambda o: (o.in_scope and o.rejected, o.in_scope)
        found["in_scope_accuracy"] = lambda o: (
            o.in_scope and o.intent_right and not o.rejected,
            o.in_scope,
        )
    if answers and any(o.out_of_scope for o in outcomes):
        found["out_of_scope_recall"] = lambda o: (o.out_of_scope and o.rejected, o.out_of_scope)
    if any(o.wanted or o.found for o in outcomes):
        found["slot_f1"] = lambda o: (2 * o.right, o.wanted + o.found)
        found["slot_precision"] = lambda o: (o.right, o.found)
        found["slot_recall"] = lambda o: (o.right, o.wanted)
        found["strict_slot_f1"] = lambda o: (2 * o.strict_right, o.strict_wanted + o.strict_found)
    if any(o.wanted for o in outcomes):
        found["slot_error_rate"] = lambda o: (o.edits, o.wanted)
    if found:
        found["sentence_accuracy"] = lambda o: (o.is_right(answers), 1)
    return found


def totals(outcomes: Tally, ratio: Ratio) -> tuple[int, int]:
    above, below = (sum(ratio(o)[side] * n for o, n in outcomes.items()) for side in (0, 1))
    return above, below


def count_sentences(pairs: Sequence[Pair]) -> list[Counts]:
    outcomes = list(map(outcome, pairs))
    answers = any(o.answered for o in outcomes)
    return [Counts(int(o.is_right(answers)), o.right, o.wanted, o.found) for o in outcomes]
