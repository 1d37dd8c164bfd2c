"""Results on stdout: tables for a terminal, and JSON for anything else."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from iternlu.cli.messages import printable
from iternlu.core.prediction import Prediction
from iternlu.formats.predictions import json_line
from iternlu.scoring import Scores

_SCORE_NAMES = {
    "sentence_accuracy": "Sentence accuracy",
    "intent_accuracy": "Intent accuracy",
    "slot_f1": "Slot F1",
    "slot_precision": "Slot precision",
    "slot_recall": "Slot recall",
    "slot_error_rate": "Slot error rate",
}


def wants_json(asked: bool) -> bool:
    return asked or not sys.stdout.isatty()


def show_json(records: Iterable[dict[str, Any]]) -> None:
    sys.stdout.buffer.write(b"".join(map(json_line, records)))
    sys.stdout.buffer.flush()


def show_scores(scores: Scores, as_json: bool) -> None:
    figures = scores.to_dict()
    if wants_json(as_json):
        show_json([figures])
        return
    names = dict(_SCORE_NAMES)
    if scores.out_of_scope_recall is not None or scores.in_scope_rejected:
        names["out_of_scope_recall"] = "Out of scope, caught"
        names["in_scope_rejected"] = "In scope, rejected"
    rows = [
        (name, "not applicable" if figures[key] is None else f"{figures[key]:.2f}")
        for key, name in names.items()
    ]
    show_table((f"{scores.examples:,} examples", "%"), rows)


def show_prediction(prediction: Prediction, as_json: bool) -> None:
    if wants_json(as_json):
        show_json([prediction.to_dict()])
        return
    confidence = f"{prediction.confidence:.2f}" if prediction.intent else ""
    rows = [("intent", prediction.intent or "(none)", "", confidence)]
    for slot in prediction.slots:
        label = " / ".join(filter(None, (slot.label, slot.role, slot.group)))
        value = slot.text if slot.value == slot.text else f"{slot.text} = {slot.value}"
        rows.append((label, value, f"{slot.start}-{slot.end}", f"{slot.confidence:.2f}"))
    show_table(("", "Found", "Span", "Confidence"), rows)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Imported here, since a pipe's first answer would wait for it.
    from rich import box, console, table, text

    shown = table.Table(*headings, box=box.SIMPLE_HEAD)
    shown.columns[0].style = "cyan"
    shown.columns[-1].justify = "right"
    for row in rows:
        shown.add_row(*(text.Text(printable(cell)) for cell in row))
    console.Console().print(shown)
