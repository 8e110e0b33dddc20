"""The transformer as a model: an embedding, layers, and an acceptance vector.

A UHAT, or unique-hard-attention transformer, first replaces each token by a vector. Its layers then
rewrite these vectors, one layer after another. At the end we take the vector at the first or the
last position, and accept the word if its dot product with the acceptance vector is positive. There
are no position embeddings: only masks and tie-breaking tell the model the order. All numbers are
exact fractions, so a tie is really a tie.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from uhatlib._support.argument_checks import as_tuple, set_fields
from uhatlib.affine import Affine, Number, Vector, as_embedding, as_vector, check_dense_size, dot
from uhatlib.errors import UhatError, brief
from uhatlib.model import MAX_TRACE_LENGTH, Model, check_at, check_trace_size
from uhatlib.trace import Row
from uhatlib.uhat import fast
from uhatlib.uhat.layers import Attention, Layer, ReLU, as_names
from uhatlib.words import Alphabet, Codes, Word, WordLike, as_word


@dataclass(frozen=True)
class Size:
    """A UHAT's size. In its `depth`, heads that could share one block count once."""

    layers: int  #: attention and ReLU layers; as in the paper, a ReLU layer has one coordinate
    heads: int  #: attention layers that read the attended vector
    width: int  #: the most coordinates that any vector has
    weights: int  #: non-zero numbers in the embedding, the maps, `accept` and the outputs
    bits: int  #: for each weight its sign, numerator, denominator, row and column; and each layer
    depth: int  #: the longest chain of heads, each reading the one before through non-zero weights


