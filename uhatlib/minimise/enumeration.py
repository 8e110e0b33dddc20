"""Bottom-up enumeration of formulas by size, which keeps the first for each truth vector.

That loses nothing. Put the kept formula in place of a subformula with the same vector: the whole
formula's vector stays as it was, and its size does not grow.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from uhatlib._support.bit_rows import pack
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom
from uhatlib.budget import Meter, Tally
from uhatlib.ltl.operators import ARITIES
from uhatlib.minimise.goals import Goal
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


class VectorIndex:
    """Many truth vectors, with an index to find the few that meet a goal.

    A set of the vectors is an integer with a bit for each, so one `&` tests a position of them all.
    Look at any vector still in the set, find a position where it misses the goal, and strike out
    all that miss it there. A dozen such steps usually empty a set of a hundred thousand.
    """

    def __init__(self, vectors: list[int], width: int, meter: Meter) -> None:
        self.vectors, self._meter = vectors, meter
        self._all, self._bytes = (1 << len(vectors)) - 1, (width + 7) // 8
        self._table = np.empty((0, self._bytes), np.uint8)
        self._columns: dict[int, tuple[int, int]] = {}

    def narrow(self, goal: Goal, among: int | None = None) -> int:
        """A set that has all that meet the goal. Its last member does, and some others may not."""
        found = self._all if among is None else among
        vectors, columns = self.vectors, self._columns
        yes, cared, steps = goal[0], goal[0] | goal[1], 0
        while found:
            vector = vectors[found.bit_length() - 1]
            if not (missed := (vector ^ yes) & cared):
                break
            # Alternate between the two ends, since the positions of one word are much alike.
            position = (missed if steps & 1 else missed & -missed).bit_length() - 1
            found &= (columns.get(position) or self._column(position))[vector >> position & 1]
            steps += 1
        self._meter.spend(2 + steps * (20_000 + len(vectors) + 10 * self._bytes) // 30_000, DOING)
        return found

    def meeting(self, goal: Goal, among: int | None = None) -> list[int]:
        """The vectors that meet the goal, in their order."""
        if not (found := self.narrow(goal, among)):
            return []
        data = np.frombuffer(found.to_bytes((found.bit_length() + 7) // 8, "little"), np.uint8)
        places = np.flatnonzero(np.unpackbits(data, bitorder="little").view(np.bool_)).tolist()
        self._meter.spend(6 + len(data) // 300 + len(places) * (400 + self._bytes) // 1_500, DOING)
        yes, cared = goal[0], goal[0] | goal[1]
        return [v for v in map(self.vectors.__getitem__, places) if v & cared == yes]

    def last(self, goal: Goal) -> int | None:
        """The last vector that meets the goal, if one does."""
        found = self.narrow(goal)
        return self.vectors[found.bit_length() - 1] if found else None

    def _column(self, position: int) -> tuple[int, int]:
        """The set of vectors that hold at the position, and the set of those that fail."""
        if not len(self._table):
            self._meter.spend(len(self.vectors) * (50 + self._bytes) // 300, DOING)
            data = b"".join(vector.to_bytes(self._bytes, "little") for vector in self.vectors)
            self._table = np.frombuffer(data, np.uint8).reshape(-1, self._bytes)
        self._meter.spend(6 + len(self.vectors) // 200, DOING)
        holding = pack(self._table[:, position // 8] & 1 << position % 8 != 0)
        self._columns[position] = holding, holding ^ self._all
        return self._columns[position]
