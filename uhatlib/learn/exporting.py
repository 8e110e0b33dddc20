"""Models as torch modules."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm, prod

import torch
from torch import Tensor, nn

from uhatlib import hybrid, uhat
from uhatlib.affine import Affine, dot
from uhatlib.errors import UhatError, brief
from uhatlib.hybrid.arrays import positive
from uhatlib.learn.constructed import module, parameter
from uhatlib.learn.network import check_length
from uhatlib.words import Word, WordLike, encode

Grid = list[int]  # for each coordinate, a denominator that fits all of its values

_ROUNDING = 1e-12  # how far rounding may part two equal scores, for their size


def to_torch(
    model: uhat.UHAT | hybrid.Hybrid | hybrid.SSM | hybrid.Attention,
    *,
    temperature: float | None = None,
) -> nn.Module:
    """Return a trainable float64 torch module that copies a UHAT, a hybrid, or a hybrid's layer.

    A UHAT gives a `TorchUHAT`, with hard attention, or with softmax at the temperature.

    A layer maps (batch, length, dimension) to the same shape. A hybrid maps (batch, length) indices
    to (batch, length, tokens) scores, whether or not the task has an answer. Each also has
    `step(x, kept=None)`, which takes one position and returns its output and what to keep.

    Raises UhatError for any other model, or for a temperature with anything but a UHAT.

    >>> module = learn.to_torch(translate.to_uhat(ltl.parse("X b", alphabet="ab")))
    >>> module.accepts("ab"), module.accepts("aa")
    (True, False)
    """
    if isinstance(model, uhat.UHAT):
        return TorchUHAT(model, temperature)
    if not isinstance(model, (hybrid.Hybrid, hybrid.SSM, hybrid.Attention)):
        raise UhatError(f"expected a UHAT, a hybrid or one of its layers, not {brief(model)}")
    if temperature is not None:
        raise UhatError("only a UHAT takes a temperature: a hybrid's is in its weights")
    return module(model)


class TorchUHAT(nn.Module):
    """A UHAT in floating point.

    With hard attention, and until its weights are changed, it gives the UHAT's scores or raises
    UhatError. Where floats may round, it checks each word against the exact UHAT, which is slower.

    With a softmax it is another model, whose scores on any one word tend to the UHAT's as it cools.
    In place of tie-breaking, a position's score gains a little, rising evenly towards the side that
    wins ties. The gain is too small to change the order of scores: below 1/2, for whole numbers.

    `to_torch` makes one. A temperature of None means hard attention; any other must be positive, or
    UhatError is raised.

    >>> model = uhat.UHAT({"a": [1], "b": [-1]}, [], accept=[1])
    >>> learn.TorchUHAT(model, temperature=None).accepts("ba")
    True
    """

    def __init__(self, model: uhat.UHAT, temperature: float | None) -> None:
        super().__init__()
        temperature = None if temperature is None else positive(temperature, "the temperature")
        self.alphabet, self.at = model.alphabet, model.at
        self.embedding, self.accept = parameter(model._embedded), parameter(model.accept)
        columns = zip(*model._embedded, strict=True)
        grid = [lcm(*(x.denominator for x in column)) for column in columns]
        self.layers = nn.Sequential()
        for layer in model.layers:
            if isinstance(layer, uhat.ReLU):
                self.layers.append(_ReLU(layer))
            else:
                self.layers.append(attention := _Attention(layer, grid, temperature))
                grid = attention.C.grid
        (denominator,) = _grid_after(Affine([model.accept]), grid)
        self._model, self._is_hard, self._limit = model, temperature is None, _limit(denominator)
        # A softmax leaves a little above 0 where the UHAT has exactly 0.
        self._threshold = 0 if self._is_hard else 1 / (2 * denominator)
        self._exported = [weights.detach().clone() for weights in self.parameters()]

    def forward(self, codes: Tensor) -> Tensor:
        """Return ⟨accept, v⟩ at each position, from a (batch, length) tensor of token indices.

        Raises UhatError if rounding spoils a score, and BudgetExceeded for a length above 4,096.

        >>> import torch
        >>> module = learn.to_torch(uhat.UHAT({"a": [1], "b": [-1]}, [], accept=[2]))
        >>> module(torch.tensor([[0, 1]])).tolist()
        [[2.0, -2.0]]
        """
        scores, may_round = self._in_floats(codes)
        if not may_round:
            return scores
        exact = self._exactly(codes).to(scores)
        tolerance = torch.finfo(scores.dtype).eps ** 0.5
        is_close = torch.isclose(scores, exact, tolerance, tolerance) & exact.isfinite()
        if not is_close.all():
            row, position = (~is_close).nonzero()[0].tolist()
            word = Word(self.alphabet[code] for code in codes[row].tolist())
            raise UhatError(
                f"{scores.dtype} is too coarse for this UHAT: at position {position + 1} of "
                f"{brief(word)} it gives {scores[row, position]:.6g}, not "
                f"{exact[row, position]:.6g}. The UHAT's own `accepts` is exact"
            )
        return exact + (scores - scores.detach())  # so that 0 stays 0, and gradients still flow

    @torch.no_grad()
    def accepts(self, word: WordLike, threshold: float | None = None) -> bool:
        """Return whether the word's score at the output position is above the threshold.

        By default that is 0 for hard attention. For a softmax it is half the step between the
        UHAT's possible scores, so 1/2 for whole-number weights. Raises UhatError for a token that
        is not in the alphabet, and as `forward` does.

        >>> model = translate.to_uhat(ltl.parse("X b", alphabet="ab"))
        >>> soft = learn.to_torch(model, temperature=0.01)
        >>> soft.accepts("aba"), soft.accepts("aab")
        (True, False)
        """
        codes = torch.as_tensor(encode(word, self.alphabet), device=self.embedding.device)
        position = 0 if self.at == "first" else -1
        threshold = self._threshold if threshold is None else threshold
        return len(codes) > 0 and bool(self(codes[None])[0, position] > threshold)

    def _in_floats(self, codes: Tensor) -> tuple[Tensor, bool]:
        """The scores, and whether they should be the UHAT's but may have been rounded."""
        check_length(codes.shape[1])
        is_copy = codes.numel() > 0 and self._is_copy()
        x = self.embedding[codes]
        is_exact = is_copy and x.dtype == torch.float64
        for layer in self.layers:
            if is_exact and isinstance(layer, _Attention):
                is_exact = layer.is_exact(x)
            x = layer(x)
        is_exact = is_exact and bool(_largest(x) @ self.accept.abs() < self._limit)
        return x @ self.accept, is_copy and not is_exact

    def _is_copy(self) -> bool:
        if not self._is_hard or torch.compiler.is_compiling():  # a graph cannot branch on numbers
            return False
        pairs = zip(self.parameters(), self._exported, strict=True)
        return all(torch.equal(now, then.to(now)) for now, then in pairs)

    def _exactly(self, codes: Tensor) -> Tensor:
        model, scores = self._model, []
        for word in codes.tolist():
            vectors = [model._embedded[code] for code in word]
            for layer in model.layers:
                vectors = layer(vectors)
            scores.append([dot(model.accept, vector) for vector in vectors])
        return parameter(scores).detach()


