"""Additive attention."""

import torch
from torch import Tensor, nn


class AdditiveAttention(nn.Module):
    """Σ α(h) h over a memory, where α = softmax(vᵀ tanh(W h + U q))."""

    def __init__(self, memory_width: int, query_width: int, size: int) -> None:
        super().__init__()
        self.memory = nn.Linear(memory_width, size, bias=False)
        self.query = nn.Linear(query_width, size, bias=False)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, query: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """[sentences, width], [sentences, items, width] and its mask → [sentences, width]"""
        scores = self.score(torch.tanh(self.memory(memory) + self.query(query)[:, None]))
        weights = scores[..., 0].masked_fill(~mask, -torch.inf).softmax(-1)
        return (weights[..., None] * memory).sum(1)
