"""The layers of `hybrid` as torch modules, with the same weights and the same outputs.

Shapes: b is the batch, t the position, d the dimension, s the state, w the window.
"""

import numpy as np
import torch
from torch import Tensor, nn

from uhatlib import hybrid
from uhatlib.errors import BudgetExceeded, UhatError
from uhatlib.hybrid.ssm import scan

_POSITIONS_AT_ONCE = 128


def module(model: hybrid.Hybrid | hybrid.SSM | hybrid.Attention) -> nn.Module:
    if isinstance(model, hybrid.Hybrid):
        return Hybrid(model)
    return SSM(model) if isinstance(model, hybrid.SSM) else Attention(model)


def parameter(numbers: object) -> nn.Parameter:
    try:
        return nn.Parameter(torch.from_numpy(np.array(numbers, np.float64)))
    except OverflowError:
        raise BudgetExceeded("a weight is too large for floating point") from None


class SSM(nn.Module):
    def __init__(self, layer: hybrid.SSM) -> None:
        super().__init__()
        self.A, self.B, self.C = map(parameter, (layer.A, layer.B, layer.C))
        self.gate, self.gate_bias = parameter(layer.gate), parameter(layer.gate_bias)

    def forward(self, x: Tensor) -> Tensor:
        delta = (x @ self.gate + self.gate_bias)[..., None, None]  # b t 1 1
        decay = torch.eye(len(self.A)).to(x) - delta * self.A  # b t s s
        states: Tensor = scan(decay, delta * (x @ self.B.T)[..., None])
        return x + states[..., 0] @ self.C.T

    def step(self, x: Tensor, kept: Tensor | None = None) -> tuple[Tensor, Tensor]:
        h = x.new_zeros(len(x), len(self.A)) if kept is None else kept
        h = h + (x @ self.gate + self.gate_bias)[:, None] * (x @ self.B.T - h @ self.A.T)
        return x + h @ self.C.T, h


class _TorchHead(nn.Module):
    def __init__(self, head: hybrid.Head) -> None:
        super().__init__()
        self.Q, self.K, self.V, self.O = map(parameter, (head.Q, head.K, head.V, head.O))
        # A bias of −∞ becomes a mask. As a parameter, weight decay would turn it into NaN.
        bias = np.zeros(0) if head.bias is None else head.bias
        self.bias = None if head.bias is None else parameter(np.where(np.isinf(bias), 0, bias))
        self.forbidden: Tensor
        self.register_buffer("forbidden", torch.from_numpy(np.isinf(bias)), persistent=False)
        self.relative_keys = None if head.relative_keys is None else parameter(head.relative_keys)

    def forward(self, asking: Tensor, seen: Tensor, window: int) -> Tensor:
        """The output at the positions `asking`, which are the last ones of `seen`."""
        places = torch.arange(seen.shape[1], device=seen.device)
        distance = places[-asking.shape[1] :, None] - places
        entry = distance.clamp(0, window - 1)
        queries = asking @ self.Q.T
        scores = queries @ (seen @ self.K.T).mT  # b asking seen
        if self.relative_keys is not None:
            scores = scores + (queries @ self.relative_keys.T).gather(2, entry.expand_as(scores))
        forbidden = distance != entry
        if self.bias is not None:
            scores, forbidden = scores + self.bias[entry], forbidden | self.forbidden[entry]
        # A finite floor keeps softmax from NaN where all is forbidden; those rows are then zeroed.
        weights = scores.masked_fill(forbidden, torch.finfo(scores.dtype).min).softmax(-1)
        return (weights @ (seen @ self.V.T) * ~forbidden.all(-1, keepdim=True)) @ self.O.T


class Attention(nn.Module):
    def __init__(self, layer: hybrid.Attention) -> None:
        super().__init__()
        self.heads, self.window = nn.ModuleList(map(_TorchHead, layer.heads)), layer.window

    def _attend(self, asking: Tensor, seen: Tensor) -> Tensor:
        output: Tensor = sum((head(asking, seen, self.window) for head in self.heads), asking)
        return output

    def forward(self, x: Tensor) -> Tensor:
        blocks = []
        for start in range(0, x.shape[1], _POSITIONS_AT_ONCE):
            stop = start + _POSITIONS_AT_ONCE
            seen = x[:, max(0, start - self.window + 1) : stop]
            blocks.append(self._attend(x[:, start:stop], seen))
        return torch.cat(blocks, dim=1)

    def step(self, x: Tensor, kept: Tensor | None = None) -> tuple[Tensor, Tensor]:
        seen = x[:, None] if kept is None else torch.cat([kept, x[:, None]], dim=1)
        oldest = max(0, seen.shape[1] - self.window + 1)
        return self._attend(x[:, None], seen)[:, 0], seen[:, oldest:]


class Hybrid(nn.Module):
    def __init__(self, model: hybrid.Hybrid) -> None:
        super().__init__()
        self.embedding, self.readout = parameter(model.embedding), parameter(model.readout)
        self.positions = None if model.positions is None else parameter(model.positions)
        self.layers = nn.Sequential(*map(module, model.layers))

    def forward(self, codes: Tensor) -> Tensor:
        x = self.embedding[codes]
        if self.positions is not None:
            from_end = torch.arange(codes.shape[1], device=codes.device).flip(0)
            x = x + self.positions[from_end % len(self.positions)]
        scores: Tensor = self.layers(x) @ self.readout.T
        return scores

    @torch.no_grad()  # a gradient would keep every step, and memory would grow
    def step(self, codes: Tensor, kept: list[Tensor] | None = None) -> tuple[Tensor, list[Tensor]]:
        if self.positions is not None:
            raise UhatError("this model counts positions from the input's end, so it cannot step")
        x, keep = self.embedding[codes], []
        for k, layer in enumerate(self.layers):
            assert isinstance(layer, (SSM, Attention))
            x, memory = layer.step(x, kept[k] if kept else None)
            keep.append(memory)
        return x @ self.readout.T, keep
