"""The RNN as a model: an embedding, one step, a start vector and an acceptance vector."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import floor

from uhatlib._support.argument_checks import as_tuple, set_fields, whole_number
from uhatlib.affine import Affine, Number, Vector, as_embedding, as_vector, dot
from uhatlib.errors import UhatError, brief
from uhatlib.model import MAX_TRACE_LENGTH, Model, check_trace_size
from uhatlib.rnn.fast import Stepper
from uhatlib.trace import Row
from uhatlib.words import Alphabet, Codes, Word, WordLike, as_word

MAX_PRECISION = 10_000


@dataclass(frozen=True)
class Size:
    """An RNN's size."""

    dimension: int  #: d, the state's coordinates
    precision: int  #: k, the bits of each
    state_bits: int  #: k · d
    weights: int  #: non-zero numbers in the embedding, the step, and the two vectors
    bits: int  #: each weight as in a UHAT; and the state bits, as the paper counts k in unary


@dataclass(frozen=True, init=False, repr=False)
class RNN(Model):
    """A recurrent network whose state is a vector of whole numbers, each of `precision` bits.

    The state x begins as `start`, and reads a token by x ← clip(⌊step(x, embedding[token])⌋). A
    word is accepted if ⟨accept, x⟩ > 0 at its end.

    `step` takes the state followed by the token's vector. `clip` keeps each coordinate between 0
    and 2^precision − 1, so it is a ReLU that saturates. Any other fixed-point grid is this one with
    the weights rescaled. The keys of `embedding` are the alphabet, and `names` labels the state's
    coordinates.

    Raises UhatError if the widths do not fit together or `start` is off the grid, and
    BudgetExceeded for a precision above 10,000. This one counts a's, up to 3:

    >>> count = rnn.RNN({"a": [1], "b": [0]}, rnn.Affine([[1, 1]]), [0], [1], precision=2)
    >>> count.trace("abaaa")["x0"]
    (1, 1, 2, 3, 3)
    """

    alphabet: Alphabet
    _embedded: tuple[Vector, ...]
    step: Affine
    start: tuple[int, ...]
    accept: Vector
    precision: int
    names: tuple[str, ...]
    at = "last"

    def __init__(
        self,
        embedding: Mapping[str, Iterable[Number]],
        step: Affine,
        start: Iterable[Number],
        accept: Iterable[Number],
        precision: int,
        names: Iterable[str] | None = None,
    ) -> None:
        alphabet, embedded = as_embedding(embedding)
        if not isinstance(step, Affine):
            raise UhatError(f"the step must be an rnn.Affine(matrix, bias), not {brief(step)}")
        precision = whole_number(precision, "the precision", least=1, limit=MAX_PRECISION)
        numbered = (f"x{k}" for k in range(step.outputs))
        set_fields(self, alphabet=alphabet, _embedded=embedded, step=step, precision=precision)
        set_fields(self, start=as_vector(start, "the start vector"))
        set_fields(self, accept=as_vector(accept, "the acceptance vector"))
        set_fields(self, names=as_tuple(numbered if names is None else names, "the names"))
        self._check()

    def _check(self) -> None:
        d, width = self.step.outputs, len(self._embedded[0])
        if self.step.inputs != d + width:
            raise UhatError(
                f"the step has {d} rows, so it needs {d} columns for the state and {width} "
                f"for the token's vector, not {brief(self.step.inputs)} in all"
            )
        for what in ("start", "accept", "names"):
            if (length := len(getattr(self, what))) != d:
                raise UhatError(f"`{what}` has length {length}, but the step has {d} rows")
        for value in self.start:
            if self._rounded(value) != value:
                raise UhatError(
                    f"the start vector holds {brief(value)}, but with precision {self.precision} "
                    f"a coordinate is a whole number from 0 to {brief(2**self.precision - 1)}"
                )
        if not all(isinstance(name, str) and name for name in self.names):
            raise UhatError(f"the names must be non-empty strings: {brief(self.names)}")
        if len(set(self.names)) < d:
            raise UhatError(f"two coordinates have the same name: {brief(self.names)}")

    @property
    def embedding(self) -> dict[str, Vector]:
        """Each token's vector, in a new dict."""
        return dict(zip(self.alphabet, self._embedded, strict=True))

    def vectors(self, word: WordLike) -> list[tuple[int, ...]]:
        """Return the state before the word (index 0) and after each token.

        It raises the errors of `trace`.

        >>> count = rnn.RNN({"a": [1], "b": [0]}, rnn.Affine([[1, 1]]), [0], [1], precision=2)
        >>> count.vectors("aba")
        [(0,), (1,), (1,), (2,)]
        """
        tokens = as_word(word, self.alphabet, MAX_TRACE_LENGTH)
        check_trace_size(self.step.outputs + sum(map(len, self.step.rows)), tokens)
        embedding, states = self.embedding, [self.start]
        for token in tokens:
            exact = self.step((*states[-1], *embedding[token]))
            states.append(tuple(map(self._rounded, exact)))
        return states

    def _rounded(self, value: Number) -> int:
        return min(max(floor(value), 0), (1 << self.precision) - 1)

    def size(self) -> Size:
        """Return the size of the state, and of the weights.

        >>> count = rnn.RNN({"a": [1], "b": [0]}, rnn.Affine([[1, 1]]), [0], [1], precision=2)
        >>> count.size().state_bits, count.size().weights
        (2, 4)
        """
        entries = (weight for row in self.step.rows for _, weight in row)
        numbers = chain(*self._embedded, entries, self.step.bias, self.start, self.accept)
        weights = [weight for weight in numbers if weight]
        d, k = self.step.outputs, self.precision
        address = max(d, len(self.alphabet)).bit_length() + self.step.inputs.bit_length()
        bits = sum(1 + w.numerator.bit_length() + w.denominator.bit_length() for w in weights)
        return Size(d, k, k * d, len(weights), bits + address * len(weights) + k * d)

    def __repr__(self) -> str:
        size = self.size()
        return (
            f"<RNN: dimension {size.dimension:,}, precision {size.precision:,}, "
            f"non-zero weights {size.weights:,}>"
        )

    @cached_property
    def _stepper(self) -> Stepper:
        return Stepper(self._embedded, self.step, self.start, self.accept, self.precision)

    def _accepts(self, codes: Codes) -> bool:
        return self._stepper.accepts(codes)

    def _rows(self, word: Word) -> list[Row]:
        states = self.vectors(word)[1:]
        rows = [Row(name, tuple(x[k] for x in states)) for k, name in enumerate(self.names)]
        return [*rows, Row("⟨t, x⟩ > 0", tuple(int(dot(self.accept, x) > 0) for x in states))]