@dataclass(frozen=True, init=False, repr=False)
class UHAT(Model):
    """A unique-hard-attention transformer, with exact weights.

    `embedding` maps each token to its vector, so its keys are the alphabet, and `names` labels its
    coordinates. `layers` lists `Attention` and `ReLU` layers. A word is accepted when ⟨accept, v⟩ >
    0, where v is the last layer's vector at the position `at`, "first" or "last". By default that
    is the last, unless every head has the mask j>i, and so would see nothing there. `outputs`
    maps names to more vectors like `accept`. Each gives a bit at every position, which `trace`
    shows and `verify.counterexample` compares. Raises UhatError if the widths do not fit together.

    Here all scores tie, so each position reads the one before it:

    >>> zero = uhat.Affine.zero(1)
    >>> previous = uhat.Attention(zero, zero, uhat.Affine([[0, 1]]))
    >>> model = uhat.UHAT({"a": [1], "b": [0]}, [previous], accept=[1])
    >>> model.accepts("bab"), model.accepts("abb")
    (True, False)
    """

    alphabet: Alphabet
    _embedded: tuple[Vector, ...]
    layers: tuple[Layer, ...]
    accept: Vector
    at: str
    names: tuple[str, ...] | None
    _outputs: tuple[tuple[str, Vector], ...]

    def __init__(
        self,
        embedding: Mapping[str, Iterable[Number]],
        layers: Iterable[Layer],
        accept: Iterable[Number],
        at: str | None = None,
        names: Iterable[str] | None = None,
        outputs: Mapping[str, Iterable[Number]] | None = None,
    ) -> None:
        alphabet, embedded = as_embedding(embedding)
        width = len(embedded[0])
        set_fields(self, alphabet=alphabet, _embedded=embedded, layers=as_tuple(layers, "layers"))
        set_fields(self, accept=as_vector(accept, "the acceptance vector"))
        outputs = {} if outputs is None else outputs
        if not isinstance(outputs, Mapping) or not all(isinstance(n, str) and n for n in outputs):
            raise UhatError(f"the outputs are a dict from names to vectors, not {brief(outputs)}")
        pairs = tuple((name, as_vector(t, f"the output {name}")) for name, t in outputs.items())
        set_fields(self, names=as_names(names, width), _outputs=pairs)
        self._check_widths(width)
        if at is None:
            masks = {x.mask for x in self.layers if isinstance(x, Attention) and x.looks}
            at = "first" if masks == {"j>i"} else "last"
        check_at(at)
        set_fields(self, at=at)

    def _check_widths(self, width: int) -> None:
        for index, layer in enumerate(self.layers):
            where = f"layer {index + 1} (layers[{index}])"
            if isinstance(layer, Attention):
                if layer.A.inputs != width:
                    raise UhatError(f"{where} takes width {layer.A.inputs}, but receives {width}")
                width = layer.C.outputs
            elif not isinstance(layer, ReLU):
                raise UhatError(f"{where} must be a uhat.Attention or ReLU, not {brief(layer)}")
            elif layer.coordinate >= width:
                raise UhatError(f"{where} is {layer}, but the coordinates are 0 to {width - 1}")
        for name, vector in (("", self.accept), *self._outputs):
            if (n := len(vector)) != width:
                what = f"the output {name}" if name else "the acceptance vector"
                raise UhatError(f"{what} has length {n}, but the last layer gives width {width}")

    @property
    def embedding(self) -> dict[str, Vector]:
        """Each token's vector, in a new dict."""
        return dict(zip(self.alphabet, self._embedded, strict=True))

    @property
    def outputs(self) -> dict[str, Vector]:
        """Each named output's vector, in a new dict."""
        return dict(self._outputs)

    @cached_property
    def coordinates(self) -> tuple[tuple[str, ...], ...]:
        """The coordinates' names after the embedding (index 0) and after each layer.

        A layer without names keeps those before it, or numbers them if the width changes.
        """
        result = [self.names or _numbered(len(self._embedded[0]))]
        for layer in self.layers:
            names = result[-1]
            if isinstance(layer, Attention):
                width = layer.C.outputs
                names = layer.names or (names if width == len(names) else _numbered(width))
            result.append(names)
        return tuple(result)

    def vectors(self, word: WordLike) -> list[list[Vector]]:
        """Return each position's vector after the embedding (index 0) and after each layer.

        It takes a word, and raises the errors of `trace`.

        >>> uhat.UHAT({"a": [1], "b": [-1]}, [uhat.ReLU(0)], accept=[1]).vectors("ab")
        [[(1,), (-1,)], [(1,), (0,)]]
        """
        tokens = as_word(word, self.alphabet, MAX_TRACE_LENGTH)
        check_trace_size(sum(map(len, self.coordinates)), tokens)
        embedding = self.embedding
        result = [[embedding[token] for token in tokens]]
        for layer in self.layers:
            result.append(layer(result[-1]))
        return result

    def size(self) -> Size:
        """Return the size in layers, heads, width, non-zero weights, bits and depth.

        >>> uhat.UHAT({"a": [1], "b": [-1]}, [uhat.ReLU(0)], accept=[1]).size()
        Size(layers=1, heads=0, width=1, weights=3, bits=26, depth=0)
        """
        width = max(map(len, self.coordinates))
        weights = [weight for weight in self._numbers() if weight]
        address = max(width, len(self.alphabet)).bit_length() + (2 * width).bit_length()
        bits = sum(1 + w.numerator.bit_length() + w.denominator.bit_length() for w in weights)
        # A layer's own bits: its kind, mask and tie, and its width or its ReLU's coordinate.
        bits += address * len(weights) + (4 + width.bit_length()) * len(self.layers)
        heads = sum(isinstance(layer, Attention) and layer.looks for layer in self.layers)
        return Size(len(self.layers), heads, width, len(weights), bits, self._depth())

    def _depth(self) -> int:
        depths, deepest = [0] * len(self._embedded[0]), 0  # of each coordinate, and of any so far
        for layer in self.layers:
            if isinstance(layer, Attention):
                terms = zip(layer.A.rows, layer.A.bias, layer.B.rows, strict=True)
                # A term with no query, or with the same key everywhere, favours no position.
                scored = (k for a, bias, b in terms if b and (a or bias) for k, _ in (*a, *b))
                score = max((depths[k] for k in scored), default=0)
                inputs = depths + [1 + max(score, depth) for depth in depths]
                depths = [max((inputs[k] for k, _ in row), default=0) for row in layer.C.rows]
                deepest = max([deepest, *depths])
        return deepest

    def _numbers(self) -> Iterator[Number]:
        for vector in (*self._embedded, self.accept, *self.outputs.values()):
            yield from vector
        for affine in self._maps().values():
            yield from affine.bias
            yield from (weight for row in affine.rows for _, weight in row)

    def _maps(self) -> dict[str, Affine]:
        return {
            f"layers.{index}.{name}": getattr(layer, name)
            for index, layer in enumerate(self.layers)
            if isinstance(layer, Attention)
            for name in "ABC"
        }

    def dense(self, dtype: DTypeLike = object) -> dict[str, NDArray[Any]]:
        """Return a dict of all weights as numpy arrays: exact, or rounded if `dtype` is a float.

        The keys are "embedding" (a row a token), "layers.0.A.matrix", "layers.0.A.bias" and so on,
        "accept", and "outputs.NAME" for each output. Masks, ties and ReLUs have no weights: read
        them from `layers`. Raises UhatError for a `dtype` that is neither object nor a float type,
        and BudgetExceeded if the matrices have over 50,000,000 entries.

        >>> model = uhat.UHAT({"a": ["1/2"], "b": [-1]}, [], accept=[1])
        >>> model.dense(float)["embedding"].tolist()
        [[0.5], [-1.0]]
        """
        if np.dtype(dtype).kind not in "Of":
            raise UhatError(f"dtype must be object or a float type, not {np.dtype(dtype)}")
        maps = self._maps()
        check_dense_size(sum(affine.inputs * affine.outputs for affine in maps.values()))
        arrays: dict[str, object] = {"embedding": self._embedded}
        for name, affine in maps.items():
            arrays |= {f"{name}.matrix": affine.matrix, f"{name}.bias": affine.bias}
        arrays |= {"accept": self.accept} | {f"outputs.{name}": t for name, t in self._outputs}
        return {name: np.array(values, dtype) for name, values in arrays.items()}

    def __repr__(self) -> str:
        size = self.size()
        return (
            f"<UHAT: layers {size.layers:,}, heads {size.heads:,}, width {size.width:,}, "
            f"non-zero weights {size.weights:,}>"
        )

    def _accepts(self, codes: Codes) -> bool:
        (verdicts,) = fast.positive(self._embedded, self.layers, [self.accept], codes)
        return bool(verdicts[0 if self.at == "first" else -1])

    def _bits(self, codes: Codes, names: Iterable[str]) -> list[Any]:
        return fast.positive(self._embedded, self.layers, [self.outputs[n] for n in names], codes)

    def _rows(self, word: Word) -> list[Row]:
        """A row for each coordinate that a layer writes, and none for those that it only copies."""
        vectors, names = self.vectors(word), self.coordinates
        written: list[tuple[int, int, tuple[int | None, ...] | None]]
        written = [(0, k, None) for k in range(len(names[0]))]
        for number, layer in enumerate(self.layers, start=1):
            if isinstance(layer, ReLU):
                written.append((number, layer.coordinate, None))
                continue
            before = names[number - 1]
            targets = layer.targets(vectors[number - 1]) if layer.looks else None
            for k, (row, bias) in enumerate(zip(layer.C.rows, layer.C.bias, strict=True)):
                if any(source >= len(before) for source, _ in row):
                    written.append((number, k, targets))
                elif bias or [(before[s], weight) for s, weight in row] != [(names[number][k], 1)]:
                    written.append((number, k, None))
        rows = [
            Row(names[number][k], tuple(v[k] for v in vectors[number]), targets, number)
            for number, k, targets in written
            if names[number][k]  # padding has no name
        ]
        readouts = (*self._outputs, ("⟨t, v⟩ > 0", self.accept))
        return rows + [Row(n, tuple(int(dot(t, v) > 0) for v in vectors[-1])) for n, t in readouts]


def _numbered(width: int) -> tuple[str, ...]:
    return tuple(f"x{k}" for k in range(width))
