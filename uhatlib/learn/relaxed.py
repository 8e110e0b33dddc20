"""A transformer that gradient descent can train, and that has a UHAT as its limit.

Each layer appends to a position's vector: first what its heads find to the left, then some ReLUs.
Shapes: b is the batch, h the head, i and j are positions, m the key's length, v the value's.
"""

from fractions import Fraction

import torch
from torch import Tensor, nn
from torch.nn import functional

from uhatlib.affine import Affine
from uhatlib.learn.blocks import Row
from uhatlib.uhat import UHAT, Attention, ReLU, position_wise
from uhatlib.words import Alphabet

# For each kind of head, the length of its key.
KEY_LENGTHS = {"bit": 1, "dot": 3, "softmax": 3}
VALUE_LENGTH = 2
GRID = 64
_SHARPNESS = 3
_TINY = 1e-5  # keeps a logarithm finite


def gate(z: Tensor, noise: float, hard: bool) -> Tensor:
    """A sigmoid in place of a step. Noise drives z away from 0, where the two differ."""
    z = _SHARPNESS * z
    if noise:
        z = z + noise * torch.logit(torch.rand_like(z), eps=1e-6)
    soft = torch.sigmoid(z)
    # Straight through: the step's value, with the sigmoid's gradient.
    return (z > 0) + (soft - soft.detach()) if hard else soft


def expected_attention(terms: Tensor) -> Tensor:
    """The chance that i attends to j, if the score is a sum of independent bits with these chances.

    From (b, h, i, j, m) to (b, h, i, j). With bits that are certain, this is hard attention with
    mask j<i and rightmost ties: j must beat those to its right, and at least tie with those to its
    left.
    """
    first, *others = terms.unbind(-1)
    scores = torch.stack([1 - first, first])  # the chance of each score, from 0 up
    for bit in others:
        none = torch.zeros_like(scores[:1])
        scores = torch.cat([scores * (1 - bit), none]) + torch.cat([none, scores * bit])
    at_most = scores.cumsum(0)
    # Products over k < j and over j < k < i, as sums of logarithms.
    allowed = terms.new_ones(terms.shape[3], terms.shape[3]).tril(-1)
    ties_left = torch.exp(torch.log(at_most + _TINY) @ allowed.T)
    beats_right = torch.exp((torch.log(at_most - scores + _TINY) * allowed) @ allowed)
    return allowed * (scores * ties_left * beats_right).sum(0)


class Layer(nn.Module):
    def __init__(self, kind: str, inputs: int, heads: int, relus: int) -> None:
        super().__init__()
        self.kind, self.heads, keys = kind, heads, heads * KEY_LENGTHS[kind]
        self.query = None if kind == "bit" else nn.Linear(inputs, keys)
        self.key, self.value = nn.Linear(inputs, keys), nn.Linear(inputs, heads * VALUE_LENGTH)
        self.relus = nn.Linear(inputs + heads * VALUE_LENGTH, relus)
        self.outputs = inputs + heads * VALUE_LENGTH + relus

    def forward(self, x: Tensor, noise: float, hard: bool) -> Tensor:
        def by_head(linear: nn.Linear) -> Tensor:
            return torch.unflatten(linear(x), -1, (self.heads, -1)).transpose(1, 2)

        if self.query and self.kind == "softmax":
            allowed = torch.ones(x.shape[1], x.shape[1], device=x.device).tril(-1)
            scores = by_head(self.query) @ by_head(self.key).mT
            weights = allowed * torch.softmax(scores - 1e9 * (1 - allowed), -1)
        else:
            terms = gate(by_head(self.key), noise, hard)[:, :, None]  # b h 1 j m
            if self.query:
                terms = terms * gate(by_head(self.query), noise, hard)[:, :, :, None]
            weights = expected_attention(terms)
        x = torch.cat([x, (weights @ by_head(self.value)).transpose(1, 2).flatten(2)], -1)
        return torch.cat([x, torch.relu(self.relus(x))], -1)


