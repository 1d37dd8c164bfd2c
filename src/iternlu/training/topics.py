"""Mapping out the topics of the examples, so that a text on another one can be told.

Training bends the encoder towards the labels, and it then sees every text as one of them. So a
linear map is fitted from its mean vector back to the one it gave untrained, on random words.
"""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from iternlu.core.data import Example
from iternlu.core.labels import Labels
from iternlu.runtime.backend import Floats
from iternlu.runtime.topics import Topics, unit
from iternlu.training.probes import make_probes

Summarise = Callable[[Sequence[str]], Floats]

_PROBES_PER_DIMENSION = 8
_RIDGE = 0.3
_MAX_EXAMPLES, _MIN_PER_INTENT, _MAX_STRAYS = 6000, 20, 512
_FOLDS, _LOW_QUANTILES = 5, (0.02, 0.05)
_NOISE_QUANTILES = 0.5, 0.92, 0.998
_WIDTH_PER_DEVIATION, _MIN_WIDTH = 0.3, 0.01


class Surveyor:
    """Made before training, when `summarise` still gives the untrained encoder's vectors."""

    def __init__(
        self, summarise: Summarise, texts: Sequence[str], words: Sequence[str], random: Random
    ) -> None:
        self._summarise = summarise
        count = _PROBES_PER_DIMENSION * summarise(texts[:1]).shape[1] // 2
        self._noise, self._garbled = make_probes(texts, words, count, random)
        self._untrained = unit(summarise(self._noise + self._garbled))

    def survey(self, examples: Sequence[Example], labels: Labels) -> tuple[Topics, float, float]:
        """The topics as the encoder now sees them, their edge and that edge's width."""
        probes = self._summarise(self._noise + self._garbled)
        texts, members = _members(examples, labels)
        summaries = self._summarise(texts)
        line = _regression(unit(probes), self._untrained)
        places = unit(unit(summaries) @ line[:-1] + line[-1])
        even, centres = _spread_evenly(places, members)
        line = line @ even
        topics = Topics(line[:-1], line[-1], centres, places[:0])

        noise, low = probes[: len(self._noise)], _low_closeness(places, members)
        edge, width = _edge(topics.closeness(noise)[1], low)
        # What was taught is never rejected, however unlike the rest of its intent it is.
        nearest = topics.closeness(summaries)[1]
        count = min(_MAX_STRAYS, (nearest < edge + 4 * width).sum())
        topics = topics._replace(strays=topics.place(summaries[nearest.argsort()[:count]]))
        return topics, *_edge(topics.closeness(noise)[1], low)


def _members(examples: Sequence[Example], labels: Labels) -> tuple[list[str], Floats]:
    """An even sample of each class's texts, and [classes, texts] with 1 for a member."""
    quota = max(_MIN_PER_INTENT, _MAX_EXAMPLES // len(labels.intents))
    texts: list[dict[str, None]] = [{} for _ in labels.intents]
    for example in Random(0).sample(examples, len(examples)):
        for number in labels.classes_of(example) if example.intents else ():
            if len(texts[number]) < quota:
                texts[number][example.text] = None
    columns = {text: n for n, text in enumerate({t: None for own in texts for t in own})}
    members = np.zeros((len(texts), len(columns)), np.float32)
    for row, own in zip(members, texts, strict=True):
        row[[columns[text] for text in own]] = 1
    return list(columns), members


def _regression(inputs: Floats, targets: Floats) -> Floats:
    """Ridge regression. The last row is the offset."""
    inputs = np.pad(inputs.astype(np.float64), ((0, 0), (0, 1)), constant_values=1)
    gram = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)


def _spread_evenly(places: Floats, members: Floats) -> tuple[Floats, Floats]:
    """A map that shrinks the ways in which one intent's sentences differ, and the new centres."""
    means = members @ places / np.maximum(members.sum(1, keepdims=True), 1)
    residuals = places - members.T @ means / members.sum(0)[:, None]
    variances, directions = np.linalg.eigh(residuals.T @ residuals)
    even = directions / np.sqrt(1 + variances.clip(0) / (variances.mean() + 1e-6))
    return even, unit(means @ even)


def _low_closeness(places: Floats, members: Floats) -> list[float]:
    """What nearly every example reaches when it is left out of the centres."""
    folds = members.argmax(0).argsort(kind="stable").argsort() % _FOLDS
    found = []
    for is_out in (folds == fold for fold in range(_FOLDS if len(places) > 1 else 0)):
        even, centres = _spread_evenly(places[~is_out], members[:, ~is_out])
        has_centre = centres.any(1) @ members[:, is_out] > 0
        found += (unit(places[is_out][has_centre] @ even) @ centres.T).max(1).tolist()
    return np.quantile(found, _LOW_QUANTILES).tolist() if found else [0, 1]


def _edge(noise: Floats, low: list[float]) -> tuple[float, float]:
    """Above most noise, and above nearly all of it where the examples leave room."""
    deviation = float(noise.std())
    width = max(_MIN_WIDTH, _WIDTH_PER_DEVIATION * deviation)
    middle, least, most = np.quantile(noise, _NOISE_QUANTILES).tolist()
    # The network has learnt the examples, so new sentences fall about a deviation lower.
    edge = min(low[0] - deviation, most)
    # Where noise is like the examples, as for an intent of bare names, the examples come first.
    edge = max(edge, min(least, low[1]))
    # Noise of unknown words can have a single closeness, which must fall clearly short.
    edge = max(edge, middle + 3 * width) if deviation < _MIN_WIDTH else edge
    return min(edge, 1 - 4 * width), width
