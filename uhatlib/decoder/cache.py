"""The KV cache: what a head keeps, so that a new token costs one position's work.

Under the mask j ≤ i, a new token changes nothing before it. So a head stores each position's key
and value once, and scores all the keys against the new query in one product. If the query is the
same as the last, so are the old scores, and only the new key can change the winner.
"""

import math
from collections.abc import Sequence

import numpy as np

from uhatlib.affine import Number, Vector, dot
from uhatlib.decoder.layers import Head, divided, total
from uhatlib.uhat.columns import Integers, integer_type


class CachedHead:
    """Call it on each position's vector in turn. It returns what the head fetches there."""

    def __init__(self, head: Head) -> None:
        self._head = head
        self._keys: Integers = np.zeros((head.key.outputs, 16), np.int64)  # a column for each j
        self._largest = 1  # no entry of a key is larger in magnitude
        self._values: list[Vector] = []
        # The last query, its best score, and the sum and the number of the values that it attended.
        self._query: Vector = ()
        self._best: Number = 0
        self._total: Vector = ()
        self._count = 0

    def __call__(self, vector: Sequence[Number]) -> Vector:
        head = self._head
        query, key, value = head.query(vector), head.key(vector), head.value(vector)
        self._store(key, value)
        if query != self._query:
            self._search(query)
        elif (score := dot(query, key)) > self._best:
            self._best, self._total, self._count = score, value, 1
        elif score == self._best and head.tie == "rightmost":
            self._total, self._count = value, 1
        elif score == self._best and head.tie == "average":
            self._total, self._count = total([self._total, value]), self._count + 1
        return divided(self._total, self._count)

    def _store(self, key: Vector, value: Vector) -> None:
        if len(self._values) == self._keys.shape[1]:
            self._keys = np.hstack([self._keys, self._keys])  # room for as many again
        self._largest = max(self._largest, *(abs(x.numerator) for x in key))
        if any(x.denominator > 1 for x in key) or integer_type(self._largest) is object:
            self._keys = self._keys.astype(object, copy=False)
        self._keys[:, len(self._values)] = key
        self._values.append(value)

    def _search(self, query: Vector) -> None:
        scale = math.lcm(*(x.denominator for x in query))  # scaling a query changes no winner
        whole = [int(x * scale) for x in query]
        kind = integer_type(self._largest * sum(map(abs, whole)))
        scores = np.array(whole, kind) @ self._keys[:, : len(self._values)]
        best = np.flatnonzero(scores == scores.max())
        attended = {"leftmost": best[:1], "rightmost": best[-1:], "average": best}[self._head.tie]
        self._query, self._best = query, dot(query, tuple(self._keys[:, best[0]].tolist()))
        self._total, self._count = total(self._values[j] for j in attended.tolist()), len(attended)