def bulk_scores(model: uhat.UHAT, sample: Tensor) -> Callable[[Tensor], Tensor]:
    """The UHAT's scores: in floats if those are right on the sample, and else exactly.

    For statistics over many words, where `TorchUHAT` would take minutes to check each one.
    """
    copy = TorchUHAT(model, None)
    try:
        copy(sample)
    except UhatError:
        return copy._exactly
    return lambda codes: copy._in_floats(codes)[0]


def _grid_after(affine: Affine, grid: Grid) -> Grid:
    return [
        lcm(bias.denominator, *(Fraction(weight, grid[k]).denominator for k, weight in row))
        for row, bias in zip(affine.rows, affine.bias, strict=True)
    ]


def _limit(denominator: int) -> float:
    """The size below which a float64 holds every multiple of 1/denominator."""
    is_binary = denominator.bit_count() == 1 and denominator < 2**500
    return 2**53 / denominator if is_binary else 0


def _largest(x: Tensor) -> Tensor:
    """Each coordinate's largest size, over the batch and the positions."""
    return x.detach().abs().amax((0, 1))


class _Affine(nn.Module):
    def __init__(self, affine: Affine, grid: Grid) -> None:
        super().__init__()
        self.weight, self.bias = parameter(affine.matrix), parameter(affine.bias)
        self.grid = _grid_after(affine, grid)
        self._limits = torch.tensor([_limit(each) for each in self.grid], dtype=torch.float64)

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x, self.weight, self.bias)

    def is_exact(self, largest: Tensor) -> bool:
        """Whether no partial sum is rounded, for exact inputs up to these sizes."""
        bound = nn.functional.linear(largest, self.weight.abs(), self.bias.abs())
        return bool((bound < self._limits.to(bound)).all())


