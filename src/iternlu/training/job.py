"""A system, its data and its text path, put together and ready to train."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from iternlu.core.data import Dataset, Example
from iternlu.core.errors import DataError
from iternlu.core.labels import Choice, Labels
from iternlu.core.prediction import Prediction
from iternlu.core.progress import ProgressListener
from iternlu.core.settings import Settings
from iternlu.core.version import VERSION
from iternlu.runtime.backend import Backend
from iternlu.runtime.manifest import Manifest
from iternlu.runtime.model import Model
from iternlu.scoring import Scores, score_examples
from iternlu.text.classes import Splitter, build_class_table
from iternlu.text.synonyms import build_synonym_table
from iternlu.text.tags import covered
from iternlu.text.words import bare_punctuation
from iternlu.training.augment import ValueSwapper
from iternlu.training.corpus import learnable, warn_of_unused

log = logging.getLogger(__name__)


class Saved(NamedTuple):
    files: dict[str, bytes]
    record: dict[str, Any]


class Job:
    """What neural and classical training have in common."""

    backend_name: str
    training_seconds: float

    def __init__(
        self, name: str, settings: Settings, data: Dataset, dev: Sequence[Example], choice: Choice
    ) -> None:
        classes = build_class_table(data, settings.words) if settings.classes else {}
        self.split = Splitter(settings.words, classes)
        self.examples = learnable(data.examples, self.split)
        warn_of_unused(data, uses_lookups=settings.classes)
        self.dev = dev
        self.sentences = [self.split(example.text) for example in self.examples]
        self.swap_values = ValueSwapper(self.examples, settings.value_swap, self.split)
        inside = any(
            len(covered(words, slot)) > 1
            for example, words in zip(self.examples, self.sentences, strict=True)
            for slot in example.slots
        )
        self.labels = Labels.of(self.examples, inside, choice)
        punctuation = set(filter(None, map(bare_punctuation, self.sentences)))
        self.manifest = Manifest(
            backend=self.backend_name,
            labels=self.labels,
            words=settings.words,
            classes=classes,
            window=None,
            decoding=settings.decoding,
            synonyms=build_synonym_table(data),
            taught_punctuation=tuple(sorted(punctuation)),
            iternlu_version=VERSION,
            system=name,
            settings=settings.model_dump(),
            data_hash=data.digest(),
        )

    def require_slots(self) -> None:
        if not self.labels.slots:
            name = self.manifest.system
            raise DataError(f"{name} learns from slots, and no example has one; use another system")

    def fit(self, workspace: Path, listener: ProgressListener | None) -> dict[str, Any]:
        """Train, and say how it went: at least `epochs`, `parameters` and `hardware`."""
        raise NotImplementedError

    def backend(self) -> Backend:
        """The system as it stands, before any export."""
        raise NotImplementedError

    def save(self) -> Saved:
        raise NotImplementedError

    def predict(
        self, examples: Sequence[Example], backend: Backend | None = None
    ) -> list[Prediction]:
        """Predictions, through the same code that will parse with the saved model."""
        model = Model(self.manifest, backend or self.backend(), threads=1)
        texts = sorted({example.text for example in examples}, key=lambda text: (len(text), text))
        answers = dict(zip(texts, model.parse_many(texts), strict=True))  # Sorted, to pad less.
        return [answers[example.text] for example in examples]

    def score(self, examples: Sequence[Example], backend: Backend | None = None) -> Scores:
        return score_examples(examples, [p.to_example() for p in self.predict(examples, backend)])

    def announce(self, hardware: object) -> None:
        labels = self.labels
        log.info(
            f"Training {self.manifest.system} on {len(self.examples):,} examples "
            f"({len(labels.intents)} intents, {len(labels.slots)} slot types) on {hardware}"
        )
