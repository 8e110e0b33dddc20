"""A UHAT on a long word.

However long the word, a layer holds few distinct vectors. So we keep them in a table, do the exact
arithmetic there, and store for each position only its row. Attention alone touches the positions.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from uhatlib._support.equal_rows import Classes, classify
from uhatlib.affine import Affine, Vector
from uhatlib.errors import BudgetExceeded
from uhatlib.uhat import envelope, targets
from uhatlib.uhat.columns import Column, Integers, combine, integer_type
from uhatlib.uhat.layers import Attention, Layer, ReLU
from uhatlib.uhat.targets import Indices
from uhatlib.words import Codes

MAX_SCORES = 1_000_000_000  # distinct queries times distinct keys, in one layer
_SCORES_A_TOKEN = 200  # beyond this, `envelope` is quicker than trying them all
_FEW_ROWS = 1_000

Factor = tuple[Column, Column]  # one dimension of the query and of the key


def positive(
    embedded: Sequence[Vector], layers: Sequence[Layer], readouts: Sequence[Vector], codes: Codes
) -> list[Integers]:
    """For each readout and position, whether the dot product with the last vector is positive."""
    table = _Table(embedded, codes)
    for layer in layers:
        if isinstance(layer, ReLU):
            column = table.columns[layer.coordinate]
            table.columns[layer.coordinate] = column.holding(np.maximum(column.numerators, 0))
        else:
            attended = table.attend(layer) if layer.looks else []
            table.columns = table.apply(layer.C, attended)
    return [(column.numerators > 0)[table.row_at] for column in table.apply(Affine(readouts))]


class _Table:
    """The vectors that occur, coordinate by coordinate, and each position's row among them."""

    def __init__(self, embedded: Sequence[Vector], codes: Codes) -> None:
        self.columns = [Column.of(numbers) for numbers in zip(*embedded, strict=True)]
        present, self.row_at = _renumber(codes, len(embedded))
        self._keep(present)

    def _keep(self, rows: Indices) -> None:
        self.columns = [column.holding(column.numerators[rows]) for column in self.columns]
        self.height = len(rows)

    def _classify(self, columns: Sequence[Column]) -> Classes:
        return classify((column.numerators for column in columns), self.height)

    def apply(self, affine: Affine, attended: Sequence[Column] = ()) -> list[Column]:
        inputs = [*self.columns, *attended]
        outputs = zip(affine.rows, affine.bias, strict=True)
        return [combine(row, bias, inputs, self.height) for row, bias in outputs]

    def attend(self, layer: Attention) -> list[Column]:
        """Split the rows by what their positions attend to, and return the attended vectors."""
        width = len(self.columns)
        if self.height > max(_FEW_ROWS, len(self.row_at) // 2):
            return self._attend_ungrouped(layer)
        read = {k - width for row in layer.C.rows for k, _ in row if k >= width}
        kept = {k for row in layer.C.rows for k, _ in row if k < width}
        own = self._classify([self.columns[k] for k in kept])
        seen = self._classify([self.columns[k] for k in read])
        nothing = len(seen.members)  # one more class, for the zero vector of an empty mask

        pairs = seen.of[self.row_at][chosen := self._targets(layer)].astype(np.int64, copy=False)
        pairs[chosen < 0] = nothing
        del chosen
        pairs += (own.of.astype(np.int64) * (nothing + 1))[self.row_at]
        occurring, self.row_at = _renumber(pairs, len(own.members) * (nothing + 1))

        own_class, seen_class = np.divmod(occurring, nothing + 1)
        attended = [
            column.holding(np.append(column.numerators[seen.members], 0)[seen_class])
            if k in read
            else column
            for k, column in enumerate(self.columns)
        ]
        self._keep(own.members[own_class])
        return attended

    def _attend_ungrouped(self, layer: Attention) -> list[Column]:
        """Where most positions differ, grouping them costs more than it saves."""
        self._keep(self.row_at)
        self.row_at = np.arange(self.height)
        chosen = self._targets(layer)
        return [column.holding(np.append(column.numerators, 0)[chosen]) for column in self.columns]

    def _targets(self, layer: Attention) -> Indices:
        factors = _factors(self.apply(layer.A), self.apply(layer.B))
        queries, keys = (self._classify([pair[side] for pair in factors]) for side in (0, 1))
        query_rows, key_rows = _in_integers(factors, queries.members, keys.members)
        scores, key_at = len(query_rows) * len(key_rows), keys.of[self.row_at]
        query_at = queries.of[self.row_at] if len(query_rows) > 1 else None
        if len(factors) <= 2 and scores > min(_SCORES_A_TOKEN * len(key_at), MAX_SCORES):
            queries_at, keys_at = query_rows[queries.of[self.row_at]], key_rows[key_at]
            return envelope.find(layer.mask, layer.tie, queries_at.T, keys_at.T)
        if scores > MAX_SCORES:
            raise BudgetExceeded(
                f"a layer has {len(query_rows):,} distinct queries and {len(key_rows):,} distinct "
                f"keys on this word; for a score of more than two dimensions, their product is "
                f"limited to {MAX_SCORES:,}"
            )
        return targets.find(
            layer.mask, layer.tie, query_at, key_at, lambda q: key_rows @ query_rows[q]
        )


def _factors(queries: Sequence[Column], keys: Sequence[Column]) -> list[Factor]:
    """Few products whose sum ranks the keys as the score does."""
    # A key that is the same everywhere adds the same to every score.
    pairs = zip(queries, keys, strict=True)
    varying = [(q, k) for q, k in pairs if q.bound and not k.is_constant()]
    fixed = [(q, k) for q, k in varying if q.is_constant()]
    factors = [(q, k) for q, k in varying if not q.is_constant()]
    if fixed:  # these make one key between them
        height = len(keys[0].numerators)
        weights = tuple(enumerate(Fraction(int(q.numerators[0]), q.denominator) for q, _ in fixed))
        total = combine(weights, 0, [k for _, k in fixed], height)
        factors.append((combine((), 1, [], height), total))
    return factors


def _in_integers(
    factors: Sequence[Factor], queries: Indices, keys: Indices
) -> tuple[Integers, Integers]:
    """Those rows of the queries and the keys, with at least two columns."""
    # Scaling every score by one positive number changes no choice, and clears the fractions.
    common = math.lcm(*(q.denominator * k.denominator for q, k in factors))
    scales = [common // (q.denominator * k.denominator) for q, k in factors]
    bound = sum(s * q.bound * max(1, k.bound) for s, (q, k) in zip(scales, factors, strict=True))
    width, kind = max(2, len(factors)), integer_type(bound)
    query_rows, key_rows = (np.zeros((len(rows), width), kind) for rows in (queries, keys))
    for dimension, (query, key) in enumerate(factors):
        query_rows[:, dimension] = query.numerators[queries]
        query_rows[:, dimension] *= scales[dimension]
        key_rows[:, dimension] = key.numerators[keys]
    return query_rows, key_rows


def _renumber(codes: Indices, limit: int) -> tuple[Indices, Indices]:
    """The codes below `limit` that occur, and each position's index among them."""
    if limit > 4 * len(codes):
        occurring, index = np.unique(codes, return_inverse=True)
        return occurring, index
    occurs = np.zeros(limit, np.bool_)
    occurs[codes] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]