class Relaxed(nn.Module):
    """From (batch, length) token indices to a score at each position; above 0 means accept."""

    def __init__(
        self, tokens: int, kind: str, layers: int, heads: int, relus: int, far_sighted: bool = False
    ) -> None:
        super().__init__()
        self.tokens, width, stack = tokens, tokens, []
        for _ in range(layers):
            stack.append(Layer(kind, width, heads, relus))
            if far_sighted:  # keys that seldom fire, so that heads start out looking far back
                nn.init.uniform_(stack[-1].key.bias, -1, 0.3)
            width = stack[-1].outputs
        self.layers, self.readout = nn.ModuleList(stack), nn.Linear(width, 1)

    def forward(self, codes: Tensor, noise: float = 0, hard: bool = False) -> Tensor:
        x = functional.one_hot(codes, self.tokens).to(self.readout.weight.dtype)
        for layer in self.layers:
            x = layer(x, noise, hard)
        scores: Tensor = self.readout(x)
        return scores[..., 0]


def harden(network: Relaxed, alphabet: Alphabet) -> UHAT:
    """The limit: round the weights to multiples of 1/GRID, and make every gate a step.

    All values then lie on a grid of some 1/M, where step(z) = ReLU(Mz) − ReLU(Mz − 1). Coordinate 0
    is always 1, and carries the biases: a real bias would survive the zero vector that the first
    position attends to.
    """
    embedding = {a: [1, *(int(a == b) for b in alphabet)] for a in alphabet}
    layers: list[Attention | ReLU] = []
    denominator = 1
    for layer in network.layers:
        assert isinstance(layer, Layer)
        layers += _hardened(layer, denominator * GRID)
        denominator *= GRID**2
    (readout,) = _rows(network.readout)
    return UHAT(embedding, layers, list(readout.values()))


def _rows(linear: nn.Linear) -> list[Row]:
    rows = zip(linear.bias.tolist(), linear.weight.tolist(), strict=True)
    return [
        {k: Fraction(round(weight * GRID), GRID) for k, weight in enumerate([bias, *weights])}
        for bias, weights in rows
    ]


def _copies(start: int, stop: int) -> list[Row]:
    return [{k: 1} for k in range(start, stop)]


def _hardened(layer: Layer, denominator: int) -> list[Attention | ReLU]:
    width, size = 1 + layer.key.in_features, KEY_LENGTHS[layer.kind]
    sides = _rows(layer.key) + (_rows(layer.query) if layer.query else [])
    layers: list[Attention | ReLU] = []
    steps: list[Row] = []
    if layer.kind != "softmax":
        for row in sides:
            scaled = {k: weight * denominator for k, weight in row.items()}
            steps += [scaled, scaled | {0: scaled[0] - 1}]
        sides = [{width + 2 * k: 1, width + 2 * k + 1: -1} for k in range(len(sides))]
    # Zeros pad a narrow vector, as a query is no longer than the vector that it comes from.
    scratch = steps or [{}] * size
    now = width + len(scratch)
    layers.append(position_wise(Affine.sparse(_copies(0, width) + scratch, width)))
    layers += map(ReLU, range(width, width + len(steps)))

    keys, queries = sides[: layer.heads * size], sides[layer.heads * size :]
    queries, values = queries or _copies(0, 1) * layer.heads, _rows(layer.value)
    for head in range(layer.heads):
        A, B = (
            Affine.sparse(rows[head * size : (head + 1) * size] + [{}] * (now - size), now)
            for rows in (queries, keys)
        )
        wanted = values[head * VALUE_LENGTH : (head + 1) * VALUE_LENGTH]
        found = [{now + k: weight for k, weight in row.items()} for row in wanted]
        layers.append(Attention(A, B, Affine.sparse(_copies(0, now) + found, 2 * now)))
        now += VALUE_LENGTH

    kept = [*range(width), *range(width + len(scratch), now)]
    relus = [{kept[k]: weight for k, weight in row.items()} for row in _rows(layer.relus)]
    layers.append(position_wise(Affine.sparse([*({k: 1} for k in kept), *relus], now)))
    return layers + [ReLU(len(kept) + k) for k in range(len(relus))]
