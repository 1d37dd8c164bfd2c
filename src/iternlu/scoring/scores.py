"""Accuracy, and precision, recall and F1 over exact spans."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from iternlu.core.data import Example
from iternlu.scoring.pairs import Pair, pair_up
from iternlu.scoring.sclite import count_edits


@dataclass(frozen=True, slots=True)
class Scores:
    """Percentages, or None where the data or the model has nothing of that kind to score."""

    examples: int
    intent_accuracy: float | None
    slot_f1: float | None
    slot_precision: float | None
    slot_recall: float | None
    slot_error_rate: float | None
    sentence_accuracy: float | None
    out_of_scope_recall: float | None
    in_scope_rejected: float | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Counts(NamedTuple):
    """How one sentence went."""

    wholly_right: int
    right_slots: int
    wanted_slots: int
    found_slots: int


def score_examples(references: Sequence[Example], predictions: Sequence[Example]) -> Scores:
    return score_pairs(pair_up(references, predictions))


def count_sentences(pairs: Sequence[Pair]) -> list[Counts]:
    has_intents = any(pair.best_intent for pair in pairs)
    return [
        Counts(
            int((pair.intent_is_right or not has_intents) and wanted == found),
            len(wanted & found),
            len(wanted),
            len(found),
        )
        for pair in pairs
        for wanted, found in [(pair.reference_spans, pair.predicted_spans)]
    ]


def score_pairs(pairs: Sequence[Pair]) -> Scores:
    has_intents = any(pair.best_intent for pair in pairs)
    in_scope = [pair for pair in pairs if has_intents and pair.reference.intents]
    out_of_scope = [pair for pair in pairs if has_intents and pair.reference.intents == ()]

    counts = count_sentences(pairs)
    _, right, wanted, found = map(sum, zip(Counts(0, 0, 0, 0), *counts, strict=True))
    has_slots = wanted + found > 0
    sentences = [bool(sentence.wholly_right) for sentence in counts]
    edits = sum(sum(count_edits(*pair.slot_sequences)) for pair in pairs)
    return Scores(
        examples=len(pairs),
        intent_accuracy=_percent([pair.intent_is_right for pair in in_scope]),
        slot_f1=200 * right / (wanted + found) if has_slots else None,
        slot_precision=100 * right / max(found, 1) if has_slots else None,
        slot_recall=100 * right / max(wanted, 1) if has_slots else None,
        slot_error_rate=100 * edits / wanted if wanted else None,
        sentence_accuracy=_percent(sentences) if has_slots or in_scope or out_of_scope else None,
        out_of_scope_recall=_percent([pair.intent_is_right for pair in out_of_scope]),
        in_scope_rejected=_percent([pair.prediction.intent is None for pair in in_scope]),
    )


def _percent(outcomes: Sequence[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
