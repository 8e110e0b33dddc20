"""A stack of trainable layers between an embedding and a linear read-out, set to one task."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from uhatlib._support.argument_checks import as_tuple, one_of, whole_number
from uhatlib.errors import BudgetExceeded, UhatError
from uhatlib.hybrid import UNDEFINED, Run, Stream, Task
from uhatlib.hybrid.arrays import Floats
from uhatlib.hybrid.task import Batch
from uhatlib.learn.layers import CONVOLUTION, STATE, Attention, Mamba, count_parameters
from uhatlib.words import WordLike, as_word, encode

KINDS = ("SSM", "window", "full")
MAX_LENGTH = 4_096  # attention holds a score for every pair of positions
MAX_DIMENSION = 1_024
_TOKENS_AT_ONCE = 2_048


@contextmanager
def one_thread() -> Iterator[None]:
    """These tensors are so small that threads would spend their time waiting for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise BudgetExceeded(f"a trainable model's input is limited to {MAX_LENGTH:,} tokens")


def check_shape(
    layers: str | Iterable[str], dimension: int, window: int
) -> tuple[tuple[str, ...], int, int]:
    kinds = tuple(layers.split()) if isinstance(layers, str) else as_tuple(layers, "the layers")
    for kind in kinds or [layers]:
        one_of(kind, KINDS, "a layer")
    if (dimension := whole_number(dimension, "the dimension", 2, MAX_DIMENSION)) % 2:
        raise UhatError(f"positions turn coordinates in pairs, so {dimension} must be even")
    return kinds, dimension, whole_number(window, "the window", 1)


@dataclass(frozen=True)
class TrainedSize:
    """A trained hybrid's size. Its states are too many to count, so it counts their numbers."""

    dimension: int  #: the length of the vectors between layers
    parameters: int  #: numbers that training may change
    state: int  #: numbers in the states of all its SSM layers
    window: int | None  #: 0 if there is no attention, and None if some attention is full


