"""The batches of each epoch, which depend on nothing but the seed and the epoch's number."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch

from iternlu.core.data import Example
from iternlu.core.labels import Labels
from iternlu.core.settings import Settings
from iternlu.nn.batch import IGNORED, Batch, Targets, pad
from iternlu.nn.blocks.encoder import Encoder
from iternlu.text.pieces import Window, Windower
from iternlu.text.tags import tag_words
from iternlu.text.words import split_words
from iternlu.training.augment import ValueSwapper, drop_words
from iternlu.training.sampling import Sampler

# Sentences are sorted by length within this many batches: little padding, yet a good mix.
_BUCKET_BATCHES = 8


class Sample(NamedTuple):
    window: Window
    intent: int
    tags: list[int]


class Batches:
    def __init__(
        self,
        examples: Sequence[Example],
        labels: Labels,
        windower: Windower,
        encoder: Encoder,
        settings: Settings,
    ) -> None:
        self._sampler = Sampler(examples, settings.rare_boost)
        self._windower = windower
        self._blank_id = encoder.blank_id
        dropout = settings.word_dropout
        self._word_dropout = encoder.word_dropout if dropout == "auto" else dropout
        self._settings = settings
        self._intent_ids = {name: index for index, name in enumerate(labels.intent_names)}
        self._tag_ids = {tag: index for index, tag in enumerate(labels.tags)}
        self.swap_values = ValueSwapper(examples, settings.value_swap, settings.words)

        count = len(examples)
        size = _batch_size(count) if settings.batch_size == "auto" else settings.batch_size
        self._size = size = min(size, count)
        self.per_epoch = math.ceil(count / size)
        self.epochs = (
            _epochs(count, self.per_epoch) if settings.epochs == "auto" else settings.epochs
        )

    def epoch(self, number: int) -> list[list[Sample]]:
        random = Random(f"{self._settings.seed} {number}")
        # Whole batches only, since one or two sentences alone would take a noisy full step.
        drawn = self._sampler.draw(self.per_epoch * self._size, random)
        samples = [self._samples(example, random) for example in drawn]
        bucket = _BUCKET_BATCHES * self._size
        for start in range(0, len(samples), bucket):
            part = slice(start, start + bucket)
            samples[part] = sorted(samples[part], key=lambda s: len(s[0].window.piece_ids))
        batches = [
            [sample for windows in samples[start : start + self._size] for sample in windows]
            for start in range(0, len(samples), self._size)
        ]
        random.shuffle(batches)
        return batches

    def _samples(self, example: Example, random: Random) -> list[Sample]:
        """One sample, or one for each window of a long example."""
        example = self.swap_values(example, random)
        words = split_words(example.text, self._settings.words)
        tags = [self._tag_ids[tag] for tag in tag_words(words, example.slots)]
        intent = IGNORED if example.intents is None else self._intent_ids[example.intent]
        return [
            Sample(
                drop_words(window, self._word_dropout, self._blank_id, random),
                intent,
                tags[window.first_word : window.first_word + len(window.word_pieces)],
            )
            for window in self._windower.windows(words)
        ]


def collate(samples: Sequence[Sample], device: torch.device) -> tuple[Batch, Targets]:
    intents = torch.tensor([sample.intent for sample in samples], device=device)
    tags = pad([sample.tags for sample in samples], device)
    return Batch.of([sample.window for sample in samples], device), Targets(intents, tags)


def _batch_size(examples: int) -> int:
    return 16 if examples < 2000 else 32


def _epochs(examples: int, batches: int) -> int:
    """Small data sets need more passes, and tiny ones enough steps to learn at all."""
    return max(3, round(145 / examples**0.3), math.ceil(150 / batches))
