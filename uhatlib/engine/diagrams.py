"""Decision diagrams: functions of many-valued variables, as shared decision trees.

A diagram is known by its number. It is a leaf with a value, or asks for one variable and has a
child for each answer. Along a path the variables rise, so equal functions get the same number.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from uhatlib.budget import Meter

LEAF = sys.maxsize  # stands for a leaf's variable, and is above all real ones

_DOING = "working out what each head can see"

Together = tuple[int, ...]  # diagrams that are walked side by side
Memo = dict[Together, int]


class Diagrams:
    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.variable: list[int] = []
        self.children: list[tuple[int, ...]] = []
        self.value: list[Any] = []
        self.support: list[int] = []  # bit v is set if the function depends on variable v
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._bytes = self._largest_walk = 0

    def leaf(self, value: Hashable) -> int:
        number = self._numbers.get((LEAF, value))
        return self._add(LEAF, value, (), 0) if number is None else number

    def node(self, variable: int, children: tuple[int, ...]) -> int:
        number = self._numbers.get((variable, children))
        if number is not None:
            return number
        distinct, support = set(children), 1 << variable
        if len(distinct) == 1:
            return children[0]
        for child in distinct:
            support |= self.support[child]
        return self._add(variable, children, children, support)

    def _add(self, variable: int, content: Hashable, children: Together, support: int) -> int:
        number = self._numbers[variable, content] = len(self.variable)
        self.variable.append(variable)
        self.children.append(children)
        self.value.append(None if children else content)
        self.support.append(support)
        self._bytes += 500 + 8 * len(children)  # with the memo of the walk that made it
        if not number % 1024 or len(children) > 256:
            self.meter.hold(0, self._bytes, _DOING)
        if not number % 1024:
            self.meter.spend(6 * 1024, _DOING)
        return number

    def table(self, variable: int, values: Iterable[Hashable]) -> int:
        """The function of one variable that has these values."""
        return self.node(variable, tuple(map(self.leaf, values)))

    def _branches(self, diagrams: Together) -> tuple[int, list[Together]]:
        """The first variable that any of the diagrams asks for, and where each answer leads."""
        variables, children = self.variable, self.children
        first = min(map(variables.__getitem__, diagrams))
        rows = [children[x] if variables[x] == first else repeat(x) for x in diagrams]
        branches = list(zip(*rows, strict=False))
        self.meter.spend(6 + len(branches) // 3, _DOING)
        return first, branches

    def _hold_walk(self, places: int, start: Together) -> None:
        """A walk may visit far more places than its result has nodes."""
        if (size := places * (150 + 8 * len(start))) > self._largest_walk:
            self.meter.hold(0, self._bytes + size, _DOING)
            self._largest_walk = size + 100_000

    def build(
        self, start: Together, settle: Callable[..., int | None], memo: Memo | None = None
    ) -> int:
        """Walk diagrams side by side until `settle` gives a result, and join the results."""
        done: Memo = {} if memo is None else memo
        stack: list[tuple[Together, int, list[Together]]] = [(start, 0, [])]
        while stack:
            here, variable, branches = stack.pop()
            if branches:
                done[here] = self.node(variable, tuple(map(done.__getitem__, branches)))
            elif here in done:
                continue
            elif (result := settle(*here)) is not None:
                done[here] = result
            else:
                variable, branches = self._branches(here)
                self._hold_walk(len(done) + len(stack), start)
                stack.append((here, variable, branches))
                stack += [(b, 0, branches[:0]) for b in dict.fromkeys(branches) if b not in done]
        return done[start]

    def map(self, function: Callable[[Any], Hashable], x: int) -> int:
        def settle(x: int) -> int | None:
            return None if self.children[x] else self.leaf(function(self.value[x]))

        return self.build((x,), settle)

    def combine(
        self,
        function: Callable[[Any, Any], Hashable],
        x: int,
        y: int,
        neutral: int | None = None,
        absorbing: int | None = None,
    ) -> int:
        """Apply a function of two values. Two leaves may be named that cut the walk short."""

        def settle(x: int, y: int) -> int | None:
            if x == neutral or y == absorbing:
                return y
            if y == neutral or x == absorbing:
                return x
            if self.children[x] or self.children[y]:
                return None
            return self.leaf(function(self.value[x], self.value[y]))

        return self.build((x, y), settle)

    def joined(self, diagrams: Sequence[int]) -> int:
        """The function whose value is the tuple of these functions' values."""

        def settle(*xs: int) -> int | None:
            self.meter.spend(len(xs) // 4, _DOING)
            if any(map(self.children.__getitem__, xs)):
                return None
            return self.leaf(tuple(map(self.value.__getitem__, xs)))

        return self.build(tuple(diagrams), settle)

    def select(self, selector: int, *options: int) -> int:
        """The function that is `options[k]` where the selector's value is k."""

        def settle(selector: int, *options: int) -> int | None:
            return None if self.children[selector] else options[self.value[selector]]

        return self.build((selector, *options), settle)

    def restrict(self, x: int, variable: int, answer: int) -> int:
        return self.rebuilder(lambda v, *xs: xs[answer] if v == variable else self.node(v, xs))(x)

    def rebuilder(self, join: Callable[..., int]) -> Callable[[int], int]:
        """What replaces each node, from the leaves up, by `join` of its variable and children."""
        done: dict[int, int] = {}

        def rebuilt(x: int) -> int:
            stack = [x]
            while stack:
                if waiting := [child for child in self.children[stack[-1]] if child not in done]:
                    stack += waiting[::-1]
                elif (node := stack.pop()) not in done:
                    children = [done[child] for child in self.children[node]]
                    self.meter.spend(4 + len(children) // 4, _DOING)
                    done[node] = join(self.variable[node], *children) if children else node
            return done[x]

        return rebuilt

    def reach(self, start: Together, goes_on: Callable[..., object]) -> Iterator[Together]:
        """Walk diagrams side by side, and give each place at which `goes_on` fails."""
        queue, seen = [start], {start}
        for here in queue:
            if not goes_on(*here):
                yield here
                continue
            new = [b for b in dict.fromkeys(self._branches(here)[1]) if b not in seen]
            self._hold_walk(len(queue), start)
            seen.update(new)
            queue += new

    def values(self, x: int) -> list[Any]:
        """The values that a function takes."""
        return [self.value[leaf] for (leaf,) in self.reach((x,), self.children.__getitem__)]

    def variables(self, x: int) -> list[int]:
        """The variables that a function depends on, in rising order."""
        found, support = [], self.support[x]
        while support:
            found.append(support.bit_length() - 1)
            support ^= 1 << found[-1]
        return found[::-1]
