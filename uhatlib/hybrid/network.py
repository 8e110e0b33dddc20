"""A stack of layers between an embedding and a linear read-out, set to one task."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uhatlib._support.argument_checks import as_tuple, set_fields
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.hybrid.arrays import Floats, as_weights
from uhatlib.hybrid.attention import Attention
from uhatlib.hybrid.ssm import SSM
from uhatlib.hybrid.task import UNDEFINED, Batch, Task, check_task
from uhatlib.words import Alphabet, Word, WordLike, as_word, encode

Layer = SSM | Attention

MAX_LENGTH, MAX_RUN_LENGTH = 1_000_000, 5_000
MAX_STATES = 20_000
_TOKENS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Size:
    """A hybrid's size."""

    dimension: int  #: the length of the vectors between layers
    parameters: int  #: non-zero numbers in the embeddings, the layers and the read-out
    states: int  #: states that the first layer can reach, the zero state included; 1 if no SSM
    window: int  #: the widest attention layer's window; 0 if there is none


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Everything that a hybrid computes on one input."""

    tokens: Word
    #: (position, coordinate) arrays: after the embedding (index 0) and after each layer
    vectors: tuple[Floats, ...]
    #: for each layer, an SSM's (position, state) or attention's (head, position, distance)
    inner: tuple[Floats, ...]
    #: the read-out at each position, and None where the task gives that prefix no answer
    predictions: tuple[str | None, ...]

    def __repr__(self) -> str:
        return f"<run on {len(self.tokens):,} tokens: {self.predictions[-1] or 'undefined'}>"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Hybrid:
    """Embeds tokens, runs the layers, and answers the token whose `readout` row scores highest.

    `embedding` and `readout` have a row for each token of the task. Row k of `positions` is added
    where the distance from the input's end is k, modulo the number of rows. The task is asked only
    whether an input has an answer, never what it is.

    `layers` lists `SSM` and `Attention` layers. Raises UhatError if the shapes do not fit. With no
    layers, this model just repeats the last token, which is right after #1:

    >>> task, one_hot = hybrid.SelectiveCopying(1, "a"), [[1, 0], [0, 1]]
    >>> hybrid.Hybrid(task, one_hot, [], readout=one_hot).predict("#1 a")
    'a'
    """

    task: Task
    embedding: Floats
    layers: tuple[Layer, ...]
    readout: Floats
    positions: Floats | None
    names: tuple[str, ...]  #: one for each coordinate

    def __init__(
        self,
        task: Task,
        embedding: ArrayLike,
        layers: Iterable[Layer],
        readout: ArrayLike,
        *,
        positions: ArrayLike | None = None,
        names: Iterable[str] | None = None,
    ) -> None:
        check_task(task)
        table = as_weights(embedding, (len(task.alphabet), None), "the embedding")
        d, listed = table.shape[1], as_tuple(layers, "the layers")
        for index, layer in enumerate(listed):
            if not isinstance(layer, (SSM, Attention)) or layer.dimension != d:
                wanted = f"a hybrid.SSM or hybrid.Attention of dimension {d}"
                raise UhatError(f"layers[{index}] must be {wanted}, not {brief(layer)}")
        labels = tuple(f"x{k}" for k in range(d)) if names is None else as_tuple(names, "names")
        if len(labels) != d:
            raise UhatError(f"{d} coordinates need {d} names, not {len(labels)}")
        places = None if positions is None else as_weights(positions, (None, d), "`positions`")
        set_fields(self, task=task, embedding=table, layers=listed, positions=places, names=labels)
        set_fields(self, readout=as_weights(readout, table.shape, "the read-out"))

    @property
    def alphabet(self) -> Alphabet:
        """The task's tokens."""
        return self.task.alphabet

    def predict(self, tokens: WordLike) -> str:
        """Return the token that the weights answer at the input's last position.

        Raises `Undefined` if the task has no answer, UhatError for an unknown token, and
        BudgetExceeded for over 1,000,000 tokens.

        >>> hybrid.copy_model(3, "abc").predict("#3 a b c")
        'a'
        """
        word = as_word(tokens, self.alphabet, MAX_LENGTH)
        self.task.answer(word)
        last = self._outputs(encode(word, self.alphabet)[None])[0, -1]
        return self.alphabet[int(self._decode(last))]

    def predict_batch(self, batch: ArrayLike) -> Batch:
        """Return the answer at the last position of each row, as an index, or `UNDEFINED`.

        A batch is an array of indices into the alphabet, with a row for each input. Raises
        UhatError for anything else.

        >>> model = hybrid.copy_model(2, "ab")  # its alphabet is #1 #2 a b
        >>> model.predict_batch([[1, 2, 3], [2, 2, 2]]).tolist() == [2, hybrid.UNDEFINED]
        True
        """
        codes = self.task._as_batch(batch)
        rows = max(1, _TOKENS_AT_ONCE // codes.shape[1])
        parts = (codes[start : start + rows] for start in range(0, len(codes), rows))
        predicted = np.concatenate([self._decode(self._outputs(part)[:, -1]) for part in parts])
        return np.where(self.task._last_answers(codes) == UNDEFINED, UNDEFINED, predicted)

    def accuracy(self, batch: ArrayLike) -> float:
        """Return the share of right answers at the last position of a batch's inputs.

        Only inputs that have an answer count. Raises UhatError if none has one.

        >>> model = hybrid.copy_model(3, "abc")
        >>> model.accuracy(model.task.sample("mixed", length=8, count=20))
        1.0
        """
        return self.task._accuracy(batch, self.predict_batch)

    def run(self, tokens: WordLike) -> Run:
        """Return a `Run`: every vector, state and attention weight, and each position's answer.

        Raises UhatError for an empty input or an unknown token, and BudgetExceeded for over 5,000
        tokens.

        >>> hybrid.copy_model(2, "ab", relative=True).run("a #2 b a").predictions
        (None, 'a', '#2', 'b')
        """
        word = as_word(tokens, self.alphabet, MAX_RUN_LENGTH)
        if not word:
            raise UhatError("an input has at least one token")
        codes = encode(word, self.alphabet)[None]
        vectors, inner = [self._embed(codes)], []
        for layer in self.layers:
            x = vectors[-1]
            inner.append((layer.states(x) if isinstance(layer, SSM) else layer.weights(x))[0])
            vectors.append(layer(x))
        pairs = zip(self._decode(vectors[-1][0]), self.task.answers(codes)[0], strict=True)
        said = tuple(None if answer == UNDEFINED else self.alphabet[code] for code, answer in pairs)
        return Run(word, tuple(x[0] for x in vectors), tuple(inner), said)

    def stream(self) -> Stream:
        """Return a `Stream`, which takes one token at a time in memory that does not grow.

        Raises UhatError if the model has `positions`: a stream cannot know how far off its end is.
        A task that writes `solve` does keep the input, to say which prefixes have an answer.

        >>> stream = hybrid.copy_model(2, "ab", relative=True).stream()
        >>> [stream.read(token) for token in ["a", "#2", "b"]]
        [None, 'a', '#2']
        """
        if self.positions is not None:
            raise UhatError(
                "this model counts positions from the input's end, which a stream cannot know; "
                "use copy_model(..., relative=True)"
            )
        return Stream(self)

    def size(self) -> Size:
        """Return the dimension, parameters, states and window, counted from the weights.

        Raises UhatError if an SSM is not the first layer, and BudgetExceeded if it reaches over
        20,000 states.

        >>> hybrid.copy_model(4, "ab").size()
        Size(dimension=13, parameters=73, states=5, window=4)
        """
        arrays = [self.embedding, self.readout, *(w for x in self.layers for w in x._weights())]
        arrays += [] if self.positions is None else [self.positions]
        parameters = sum(int(np.count_nonzero(array)) for array in arrays)
        window = max((x.window for x in self.layers if isinstance(x, Attention)), default=0)
        return Size(len(self.names), parameters, self._count_states(), window)

    def _count_states(self) -> int:
        if any(isinstance(layer, SSM) for layer in self.layers[1:]):
            raise UhatError("states are counted only for an SSM that is the first layer")
        if not self.layers or not isinstance(ssm := self.layers[0], SSM):
            return 1
        places = np.zeros((1, len(self.names))) if self.positions is None else self.positions
        inputs = _distinct_to(ssm, self.embedding)[:, None] + _distinct_to(ssm, places)
        inputs = inputs.reshape(-1, len(self.names))
        states = [(0.0,) * len(ssm.A)]
        known = set(states)
        for state in states:
            _, following = ssm.step(inputs, np.array([state]))
            states += sorted(new := set(map(tuple, following.tolist())) - known)
            known |= new
            if len(known) > MAX_STATES:
                raise BudgetExceeded(f"the SSM reaches more than {MAX_STATES:,} states")
        return len(states)

    def _embed(self, codes: Batch) -> Floats:
        if codes.shape[1] > MAX_LENGTH:
            raise BudgetExceeded(f"an input is limited to {MAX_LENGTH:,} tokens; use `stream`")
        x: Floats = self.embedding[codes]
        if self.positions is not None:
            x += self.positions[np.arange(codes.shape[1])[::-1] % len(self.positions)]
        return x

    def _outputs(self, codes: Batch) -> Floats:
        x = self._embed(codes)
        for layer in self.layers:
            x = layer(x)
        return x

    def _decode(self, x: Floats) -> Batch:
        codes: Batch = (x @ self.readout.T).argmax(axis=-1)
        return codes

    def __repr__(self) -> str:
        kinds = ["SSM" if isinstance(x, SSM) else f"window {x.window}" for x in self.layers]
        return f"<hybrid of dimension {len(self.names)}: {', '.join(kinds)}>"


def _distinct_to(ssm: SSM, vectors: Floats) -> Floats:
    """One of each group of vectors that the SSM cannot tell apart."""
    seen = np.column_stack([vectors @ ssm.gate, vectors @ ssm.B.T])
    return vectors[np.unique(seen, axis=0, return_index=True)[1]]


class Stream:
    """A hybrid part of the way through an input. Make one with `Hybrid.stream`."""

    def __init__(self, model: Any) -> None:  # a Hybrid, or for `learn.TrainedStream` its model
        self._model, self._answer = model, model.task._reader()
        self._alphabet: Alphabet = model.task.alphabet
        self._index = {token: code for code, token in enumerate(self._alphabet)}
        self._kept: dict[int, Any] = {}  # by each layer

    def read(self, token: str) -> str | None:
        """Take the next token, and return the answer so far, or None while the task has none.

        Raises UhatError for a token that is not in the alphabet.

        >>> stream = hybrid.copy_model(2, "ab", relative=True).stream()
        >>> stream.read("b"), stream.read("#2")
        (None, 'b')
        """
        if not isinstance(token, str) or token not in self._index:
            raise UhatError(f"{brief(token)} is not in the alphabet {brief(list(self._index))}")
        best = self._step(code := self._index[token])
        return None if self._answer(code) == UNDEFINED else self._alphabet[best]

    def _step(self, code: int) -> int:
        x = self._model.embedding[[code]]
        for k, layer in enumerate(self._model.layers):
            x, self._kept[k] = layer.step(x, self._kept.get(k))
        return int(self._model._decode(x)[0])

    @property
    def memory(self) -> int:
        """How many numbers the layers are keeping: SSM states, and the inputs in each window."""
        return sum(kept.size for kept in self._kept.values())
