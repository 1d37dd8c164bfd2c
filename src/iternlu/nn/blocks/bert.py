"""BERT's forward pass, arranged for short sentences.

It computes what Hugging Face's does, from the same weights. In training it skips padding, and
in export it names onnxruntime's fused attention, where an optimiser could miss the pattern.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from iternlu.nn.blocks.dropout import Dropout

# The CPU compiles and keeps a kernel for each size of matrix, so sizes come in steps.
_ROW_STEP = 32


class PackedBert(nn.Module):
    @staticmethod
    def supports(config: Any) -> bool:
        return config.model_type == "bert" and config.hidden_act == "gelu" and not config.is_decoder

    def __init__(self, bert: Any) -> None:
        super().__init__()
        for module in list(bert.modules()):
            if isinstance(getattr(module, "dropout", None), nn.Dropout):
                module.dropout = Dropout(module.dropout.p)
        self.embeddings = bert.embeddings
        self.pooler = bert.pooler
        self.layers = nn.ModuleList(_Layer(layer) for layer in bert.encoder.layer)

    def forward(self, piece_ids: Tensor, mask: Tensor) -> Tensor:
        """[sentences, pieces] → [sentences, pieces, width]"""
        packing = _Packing(mask)
        positions = torch.arange(piece_ids.shape[1], device=mask.device).expand_as(piece_ids)
        tables = self.embeddings
        states = (
            tables.word_embeddings(packing.pack(piece_ids))
            + tables.position_embeddings(packing.pack(positions))
            + tables.token_type_embeddings.weight[0]
        )
        states = tables.dropout(tables.LayerNorm(states))
        for layer in self.layers:
            states = layer(states, packing)
        return packing.unpack(states)


class _Packing:
    """Moves between [sentences, pieces, ...] and [real pieces, ...]. Export has no padding."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask
        self._real = None if torch.onnx.is_in_onnx_export() else mask.flatten().nonzero()[:, 0]

    def pack(self, padded: Tensor) -> Tensor:
        if self._real is None:
            return padded
        return padded.flatten(0, 1).index_select(
            0, pad(self._real, (0, -len(self._real) % _ROW_STEP))
        )

    def unpack(self, packed: Tensor) -> Tensor:
        if self._real is None:
            return packed
        padded = packed.new_zeros(self.mask.numel(), packed.shape[-1])
        return padded.index_copy_(0, self._real, packed[: len(self._real)]).unflatten(
            0, self.mask.shape
        )


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        parts = [attention.query, attention.key, attention.value]
        self.query_key_value = nn.Linear(attention.query.in_features, 3 * attention.all_head_size)
        self.query_key_value.weight.data = torch.cat([part.weight.data for part in parts])
        self.query_key_value.bias.data = torch.cat([part.bias.data for part in parts])
        self.heads: int = attention.num_attention_heads
        self.attention_dropout = attention.dropout
        self.attention_output = layer.attention.output
        self.expand = layer.intermediate.dense
        self.output = layer.output

    def forward(self, states: Tensor, packing: _Packing) -> Tensor:
        attended = self._attend(packing.unpack(self.query_key_value(states)), packing.mask)
        states = self.attention_output(packing.pack(attended), states)
        return self.output(gelu(self.expand(states)), states)

    def _attend(self, projected: Tensor, mask: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            parts = projected.chunk(3, dim=-1)
            return torch.onnx.ops.symbolic(
                "com.microsoft::MultiHeadAttention",
                parts,
                {"num_heads": self.heads},
                dtype=projected.dtype,
                shape=parts[0].shape,
                version=1,
            )
        # On a CPU this beats scaled_dot_product_attention, which is built for long sequences.
        query, key, value = projected.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        scores = (query @ key.mT).float() * query.shape[-1] ** -0.5
        weights = scores.masked_fill(~mask[:, None, None], -torch.inf).softmax(-1)
        attended = self.attention_dropout(weights) @ value
        return attended.transpose(1, 2).flatten(2)
