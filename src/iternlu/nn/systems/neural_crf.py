"""Béchet and Raymond's neural CRF: linear emissions from a window of embeddings."""

from torch import Tensor, nn

from iternlu.core.labels import Labels
from iternlu.nn.blocks.dropout import Dropout
from iternlu.nn.blocks.encoder import Encoder
from iternlu.nn.slot_tagger import SlotTagger, WindowSettings, windows


class NeuralCRFSettings(WindowSettings):
    crf: bool = True


class NeuralCRF(SlotTagger[NeuralCRFSettings]):
    settings_type = NeuralCRFSettings

    def __init__(self, settings: NeuralCRFSettings, encoder: Encoder, labels: Labels) -> None:
        super().__init__(settings, encoder, labels)
        self.emit = nn.Sequential(
            Dropout(settings.dropout), nn.Linear(settings.span * encoder.width, self.tag_count)
        )

    def tag(self, words: Tensor, mask: Tensor) -> Tensor:
        return self.emit(windows(words, mask, self.settings))


SYSTEM = NeuralCRF
