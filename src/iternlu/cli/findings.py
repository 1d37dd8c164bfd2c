"""An analysis, for a terminal."""

from typing import Any

import typer

from iternlu.cli.messages import printable
from iternlu.cli.results import show_note, show_table

_SUSPECTS_SHOWN = 10
_SCORES = {
    "sentence_accuracy": "Sentence",
    "intent_accuracy": "Intent",
    "slot_f1": "Slot F1",
    "slot_error_rate": "Slot error",
}
_COUNTS = {"ref": "#ref", "hyp": "#hyp", "ok": "#ok", "delta": "delta", "err": "#err"}


def show_analysis(found: dict[str, Any]) -> None:
    from iternlu.analysis.units import CLUSTERS

    _show_systems(f"{found['examples']:,} examples", found["systems"])
    clusters = [
        (
            f"{name}: {meaning}",
            f"{found['clusters'][name]:,}",
            f"{found['intent_clusters'][name]:,}",
        )
        for name, meaning in CLUSTERS.items()
    ]
    show_table(("Cluster", "Slots", "Intents"), clusters)
    if "verdicts" in found:
        show_note("Verdicts: " + ", ".join(f"{k} {n:,}" for k, n in found["verdicts"].items()))
        _show_systems("Dismissed units removed", found["dismissed"])
        _show_systems("Corrections made", found["corrected"])
    for key, heading in (("kinds", "Kind"), ("categories", "Category")):
        if key in found and any(found["clusters"].values()):
            rows = [
                (kind, *("/".join(map(str, counts.values())) for counts in row["systems"].values()))
                for kind, row in found[key].items()
            ]
            show_table((heading, *found["systems"]), rows)
            show_note("Slot errors in NC/AE/NE, found by rule.")
    show_suspects(found["suspects"])


def show_suspects(suspects: list[dict[str, Any]]) -> None:
    first = f"; these are the likeliest {_SUSPECTS_SHOWN}" if suspects[_SUSPECTS_SHOWN:] else ""
    typer.secho(f"\nSuspected label errors: {len(suspects):,}{first}", bold=True)
    for suspect in suspects[:_SUSPECTS_SHOWN]:
        typer.echo(printable("\n{place}: {text}\n  {reference} → {suggestion}".format(**suspect)))
        show_note("\n".join(f"  {line}" for line in suspect["evidence"]))


def _show_systems(heading: str, systems: dict[str, Any]) -> None:
    scores = [key for key in _SCORES if any(row[key] is not None for row in systems.values())]
    rows = [
        (name, *("–" if row[key] is None else f"{row[key]:.2f}" for key in scores))
        for name, row in systems.items()
    ]
    show_table((heading, *(_SCORES[key] for key in scores)), rows)
    if "slot_f1" in scores:
        counts = [(n, *(f"{row['counts'][k]:,}" for k in _COUNTS)) for n, row in systems.items()]
        show_table(("Slots", *_COUNTS.values()), counts)