class _ReLU(nn.Module):
    def __init__(self, layer: uhat.ReLU) -> None:
        super().__init__()
        self.coordinate = layer.coordinate

    def forward(self, x: Tensor) -> Tensor:
        y = x.clone()
        y[..., self.coordinate] = torch.relu(x[..., self.coordinate])
        return y


class _Attention(nn.Module):
    def __init__(self, layer: uhat.Attention, grid: Grid, temperature: float | None) -> None:
        super().__init__()
        self.mask, self.tie, self.temperature = layer.mask, layer.tie, temperature
        sides = [_Affine(side, grid) for side in (layer.A, layer.B) if layer.looks]
        self.scoring, self.C = nn.ModuleList(sides), _Affine(layer.C, grid + grid)
        denominator = lcm(*map(prod, zip(*(side.grid for side in sides), strict=True)))
        # Different scores are at least a step apart.
        self._step, self._limit = 1 / denominator, _limit(denominator)

    def is_exact(self, x: Tensor) -> bool:
        """Whether float64 rounds nothing on this input."""
        largest = _largest(x)
        if self.scoring:
            A, B = self.scoring
            assert isinstance(A, _Affine)
            assert isinstance(B, _Affine)
            scores_fit = _largest(A(x)) @ _largest(B(x)) < self._limit
            if not (scores_fit and A.is_exact(largest) and B.is_exact(largest)):
                return False
        return self.C.is_exact(largest.repeat(2))

    def forward(self, x: Tensor) -> Tensor:
        attended = self._weights(x) @ x if self.scoring else torch.zeros_like(x)
        output: Tensor = self.C(torch.cat([x, attended], -1))
        return output

    def _weights(self, x: Tensor) -> Tensor:
        """(batch, i, j). A row whose mask is empty is all zeros, which gives the zero vector."""
        A, B = self.scoring
        j = torch.arange(length := x.shape[1], device=x.device)
        allowed = {"j<i": j < j[:, None], "j>i": j > j[:, None], "all": j >= 0}[self.mask]
        preference = (j if self.tie == "rightmost" else j.flip(0)).to(x.dtype)
        scores = A(x) @ B(x).mT
        lowest = torch.finfo(x.dtype).min
        if self.temperature:
            logits = (scores + self._step * preference / (2 * length)) / self.temperature
            return torch.softmax(logits.masked_fill(~allowed, lowest), -1) * allowed
        best = scores.masked_fill(~allowed, lowest).amax(-1, keepdim=True)
        slack = (_ROUNDING * scores.abs().amax(-1, keepdim=True)).clamp(max=self._step / 2)
        tied = allowed & (best - scores <= slack)
        winner = nn.functional.one_hot(((preference + 1) * tied).argmax(-1), length)
        weights: Tensor = winner * tied
        return weights.to(x.dtype)
