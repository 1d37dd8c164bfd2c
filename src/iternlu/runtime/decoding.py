"""From a backend's probabilities to a prediction."""

from itertools import pairwise

import numpy as np

from iternlu.core.labels import CHOSEN_ABOVE
from iternlu.core.prediction import PredictedSlot, Prediction, RankedIntent
from iternlu.runtime.backend import Floats, Probabilities
from iternlu.runtime.manifest import Manifest
from iternlu.text.synonyms import canonical_value
from iternlu.text.tags import chunks
from iternlu.text.words import Word

RANKING_LENGTH = 10


class Decoder:
    def __init__(self, manifest: Manifest) -> None:
        self._classes = manifest.labels.intents
        self._names = manifest.labels.intent_names
        self._tags = manifest.labels.tags
        self._synonyms = manifest.synonyms
        self._viterbi = manifest.decoding == "viterbi" and manifest.labels.inside
        self._several = manifest.labels.chooses_several
        self._least = int(manifest.labels.choice == "at-least-one")

    def __call__(self, text: str, words: list[Word], probabilities: Probabilities) -> Prediction:
        slots = self._slots(text, words, probabilities)
        if not any(self._classes):
            return Prediction(text, slots=slots)
        # One more than the ranking holds, in case the out-of-scope class is among them.
        order = (-probabilities.intents).argsort(kind="stable")[: RANKING_LENGTH + 1].tolist()
        confidences = probabilities.intents.tolist()
        ranking = [RankedIntent(name, confidences[i]) for i in order if (name := self._names[i])]
        intent, intents = self._names[order[0]], self._classes[order[0]]
        if self._several:
            intents = self._chosen(probabilities.intents)
            intent = intent if intents else None
        return Prediction(
            text,
            intent=intent,
            confidence=ranking[0].confidence,
            intents=intents,
            ranking=tuple(ranking[:RANKING_LENGTH]),
            slots=slots,
        )

    def _chosen(self, intents: Floats) -> tuple[str, ...]:
        count = max(self._least, int((intents > CHOSEN_ABOVE).sum()))
        return tuple(self._classes[i][0] for i in (-intents).argsort(kind="stable")[:count])

    def _slots(
        self, text: str, words: list[Word], probabilities: Probabilities
    ) -> tuple[PredictedSlot, ...]:
        tags = probabilities.tags
        path = probabilities.path or tags.argmax(axis=1).tolist()
        if self._viterbi and not is_valid(path):
            path = best_valid_path(tags)
        slots = []
        for first, stop, (label, role, group) in chunks([self._tags[tag] for tag in path]):
            start, end = words[first].start, words[stop - 1].end
            value = canonical_value(self._synonyms, label, text[start:end])
            confidence = min([tags.item(index, path[index]) for index in range(first, stop)])
            slots.append(
                PredictedSlot(start, end, label, text[start:end], value, confidence, role, group)
            )
        return tuple(slots)


def is_valid(path: list[int]) -> bool:
    """Whether each I tag follows a B or I tag of its kind. `Labels` gives the numbering."""
    return all(
        tag == 0 or tag % 2 or previous in (tag - 1, tag) for previous, tag in pairwise([0, *path])
    )


def best_valid_path(tags: Floats) -> list[int]:
    """Viterbi's search over valid paths, in time linear in the number of tags."""
    scores = np.log(tags.astype(np.float64) + 1e-40)
    scores[0, 2::2] = -np.inf
    for previous, current in pairwise(scores):
        best = previous.max()
        current += best
        current[2::2] += np.maximum(previous[1::2], previous[2::2]) - best
    path = [int(scores[-1].argmax())]
    for previous in scores[-2::-1]:
        tag = path[-1]
        if tag and tag % 2 == 0:
            path.append(tag - int(previous[tag - 1] >= previous[tag]))
        else:
            path.append(int(previous.argmax()))
    return path[::-1]
