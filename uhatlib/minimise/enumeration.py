"""Bottom-up enumeration of formulas by size, which keeps the first for each truth vector.

That loses nothing. Put the kept formula in place of a subformula with the same vector: the whole
formula's vector stays as it was, and its size does not grow.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product
from typing import Any

from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom
from uhatlib.budget import Meter, Tally
from uhatlib.ltl.operators import ARITIES
from uhatlib.minimise.index import VectorIndex
from uhatlib.minimise.sample import DOING, Sample
from uhatlib.words import Alphabet

# A formula, not yet built: a leaf, the vector of a kept formula, or an operator with its arguments.
Plan = Node | int | tuple[Any, ...]

SYMMETRIC = frozenset({"&", "|", "<->"})
OPERATORS = {"past": "YPHS", "future": "XFGU", "all": "YPHSXFGU"}
_BATCH = 500


class Enumeration:
    """`levels[n]` has the vectors whose smallest formula has n nodes."""

    def __init__(self, sample: Sample, alphabet: Alphabet, operators: str, meter: Meter) -> None:
        self.sample, self.meter, self._tally = sample, meter, Tally(meter, DOING)
        ops = ["!", "&", "|", "->", *OPERATORS[operators], "<->"]
        self.unary = [op for op in ops if ARITIES[op] == 1]
        self.binary = [op for op in ops if ARITIES[op] == 2]
        self._plans: dict[int, Plan] = {}
        for leaf in (TRUE, FALSE, *map(atom, alphabet)):
            self._plans.setdefault(sample.vectors(leaf, meter)[leaf], leaf)
        self.levels = [VectorIndex(level, sample.width, meter) for level in ([], [*self._plans])]

    def grow(self) -> None:
        """Add the next size. If this is interrupted, the enumeration stays as it was."""
        plans, new = self._plans, dict[int, Plan]()
        for op, arguments in self._applications(len(self.levels)):
            apply, rest = self.sample.apply[op], iter(arguments)
            while batch := list(islice(rest, _BATCH)):
                self.meter.spend(len(batch) * self.sample.cost * (3 if op in "UFG" else 1), DOING)
                before = len(new)
                for args in batch:
                    if (vector := apply(*args)) not in plans and vector not in new:
                        new[vector] = (op, *args)
                self._tally.add((len(new) - before) * (200 + self.sample.width // 2), states=0)
        plans.update(new)
        self.levels.append(VectorIndex(list(new), self.sample.width, self.meter))

    def _applications(self, size: int) -> Iterator[tuple[str, Iterable[tuple[int, ...]]]]:
        for op in self.unary:
            yield op, zip(self.levels[size - 1].vectors)
        for op, left in product(self.binary, range(1, size - 1)):
            right = size - 1 - left
            lefts, rights = (self.varying(self.levels[n].vectors) for n in (left, right))
            if op not in SYMMETRIC or left < right:
                yield op, product(lefts, rights)
            elif left == right:
                yield op, combinations(lefts, 2)

    def varying(self, vectors: list[int]) -> list[int]:
        """No smallest formula has a constant beside a binary operator: `true S x` is `P x`."""
        ones = self.sample.ones
        return [vector for vector in vectors if vector and vector != ones]

    def build(self, plan: Plan) -> Node:
        """This recurses, but no deeper than the size that a search can reach."""
        if isinstance(plan, int):
            return self.build(self._plans[plan])
        return plan if isinstance(plan, Node) else Node(plan[0], *map(self.build, plan[1:]))
