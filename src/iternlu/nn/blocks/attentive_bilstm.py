"""The encoder of Slot-Gated and SF-ID: a BiLSTM, with a context for the intent and each word."""

from typing import NamedTuple

from torch import Tensor, nn

from iternlu.nn.blocks.attention import AdditiveAttention
from iternlu.nn.blocks.dropout import Dropout
from iternlu.nn.blocks.lstm import BiLSTM


class Contexts(NamedTuple):
    words: Tensor  # h
    final: Tensor  # F: both directions' final states and cells
    intent: Tensor  # c^I
    slots: Tensor  # c^S


class AttentiveBiLSTM(nn.Module):
    def __init__(self, input_width: int, size: int, dropout: float, slot_attention: bool) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.lstm = BiLSTM(input_width, size)
        self.width = width = self.lstm.width
        self.intent_attention = AdditiveAttention(width, 2 * width, width)
        self.slot_attention = AdditiveAttention(width, width, width) if slot_attention else None

    def forward(self, inputs: Tensor, mask: Tensor) -> Contexts:
        words, final = self.lstm.with_cells(self.dropout(inputs), mask)
        words = self.dropout(words)
        slots = self.slot_attention(words, words, mask) if self.slot_attention else words
        return Contexts(words, final, self.intent_attention(final, words, mask), slots)
