"""A system, its data and its text path, put together and ready to train."""

import hashlib
from collections.abc import Sequence
from random import Random

import torch

from iternlu.core.data import Dataset, Example
from iternlu.core.labels import Labels
from iternlu.core.settings import WORD_ENCODER, Settings
from iternlu.core.version import VERSION
from iternlu.nn.blocks.pretrained import PretrainedEncoder
from iternlu.nn.blocks.word_encoder import WordEncoder
from iternlu.nn.systems import find_system
from iternlu.runtime.backend import Network, WindowedBackend
from iternlu.runtime.manifest import Manifest
from iternlu.runtime.model import Model
from iternlu.scoring import Scores, score_examples
from iternlu.text.pieces import Windower
from iternlu.text.synonyms import build_synonym_table
from iternlu.text.words import bare_punctuation, split_words
from iternlu.training.batches import Batches
from iternlu.training.corpus import learnable, warn_of_unused

_MIN_WINDOW = 48
_CHECK_SENTENCES = 1000


class Job:
    def __init__(
        self, system_name: str, settings: Settings, data: Dataset, dev: Sequence[Example]
    ) -> None:
        self.examples = learnable(data.examples, settings.words)
        warn_of_unused(data)
        self.dev = dev
        self.settings = settings
        sentences = [split_words(example.text, settings.words) for example in self.examples]
        labels = Labels.of(self.examples)

        torch.manual_seed(settings.seed)
        encoder_type = WordEncoder if settings.encoder == WORD_ENCODER else PretrainedEncoder
        encoder = encoder_type(settings, sorted({w.form for words in sentences for w in words}))
        self.system = find_system(system_name)(settings, encoder, labels)

        # A network does badly at positions that it never trained on, so windows stay near them.
        whole = Windower(encoder.tokenizer, encoder.max_pieces)
        longest = max(len(whole.align(words)[0]) for words in sentences)
        self.windower = Windower(encoder.tokenizer, min(max(longest, _MIN_WINDOW), whole.size))
        self.batches = Batches(self.examples, labels, self.windower, encoder, settings)
        self.manifest = Manifest(
            backend="onnx",
            labels=labels,
            words=settings.words,
            window=self.windower.size,
            decoding=settings.decoding,
            synonyms=build_synonym_table(data),
            taught_punctuation=tuple(sorted(set(filter(None, map(bare_punctuation, sentences))))),
            iternlu_version=VERSION,
            system=system_name,
            settings=settings.model_dump(),
            data_hash=data.digest(),
        )

    def fingerprint(self) -> str:
        """Changes with anything that would change the training, the encoder's files included."""
        digest = hashlib.sha256(ascii(self.manifest).encode())
        digest.update(Dataset(tuple(self.dev)).digest().encode())
        for weights in self.system.state_dict().values():
            digest.update(weights.cpu().contiguous().numpy().data)
        return digest.hexdigest()

    def score(self, network: Network, examples: Sequence[Example]) -> Scores:
        """Score a network through the same code that will parse with it."""
        model = Model(self.manifest, WindowedBackend(self.windower, network), threads=1)
        examples = sorted(examples, key=lambda example: len(example.text))  # For less padding.
        predictions = model.parse_many(example.text for example in examples)
        return score_examples(examples, [prediction.to_example() for prediction in predictions])

    def check_examples(self) -> list[Example]:
        """Sentences to check an export on: development data, then varied training data."""
        random = Random(self.settings.seed)
        dev = random.sample(self.dev, min(len(self.dev), _CHECK_SENTENCES))
        trained = random.choices(self.examples, k=_CHECK_SENTENCES - len(dev))
        varied = [self.batches.swap_values(example, random) for example in trained]
        return list(dict.fromkeys(dev + varied))
