"""A second look at a text whose tags are in doubt, in the light of what the examples usually do.

A network judges each word alone, so it may cut a title in two, or miss a value that it was taught.
"""

import math
from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iternlu.core.data import SlotKind
from iternlu.core.labels import may_follow
from iternlu.runtime.backend import Floats
from iternlu.runtime.manifest import Manifest
from iternlu.text.lookups import hash_keys
from iternlu.text.tags import chunks
from iternlu.text.words import Word

# No habit overturns a reading that the network finds this many times as likely.
_SURE = 50
_READINGS = 8
# Log-odds for a slot: if its value was always labelled so, for each of its words, and at all.
_KNOWN_VALUE, _EACH_WORD, _EACH_SLOT = 3.8, 1.3, -2.5
# A second slot of a kind loses if the kind repeats less often than this, and else gains.
_USUAL_REPEATS, _REPEAT_WEIGHT = 0.135, 1.05


class Habits(NamedTuple):
    values: NDArray[np.uint64]  # The hashes of `value_key`s, in rising order.
    shares: Floats  # For each, how often those words had that type, wherever they stood.
    repeats: Floats  # For each slot kind, how often a sentence that has one has another.


def value_key(kind: SlotKind, forms: Sequence[str]) -> str:
    return " ".join([kind.base_type, *forms])


class SecondLook:
    def __init__(self, habits: Habits, manifest: Manifest) -> None:
        labels = manifest.labels
        self._habits = habits
        self._tags = labels.tags
        self._inside = labels.inside
        self._longest = manifest.window or 0
        costs = _REPEAT_WEIGHT * np.log(_USUAL_REPEATS / habits.repeats)
        self._repeat_costs = dict(zip(labels.slots, costs.tolist(), strict=True))

    def __call__(
        self, words: Sequence[Word], tags: Floats, path: list[int]
    ) -> tuple[Floats, list[int]]:
        """The revised probabilities, and the best of `path` and its close rivals."""
        rows = np.arange(len(path))
        close = tags > tags[rows, path, None] / _SURE
        # Habits say nothing of a text of many windows, which may hold several requests.
        if np.count_nonzero(close) <= len(path) or len(path) > self._longest:
            return tags, path
        scores, paths = zip(*self._readings(tags, close) or [(0.0, path)], strict=True)
        slots = [chunks([self._tags[tag] for tag in reading]) for reading in paths]
        worth = self._worth(words, list({slot for found in slots for slot in found}))
        totals = np.add(
            scores, [sum(map(worth.__getitem__, own)) - self._repeat_cost(own) for own in slots]
        )
        odds = np.exp(totals - totals.max())
        # Each word's close tags share out their probability as the readings now do.
        revised = tags * ~close
        np.add.at(revised, (rows, paths), np.outer(odds / odds.sum(), np.vecdot(tags, close)))
        return revised, paths[totals.argmax()]

    def _readings(self, tags: Floats, close: NDArray[np.bool]) -> list[tuple[float, list[int]]]:
        """The likeliest valid paths with their log-probabilities, by a beam search."""
        options: list[list[tuple[int, float]]] = [[] for _ in tags]
        for word, tag in np.argwhere(close).tolist():
            options[word].append((tag, math.log(tags.item(word, tag))))
        beam: list[tuple[float, list[int]]] = [(0.0, [0])]
        for choices in options:
            beam = [
                (score + gain, [*path, tag])
                for score, path in beam
                for tag, gain in choices
                if not self._inside or may_follow(path[-1], tag)
            ]
            beam = nlargest(2 * _READINGS, beam) if len(beam) > 2 * _READINGS else beam
        best = nlargest(_READINGS, beam)
        return [(score, path[1:]) for score, path in best if score > best[0][0] - math.log(_SURE)]

    def _worth(
        self, words: Sequence[Word], slots: list[tuple[int, int, SlotKind]]
    ) -> dict[tuple[int, int, SlotKind], float]:
        forms = [word.form.casefold() for word in words]
        hashes = hash_keys(value_key(kind, forms[first:stop]) for first, stop, kind in slots)
        values, shares, _ = self._habits
        places = values.searchsorted(hashes) % len(values)
        known = shares[places] * (values[places] == hashes)
        return {
            (first, stop, kind): _KNOWN_VALUE * share + _EACH_WORD * (stop - first) + _EACH_SLOT
            for (first, stop, kind), share in zip(slots, known.tolist(), strict=True)
        }

    def _repeat_cost(self, slots: list[tuple[int, int, SlotKind]]) -> float:
        kinds = [kind for _, _, kind in slots]
        if len(set(kinds)) == len(kinds):
            return 0.0
        return sum(self._repeat_costs[kind] * (n - 1) for kind, n in Counter(kinds).items())
