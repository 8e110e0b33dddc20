"""The two ways in which a query ranks keys: a transformer's dot product, and a program's test.

Called with the keys, a score gives a function from a query to each key's score, or to None if that
key is not allowed. `pairs` does the same on arrays, for each query with the key in its place.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uhatlib._support.bit_rows import BitRows, pack
from uhatlib.boolean import logic
from uhatlib.boolean.nodes import Node, Table, to_table

Row = tuple[int, ...]
Columns = Sequence[NDArray[Any]]


@dataclass(frozen=True)
class Dot:
    steps = 0  # for each query, beyond those for its keys

    def __call__(self, keys: Sequence[Row]) -> Callable[[Row], Sequence[int | None]]:
        return lambda query: [sum(map(operator.mul, query, key)) for key in keys]

    def pairs(self, queries: Columns, keys: Columns) -> tuple[Any, Any]:
        """The scores, and where the key is allowed."""
        wide = object if any(column.itemsize > 2 for column in (*queries, *keys)) else np.int64
        products = (q.astype(wide) * k.astype(wide) for q, k in zip(queries, keys, strict=True))
        return sum(products), True


@dataclass(frozen=True)
class Match:
    """Allows the keys for which a Boolean frame holds, and prefers none of them.

    The atom (side, k, values) says that entry k of the query, for side "i", or of the key, for
    "j", is in a set of values. The set is a row of bits.
    """

    frame: Node
    values: int  # above every entry

    @cached_property
    def _table(self) -> Table:
        return to_table(self.frame)

    @property
    def steps(self) -> int:
        return len(self._table)

    def __call__(self, keys: Sequence[Row]) -> Callable[[Row], Sequence[int | None]]:
        # All keys at once: bit k of a truth value is for key k.
        true, columns = (1 << len(keys)) - 1, np.array(keys, np.intp).T
        atoms = (label for op, label, _ in self._table if op == "atom" and label[0] == "j")
        of_keys = {label: pack(self._test(label, columns)) for label in atoms}

        def scores(query: Row) -> list[int | None]:
            truths: list[int] = []
            for op, label, args in self._table:
                if op != "atom":
                    truths.append(logic.connect(op, [truths[k] for k in args], true))
                elif label[0] == "i":
                    truths.append(true * (label[2] >> query[label[1]] & 1))
                else:
                    truths.append(of_keys[label])
            return [0 if bit == "1" else None for bit in reversed(f"{truths[-1]:0{len(keys)}b}")]

        return scores

    def pairs(self, queries: Columns, keys: Columns) -> tuple[Any, Any]:
        sides = {"i": queries, "j": keys}
        return 0, logic.evaluate(self.frame, lambda a: self._test(a, sides[a[0]]), True)

    def _test(self, label: tuple[str, int, int], columns: Any) -> Any:
        return BitRows(self.values).unpack(label[2]).take(columns[label[1]])


Score = Dot | Match
dot = Dot()
