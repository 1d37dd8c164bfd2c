"""A bidirectional LSTM that ignores padding and exports as one ONNX operator."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class States(NamedTuple):
    words: Tensor  # [sentences, words, width]
    sentence: Tensor  # [sentences, width]: each direction's state after its last word


class BiLSTM(nn.Module):
    def __init__(self, input_width: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.width = 2 * size
        # Packed sequences would lose PyTorch's fused CPU kernel, so the backward direction is
        # a second LSTM that reads each sentence reversed, with its padding still at the end.
        self.onward = nn.LSTM(input_width, size, batch_first=True)
        self.reverse = nn.LSTM(input_width, size, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> States:
        if torch.onnx.is_in_onnx_export():
            return self._as_operator(inputs)
        last = mask.sum(1, keepdim=True) - 1
        mirror = (last - torch.arange(mask.shape[1], device=mask.device)) % mask.shape[1]
        onward = self.onward(inputs)[0]
        reverse = _pick(self.reverse(_pick(inputs, mirror))[0], mirror)
        sentence = torch.cat([_pick(onward, last)[:, 0], reverse[:, 0]], -1)
        return States(torch.cat([onward, reverse], -1), sentence)

    def _as_operator(self, inputs: Tensor) -> States:
        sentences, words, _ = inputs.shape
        biases = torch.cat([self._stacked("bias_ih_l0"), self._stacked("bias_hh_l0")], 1)
        states, final = torch.onnx.ops.symbolic_multi_out(
            "LSTM",
            [
                inputs.transpose(0, 1),
                self._stacked("weight_ih_l0"),
                self._stacked("weight_hh_l0"),
                biases,
            ],
            {"direction": "bidirectional", "hidden_size": self.size},
            dtypes=[inputs.dtype] * 2,
            shapes=[(words, 2, sentences, self.size), (2, sentences, self.size)],
        )
        return States(states.permute(2, 0, 1, 3).flatten(2), final.transpose(0, 1).flatten(1))

    def _stacked(self, name: str) -> Tensor:
        """Both directions' weights, with the gates in ONNX's order."""
        directions = []
        for lstm in (self.onward, self.reverse):
            enter, forget, cell, output = getattr(lstm, name).chunk(4)
            directions.append(torch.cat([enter, output, forget, cell]))
        return torch.stack(directions)


def _pick(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))
