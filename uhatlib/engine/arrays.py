"""What the searches do to numpy arrays: exact arithmetic, grouping, and packing into bits."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from uhatlib._support.equal_rows import Classes, classify
from uhatlib.boolean.nodes import Node
from uhatlib.engine.signals import operation

Array = NDArray[Any]

WORD_BITS = 62


def integers(values: Sequence[int]) -> Array:
    """An array of the narrowest type that holds the values, which may be Python's own integers."""
    return np.array(values, _type_for(max(map(abs, values))))


def compute(node: Node, args: Sequence[Array]) -> Array:
    """Apply the node's position-wise operator, in a type wide enough for its result."""
    if node.op in ("+", "*", "affine"):
        largest = (max(1, int(arg.max()), -int(arg.min())) for arg in args)
        bound = operation(node.op, node.label and tuple(map(abs, node.label)))(*largest)
        args = [arg.astype(_type_for(bound), copy=False) for arg in args]
    result: Array = operation(node.op, node.label)(*args)
    return result.astype(np.int8) if node.op == "positive" else result


def _type_for(bound: int) -> np.dtype[Any]:
    return np.min_scalar_type(-bound - 1)


def in_order(columns: Iterable[Array], rows: int) -> Classes:
    """Group equal rows, and number the groups in the order of their first rows."""
    of, members = classify(columns, rows)
    order = np.argsort(members)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    return Classes(rank[of], members[order])


def whole_rows(rows: Array) -> Classes:
    """As `in_order`, for the rows of a matrix, which may be long."""
    known: dict[bytes, int] = {}
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0].tolist()
    of = np.array([known.setdefault(row, len(known)) for row in as_bytes], np.intp)
    return Classes(of, np.maximum.accumulate(of).searchsorted(np.arange(len(known))))


def small_rows(columns: Sequence[Array]) -> tuple[Array, list[tuple[int, ...]]] | None:
    """If the columns' values fit one byte together: each row's number, and the distinct rows."""
    ranges = [range(int(column.min()), int(column.max()) + 1) for column in columns[:9]]
    if len(columns) > 8 or prod(each.stop - each.start for each in ranges) > 256:
        return None
    code = np.zeros((), np.uint8)
    for column, values in zip(columns, ranges, strict=True):
        code = code * np.uint8(len(values) % 256) + (column - values.start).astype(np.uint8)
    everything = code.tobytes()
    rows = {k: row for k, row in enumerate(product(*ranges)) if k in everything}
    numbers = np.searchsorted(list(rows), range(256)).astype(np.uint8)
    return look_up(numbers, code), list(rows.values())


def look_up(table: Array, places: Array) -> Array:
    """`table[places]`. For bytes, this spares numpy a copy of the places, eight times as large."""
    if table.nbytes != len(table) or places.dtype != np.uint8:
        return table.take(places, axis=0)
    found = bytearray(np.ascontiguousarray(places).data).translate(table.tobytes().ljust(256)[:256])
    return np.frombuffer(found, table.dtype).reshape(places.shape + table.shape[1:])


def grouped(owner: Array, owners: int) -> tuple[Array, Array]:
    """Items sorted by owner, and bounds: owner k has `order[bounds[k]:bounds[k + 1]]`."""
    bounds = np.zeros(owners + 1, np.intp)
    np.cumsum(np.bincount(owner, minlength=owners), out=bounds[1:])
    return np.argsort(owner, kind="stable"), bounds


class Field(NamedTuple):
    """Some bits of a key. A key is a row of 64-bit words."""

    word: int
    shift: int
    mask: int

    def read(self, keys: Array) -> Array:
        codes: Array = keys[..., self.word] >> self.shift & self.mask
        return codes.astype(np.intp, copy=False)

    @property
    def place(self) -> int:
        """The shift when the whole key is one Python integer."""
        return WORD_BITS * self.word + self.shift


class KeyLayout:
    """Hands out fields, so that a whole state packs into one key."""

    def __init__(self) -> None:
        self.words, self._used = 1, 0

    def add(self, codes: int) -> Field:
        bits = (codes - 1).bit_length()
        if self._used + bits > WORD_BITS:
            self.words, self._used = self.words + 1, 0
        self._used += bits
        return Field(self.words - 1, self._used - bits, (1 << bits) - 1)

    @property
    def bound(self) -> int:
        """A number above every key."""
        return 1 << (WORD_BITS * (self.words - 1) + self._used)


def pack(contents: Iterable[tuple[Field, Array]], words: int, shape: tuple[int, ...]) -> Array:
    """Keys with the given codes in their fields. The codes broadcast to `shape`."""
    # Small arrays first, so that few operations have the full size.
    parts: list[Any] = [np.int64(0)] * words
    for field, codes in sorted(contents, key=lambda content: content[1].size):
        parts[field.word] = parts[field.word] | codes.astype(np.int64, copy=False) << field.shift
    keys = np.empty((*shape, words), np.int64)
    for word, part in enumerate(parts):
        keys[..., word] = part
    return keys


def cost(operations: int, size: int) -> int:
    """The steps that so many numpy operations take on arrays of this size."""
    return operations + operations * size // 800


def cost_on(arrays: Iterable[Array], operations: int, steps_each: float) -> int:
    """As `cost`, for each array. One of Python's own integers takes `steps_each` for an entry."""
    return sum(
        int(steps_each * a.size) if a.dtype == object else cost(operations, a.size) for a in arrays
    )
