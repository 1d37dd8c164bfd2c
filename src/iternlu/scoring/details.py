"""Scores with their counts, their uncertainty and a row for each label."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from iternlu.scoring.bootstrap import interval
from iternlu.scoring.outcomes import Tally
from iternlu.scoring.pairs import Pair
from iternlu.scoring.reliability import Bin, binned, calibration_error, intent_claims, slot_claims
from iternlu.scoring.scores import Scores, ratios, score_tally, totals

OUT_OF_SCOPE = "(out of scope)"

_Z = 1.96
_ACCURACIES = ("sentence_accuracy", "intent_accuracy")


@dataclass(frozen=True)
class LabelScores:
    label: str
    ref: int
    hyp: int
    ok: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class DetailedScores(Scores):
    # Slots in the reference (`ref`), predicted (`hyp`) and right (`ok`), and wrong units (`err`).
    counts: dict[str, int] = field(default_factory=dict)
    # For the three main scores: the 95% interval, and the smallest gap that the data can show.
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    detectable: dict[str, float] = field(default_factory=dict)
    # Where predictions have confidences: the mean gap to their accuracy, and the bins behind it.
    calibration_error: float | None = None
    slot_calibration_error: float | None = None
    reliability: dict[str, tuple[Bin, ...]] = field(default_factory=dict)
    # The labels with the most errors come first.
    intents: tuple[LabelScores, ...] = ()
    slots: tuple[LabelScores, ...] = ()


def detail(pairs: Sequence[Pair], outcomes: Tally) -> DetailedScores:
    scores = score_tally(outcomes).to_dict()
    defined, counts = ratios(outcomes), slot_counts(outcomes)
    sizes = {name: totals(outcomes, defined[name])[1] for name in _ACCURACIES if name in defined}
    intervals = {name: _wilson(scores[name] / 100, size) for name, size in sizes.items()}
    if counts["ref"]:
        sizes["slot_f1"] = counts["ref"]
        kinds = sorted(outcomes)  # So that the order of the sentences changes nothing.
        parts = list(map(defined["slot_f1"], kinds))
        intervals["slot_f1"] = interval(parts, [outcomes[o] for o in kinds])
    sure = [pair for pair in pairs if pair.prediction.confidence is not None]
    reliability = {"intents": binned(intent_claims(sure)), "slots": binned(slot_claims(sure))}
    return DetailedScores(
        **scores,
        calibration_error=calibration_error(reliability["intents"]),
        slot_calibration_error=calibration_error(reliability["slots"]),
        reliability=reliability,
        counts=counts,
        intervals=intervals,
        detectable={name: _detectable(scores[name] / 100, size) for name, size in sizes.items()},
        intents=_intent_rows(pairs) if any(o.answered for o in outcomes) else (),
        slots=_slot_rows(pairs),
    )


def slot_counts(outcomes: Tally) -> dict[str, int]:
    ref, hyp = totals(outcomes, lambda o: (o.wanted, o.found))
    ok, err = totals(outcomes, lambda o: (o.right, o.wrong_units))
    return {"ref": ref, "hyp": hyp, "ok": ok, "err": err}


def _wilson(share: float, size: int) -> tuple[float, float]:
    prior = _Z**2 / size
    margin = _Z * math.sqrt((share * (1 - share) + prior / 4) / size)
    low, high = (100 * (share + prior / 2 + side * margin) / (1 + prior) for side in (-1, 1))
    return max(low, 0.0), min(high, 100.0)


def _detectable(share: float, size: int) -> float:
    """Between two systems near this score whose errors are independent."""
    # One more right and one more wrong (Agresti and Caffo), or a perfect score would make it 0.
    share = (share * size + 1) / (size + 2)
    return min(100.0, 100 * _Z * math.sqrt(2 * share * (1 - share) / size))


def _intent_rows(pairs: Sequence[Pair]) -> tuple[LabelScores, ...]:
    labelled = [pair for pair in pairs if pair.reference.intents is not None]
    wanted = [pair.reference.intent or OUT_OF_SCOPE for pair in labelled]
    found = [pair.scored_intent or OUT_OF_SCOPE for pair in labelled]
    return _rows(wanted, found, (w for w, f in zip(wanted, found, strict=True) if w == f))


def _slot_rows(pairs: Sequence[Pair]) -> tuple[LabelScores, ...]:
    wanted = Counter([span[2] for pair in pairs for span in pair.wanted])
    found, right = wanted.copy(), wanted.copy()
    for pair in (pair for pair in pairs if pair.found is not pair.wanted):
        missed = [span[2] for span in pair.wanted if span not in pair.found]
        right.subtract(missed)
        found.subtract(missed)
        found.update([span[2] for span in pair.found if span not in pair.wanted])
    names = {kind: kind.name for kind in found}
    return _rows(*(map(names.__getitem__, kinds.elements()) for kinds in (wanted, found, right)))


def _rows(*labels: Iterable[str]) -> tuple[LabelScores, ...]:
    wanted, found, right = map(Counter, labels)
    rows = []
    for label in wanted + found:
        ref, hyp, ok = wanted[label], found[label], right[label]
        shares = ok / max(hyp, 1), ok / max(ref, 1), 2 * ok / (ref + hyp)
        rows.append(LabelScores(label, ref, hyp, ok, *(100 * share for share in shares)))
    return tuple(sorted(rows, key=lambda row: (2 * row.ok - row.ref - row.hyp, row.label)))
