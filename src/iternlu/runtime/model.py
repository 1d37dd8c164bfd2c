"""A trained model: text in, prediction out."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from iternlu.core.cores import usable_cores
from iternlu.core.prediction import Prediction
from iternlu.runtime.aids import Aids
from iternlu.runtime.backend import Backend, Probabilities
from iternlu.runtime.intents import IntentDecoder, Limits
from iternlu.runtime.manifest import Manifest
from iternlu.runtime.slots import SlotDecoder
from iternlu.text.classes import Splitter
from iternlu.text.words import Word, bare_punctuation

# Each stage takes this many texts in turn, which keeps its code and data in the CPU's cache.
_CHUNK = 128


class Model:
    """Finds the intent and slots of a text. Safe to share between threads."""

    def __init__(
        self, manifest: Manifest, backend: Backend, aids: Aids, threads: int | None = None
    ) -> None:
        self.manifest = manifest
        self._backend = backend
        self._split = Splitter(manifest.words, manifest.classes)
        self._intents = IntentDecoder(manifest, aids.topics)
        self._slots = SlotDecoder(manifest, aids)
        self._taught_punctuation = frozenset(manifest.taught_punctuation)
        self._threads = threads or usable_cores()

    @property
    def intents(self) -> tuple[str, ...]:
        return self._intents.names

    @property
    def threshold(self) -> float:
        """A text whose confidence is lower gets no intent."""
        return self._intents.threshold

    def parse(
        self, text: str, *, intents: Iterable[str] | None = None, threshold: float | None = None
    ) -> Prediction:
        """`intents` limits the answer to those, and `threshold` replaces the model's own."""
        return self._parse_chunk(self._intents.limits(intents, threshold), [text])[0]

    def parse_many(
        self,
        texts: Iterable[str],
        *,
        intents: Iterable[str] | None = None,
        threshold: float | None = None,
    ) -> list[Prediction]:
        """The same answers as `parse` gives, in order, worked out on several cores."""
        if isinstance(texts, str):
            raise TypeError("parse_many takes several texts; use parse for one")
        parse_chunk = partial(self._parse_chunk, self._intents.limits(intents, threshold))
        texts = list(texts)
        size = max(1, min(_CHUNK, math.ceil(len(texts) / self._threads)))
        parts = [texts[start : start + size] for start in range(0, len(texts), size)]
        if self._threads == 1 or len(parts) == 1:
            return [prediction for part in parts for prediction in parse_chunk(part)]
        with ThreadPoolExecutor(self._threads) as pool:
            return [prediction for done in pool.map(parse_chunk, parts) for prediction in done]

    def _parse_chunk(self, limits: Limits, texts: Sequence[str]) -> list[Prediction]:
        sentences = [self._words(text) for text in texts]
        results = iter(self._backend([words for words in sentences if words]))
        return [
            self._decode(text, words, next(results), limits) if words else Prediction(text)
            for text, words in zip(texts, sentences, strict=True)
        ]

    def _decode(
        self, text: str, words: list[Word], found: Probabilities, limits: Limits
    ) -> Prediction:
        intent, intents, ranking, classes = self._intents(found, limits)
        confidence = ranking[0].confidence if ranking else 0.0
        slots = self._slots(text, words, found, classes)
        return Prediction(text, intent, confidence, intents, ranking, slots)

    def _words(self, text: str) -> list[Word]:
        """The text's words, or none if it says nothing."""
        words = self._split(text)
        punctuation = bare_punctuation(words)
        return words if punctuation is None or punctuation in self._taught_punctuation else []
