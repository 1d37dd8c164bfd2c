"""The batches of each epoch, which depend on nothing but the seed and the epoch's number."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

import torch

from iternlu.core.data import Example
from iternlu.nn.batch import IGNORED, Batch, Targets, pad
from iternlu.nn.blocks.encoder import Encoder
from iternlu.nn.settings import NeuralSettings
from iternlu.text.pieces import Window, Windower
from iternlu.text.tags import tag_words
from iternlu.training.augment import drop_words
from iternlu.training.job import Job
from iternlu.training.sampling import Sampler

# Sentences are sorted by length within this many batches: little padding, yet a good mix.
_BUCKET_BATCHES = 8


class Sample(NamedTuple):
    window: Window
    intent: int | list[int]
    tags: list[int]


class Batches:
    def __init__(
        self, job: Job, windower: Windower, encoder: Encoder, settings: NeuralSettings
    ) -> None:
        self._job = job
        self._sampler = Sampler(job.examples, settings.rare_boost)
        self._windower = windower
        self._blank_id = encoder.blank_id
        dropout = settings.word_dropout
        self._word_dropout = encoder.word_dropout if dropout == "auto" else dropout
        self._settings = settings
        self._intent_ids = {name: index for index, name in enumerate(job.labels.intent_names)}
        self._tag_ids = job.labels.tag_ids
        # Without swaps, an example is cut up the same way in every epoch.
        self._cut = self._windows if settings.value_swap else cache(self._windows)

        count = len(job.examples)
        size = _batch_size(count) if settings.batch_size == "auto" else settings.batch_size
        self.epochs = _epochs(count, size) if settings.epochs == "auto" else settings.epochs
        self._sizes = [min(size + settings.batch_growth * n, count) for n in range(self.epochs)]
        # The step at which each epoch begins, and then the one at which the last ends.
        self.starts = list(accumulate((math.ceil(count / s) for s in self._sizes), initial=0))

    def epochs_done(self, step: int) -> int:
        return bisect_right(self.starts, step) - 1

    def epoch(self, number: int) -> list[list[Sample]]:
        random = Random(f"{self._settings.seed} {number}")
        size, steps = self._sizes[number], self.starts[number + 1] - self.starts[number]
        # Whole batches only, since one or two sentences alone would take a noisy full step.
        drawn = self._sampler.draw(steps * size, random)
        samples = [self._samples(example, random) for example in drawn]
        bucket = _BUCKET_BATCHES * size
        for start in range(0, len(samples), bucket):
            part = slice(start, start + bucket)
            samples[part] = sorted(samples[part], key=lambda s: len(s[0].window.piece_ids))
        batches = [
            [sample for windows in samples[start : start + size] for sample in windows]
            for start in range(0, len(samples), size)
        ]
        random.shuffle(batches)
        return batches

    def _samples(self, example: Example, random: Random) -> list[Sample]:
        """One sample, or one for each window of a long example."""
        samples = self._cut(self._job.swap_values(example, random))
        if not self._word_dropout:
            return samples
        return [
            s._replace(window=drop_words(s.window, self._word_dropout, self._blank_id, random))
            for s in samples
        ]

    def _windows(self, example: Example) -> list[Sample]:
        words = self._job.split(example.text)
        tags = [self._tag_ids[tag] for tag in tag_words(words, example.slots)]
        intent = self._intent(example)
        return [
            Sample(w, intent, tags[w.first_word : w.first_word + len(w.word_pieces)])
            for w in self._windower.windows(words)
        ]

    def _intent(self, example: Example) -> int | list[int]:
        labels = self._job.labels
        unlabelled = example.intents is None or not labels.intents
        if not labels.chooses_several:
            return IGNORED if unlabelled else self._intent_ids[example.intent]
        if unlabelled:
            return [IGNORED] * labels.intent_outputs
        names = example.intent_set
        return [int(name in names) for name in self._intent_ids]


def collate(samples: Sequence[Sample], device: torch.device) -> tuple[Batch, Targets]:
    intents = torch.tensor([sample.intent for sample in samples], device=device)
    tags = pad([sample.tags for sample in samples], device)
    return Batch.of([sample.window for sample in samples], device), Targets(intents, tags)


def _batch_size(examples: int) -> int:
    return 16 if examples < 2000 else 32


def _epochs(examples: int, batch_size: int) -> int:
    """Small data sets need more passes, and tiny ones enough steps to learn at all."""
    return max(3, round(145 / examples**0.3), math.ceil(150 / math.ceil(examples / batch_size)))
