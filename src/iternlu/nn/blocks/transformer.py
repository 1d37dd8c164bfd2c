"""A post-norm Transformer layer with relative positions (Shaw et al. 2018)."""

import torch
from torch import Tensor, nn

from iternlu.nn.blocks.attention import masked_softmax
from iternlu.nn.blocks.dropout import Dropout

_MAX_DISTANCE = 16


class RelativeLayer(nn.Module):
    def __init__(self, width: int, heads: int, attention_dropout: float, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        # For each distance, what is added to the key and to the value. The heads share them.
        self.distances = nn.Embedding(2 * _MAX_DISTANCE + 1, 2 * width // heads)
        nn.init.xavier_uniform_(self.distances.weight)
        self.output = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)
        )
        self.attention_dropout, self.dropout = Dropout(attention_dropout), Dropout(dropout)
        self.attention_norm, self.output_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = self.attention_norm(states + self.dropout(self.output(self._attend(states, mask))))
        return self.output_norm(states + self.dropout(self.feed_forward(states)))

    def _attend(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.query_key_value(states).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        query = query * query.shape[-1] ** -0.5
        positions = torch.arange(states.shape[1], device=states.device)
        distances = (positions - positions[:, None]).clamp(-_MAX_DISTANCE, _MAX_DISTANCE)
        key_shift, value_shift = self.distances(distances + _MAX_DISTANCE).chunk(2, -1)
        scores = query @ key.mT + torch.einsum("shid,ijd->shij", query, key_shift)
        weights = self.attention_dropout(masked_softmax(scores, mask[:, None, None]))
        attended = weights @ value + torch.einsum("shij,ijd->shid", weights, value_shift)
        return attended.transpose(1, 2).flatten(2)
