"""How a sentence went, as counts. Every score is a sum of these."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from iternlu.scoring.pairs import Pair, Span, Spans, in_order, overlap_groups
from iternlu.scoring.sclite import count_edits


class Outcome(NamedTuple):
    in_scope: bool
    out_of_scope: bool
    answered: bool  # Whether the prediction has or ranks any intent.
    rejected: bool
    intent_right: bool
    wanted: int
    found: int
    right: int
    edits: int  # As sclite counts them.
    wrong_units: int  # Groups of overlapping spans in which the two sides differ.
    # The first three counts again, without the spans that were read from ill-formed tags.
    strict_wanted: int
    strict_found: int
    strict_right: int

    def is_right(self, with_intent: bool) -> bool:
        return not self.wrong_units and (self.intent_right or not with_intent)


# How many sentences had each outcome. Tallies add and subtract.
Tally = Counter[Outcome]


def tally(pairs: Iterable[Pair]) -> Tally:
    return Counter(map(outcome, pairs))


def outcome(pair: Pair) -> Outcome:
    wanted, found = pair.wanted.keys(), pair.found.keys()
    right, edits, wrong_units = len(wanted), 0, 0
    is_shared = pair.found is pair.wanted
    if not is_shared and wanted != found:
        right, differing = len(wanted & found), wanted ^ found
        edits = sum(count_edits(*([kind for *_, kind in in_order(s)] for s in (wanted, found))))
        wrong_units = sum(not differing.isdisjoint(g) for g in overlap_groups(wanted | found))
    strays = ([], []) if is_shared else (_strays(pair.wanted), _strays(pair.found))
    return Outcome(
        bool(pair.reference.intents),
        pair.reference.intents == (),
        bool(pair.prediction.intents or pair.prediction.guess),
        not pair.prediction.intents,
        pair.intent_is_right,
        len(wanted),
        len(found),
        right,
        edits,
        wrong_units,
        len(wanted) - len(strays[0]),
        len(found) - len(strays[1]),
        len((wanted & found).difference(*strays)) if any(strays) else right,
    )


def _strays(spans: Spans) -> list[Span]:
    return [span for span, slot in spans.items() if slot.stray]
