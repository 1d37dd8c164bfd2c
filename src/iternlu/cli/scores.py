"""One system's scores."""

from iternlu.cli.results import show_json, show_note, show_table, wants_json
from iternlu.scoring.details import DetailedScores

NAMES = {
    "sentence_accuracy": "Sentence accuracy",
    "intent_accuracy": "Intent accuracy",
    "slot_f1": "Slot F1",
    "slot_precision": "Slot precision",
    "slot_recall": "Slot recall",
    "strict_slot_f1": "Strict slot F1",
    "slot_error_rate": "Slot error rate",
}
_REJECTION = {
    "out_of_scope_recall": "Out of scope, caught",
    "in_scope_rejected": "In scope, rejected",
    "in_scope_accuracy": "In scope, right and accepted",
}
_CALIBRATION = {
    "calibration_error": "Intent calibration error",
    "slot_calibration_error": "Slot calibration error",
}


def show_scores(scores: DetailedScores, as_json: bool, by_label: bool) -> None:
    figures = scores.to_dict()
    if wants_json(as_json):
        show_json([figures])
        return
    rejects = scores.out_of_scope_recall is not None or scores.in_scope_rejected
    names = NAMES | _REJECTION if rejects else NAMES
    names = names | {key: name for key, name in _CALIBRATION.items() if figures[key] is not None}
    rows = [
        (
            name,
            "not applicable" if figures[key] is None else f"{figures[key]:.2f}",
            " to ".join(f"{end:.2f}" for end in scores.intervals.get(key, ())),
            f"{scores.detectable[key]:.2f}" if key in scores.detectable else "",
        )
        for key, name in names.items()
    ]
    show_table((f"{scores.examples:,} examples", "%", "95% interval", "Detectable gap"), rows)
    if scores.slots:
        counts = ", ".join(f"#{name} {count:,}" for name, count in scores.counts.items())
        show_note(f"Slots: {counts}. F1 follows conlleval, and the error rate sclite.")
    for heading, labels in (("Intent", scores.intents), ("Slot", scores.slots)):
        if by_label and labels:
            cells = [
                (
                    r.label,
                    *map(str, (r.ref, r.hyp, r.ok)),
                    *(f"{v:.1f}" for v in (r.precision, r.recall, r.f1)),
                )
                for r in labels
            ]
            show_table((heading, "#ref", "#hyp", "#ok", "Precision", "Recall", "F1"), cells)