class TrainedHybrid(nn.Module):
    """What `train_hybrid` returns: a module from (batch, length) indices to a score per token."""

    def __init__(
        self,
        task: Task,
        kinds: tuple[str, ...],
        dimension: int,
        window: int,
        _convolution: int = CONVOLUTION,
    ) -> None:
        super().__init__()
        self.task = task
        self.losses: list[float] = []  #: the loss at each step of training
        self._kinds, self._dimension, self._window = kinds, dimension, window
        self._embedding = nn.Embedding(len(task.alphabet), dimension)
        self._norms = nn.ModuleList(nn.LayerNorm(dimension) for _ in kinds)
        windows = {"window": window, "full": None}
        self._layers = nn.ModuleList(
            Mamba(dimension, _convolution)
            if kind == "SSM"
            else Attention(dimension, windows[kind], _convolution)
            for kind in kinds
        )
        tokens = len(task.alphabet)
        self._readout = nn.Sequential(nn.LayerNorm(dimension), nn.Linear(dimension, tokens))

    @property
    def parameter_count(self) -> int:
        """How many numbers training may change."""
        return count_parameters(self)

    def forward(self, codes: Tensor) -> Tensor:
        """Return (batch, length, tokens) scores, from a (batch, length) tensor of token indices.

        >>> import torch
        >>> task = hybrid.SelectiveCopying(2, "ab")
        >>> model = learn.train_hybrid(task, "window", steps=1, device="cpu", progress=False)
        >>> model(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 4])
        """
        x = self._embedding(codes)
        for norm, layer in zip(self._norms, self._layers, strict=True):
            x = x + layer(norm(x))
        scores: Tensor = self._readout(x)
        return scores

    def predict(self, tokens: WordLike) -> str:
        """Return the token that the weights answer at the input's last position.

        Raises `Undefined` if the task has no answer, and BudgetExceeded for over 4,096 tokens.

        >>> task = hybrid.SelectiveCopying(2, "ab")
        >>> model = learn.train_hybrid(task, "window", steps=1, progress=False)
        >>> model.predict("#2 a b") in task.alphabet
        True
        """
        self.task.answer(tokens)
        return self.task.alphabet[int(self._last_answers(self._encode(tokens))[0])]

    def accuracy(self, batch: ArrayLike) -> float:
        """Return the share of right answers at the last position of a batch's inputs.

        Only inputs that have an answer count. Raises UhatError if none has one.

        >>> task = hybrid.SelectiveCopying(2, "ab")
        >>> model = learn.train_hybrid(task, "window", steps=1, progress=False)
        >>> 0 <= model.accuracy(task.sample("D_S", length=8, count=4)) <= 1
        True
        """
        return self.task._accuracy(batch, self._last_answers)

    def inner(self, tokens: WordLike) -> tuple[Floats, ...]:
        """Return an array for each layer that shows what it does on one input.

        As in `hybrid.Run.inner`, an SSM gives its states as (position, state), and attention its
        weights as (head, position, distance). Raises UhatError for an empty input or an unknown
        token.

        >>> task = hybrid.SelectiveCopying(2, "ab")
        >>> model = learn.train_hybrid(task, "SSM window", steps=1, progress=False)
        >>> [array.ndim for array in model.inner("#2 a b")]
        [2, 3]
        """
        return self._trace(self._encode(tokens))[1]

    def run(self, tokens: WordLike) -> Run:
        """Return a `hybrid.Run`: every vector, state and attention weight, and each answer.

        Raises UhatError for an empty input or an unknown token, and BudgetExceeded for over 4,096
        tokens.

        >>> model = learn.train_hybrid(hybrid.Needle("ab"), "SSM", steps=1, progress=False)
        >>> [array.shape for array in model.run("* a b").vectors]
        [(3, 8), (3, 8)]
        """
        codes = self._encode(tokens)
        vectors, inner, best = self._trace(codes)
        pairs = zip(best, self.task.answers(codes)[0], strict=True)
        said = (None if answer == UNDEFINED else self.task.alphabet[code] for code, answer in pairs)
        return Run(self.task.tokens(codes[0]), vectors, inner, tuple(said))

    def stream(self) -> TrainedStream:
        """Return a `TrainedStream`, which takes one token at a time, with no limit on the length.

        Of the layers, only full attention keeps more as the input grows.

        >>> model = learn.train_hybrid(hybrid.Needle("ab"), "SSM", steps=1, progress=False)
        >>> model.stream().read("*"), model.stream().memory
        (None, 0)
        """
        return TrainedStream(self)

    def size(self) -> TrainedSize:
        """Return the dimension, the parameters, the numbers in the states, and the window.

        >>> task = hybrid.SelectiveCopying(8, "abcdefgh")
        >>> learn.train_hybrid(task, "SSM window", steps=0, progress=False).size()
        TrainedSize(dimension=8, parameters=1762, state=64, window=8)
        """
        state = self._kinds.count("SSM") * 2 * self._dimension * STATE
        window = None if "full" in self._kinds else self._window * ("window" in self._kinds)
        return TrainedSize(self._dimension, self.parameter_count, state, window)

    def _trace(self, codes: Batch) -> tuple[tuple[Floats, ...], tuple[Floats, ...], list[int]]:
        """One input's vectors, each layer's inner array, and the best token at each position."""
        with torch.no_grad(), one_thread():
            xs, inner = [self._embedding(self._tensor(codes))], []
            for norm, layer in zip(self._norms, self._layers, strict=True):
                assert isinstance(layer, (Mamba, Attention))
                inner.append(layer.inner(norm(xs[-1])))
                xs.append(xs[-1] + layer(norm(xs[-1])))
            best = self._readout(xs[-1])[0].argmax(-1).tolist()
        vectors, found = (tuple(x[0].cpu().double().numpy() for x in part) for part in (xs, inner))
        return vectors, found, best

    def _encode(self, tokens: WordLike) -> Batch:
        if not (word := as_word(tokens, self.task.alphabet, MAX_LENGTH)):
            raise UhatError("an input has at least one token")
        return encode(word, self.task.alphabet)[None]

    def _tensor(self, codes: Batch) -> Tensor:
        return torch.tensor(codes, dtype=torch.long, device=self._embedding.weight.device)

    def _last_answers(self, codes: Batch) -> Batch:
        check_length(codes.shape[1])
        parts = torch.split(self._tensor(codes), max(1, _TOKENS_AT_ONCE // codes.shape[1]))
        with torch.no_grad(), one_thread():
            return np.concatenate([self(part)[:, -1].argmax(-1).cpu().numpy() for part in parts])

    def __repr__(self) -> str:
        return f"<trained model of {self.parameter_count:,} parameters: {', '.join(self._kinds)}>"


class TrainedStream(Stream):
    """A `hybrid.Stream` of a trained hybrid, with the same `read`. See `TrainedHybrid.stream`."""

    def _step(self, code: int) -> int:
        model = self._model
        with torch.no_grad(), one_thread():
            x = model._embedding(model._tensor(np.array([[code]])))
            for k, (norm, layer) in enumerate(zip(model._norms, model._layers, strict=True)):
                added, self._kept[k] = layer.step(norm(x), self._kept.get(k, ()))
                x = x + added
            return int(model._readout(x).argmax())

    @property
    def memory(self) -> int:
        """How many numbers the layers are keeping: states, convolution inputs, and the KV cache."""
        return sum(tensor.numel() for kept in self._kept.values() for tensor in kept)
