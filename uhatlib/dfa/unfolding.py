"""A deterministic model's automaton, listed breadth first and only as far as it is wanted."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from uhatlib.budget import Meter
from uhatlib.dfa import tables
from uhatlib.dfa.automaton import DFA, dfa_from_table, minimal_of
from uhatlib.words import Alphabet


class Unfolding:
    def __init__(
        self,
        alphabet: Alphabet,
        start: Any,
        successors: Callable[[Any], Iterable[Any]],
        is_accepting: Callable[[Any], bool],
        meter: Meter,
        weigh: Callable[[Any], int] | None = None,
    ) -> None:
        self._alphabet, self._is_accepting, self._meter = alphabet, is_accepting, meter
        self._states, self._table, self._accepting = [start], list[tuple[int, ...]](), list[bool]()
        self._rows = tables.rows(self._states, successors, meter, weigh)

    def grow(self, rows: int | None) -> bool:
        """List so many more rows of the table, or all. Returns whether it is complete."""
        for row in islice(self._rows, rows):
            self._table.append(row)
        return len(self._table) == len(self._states)

    def so_far(self) -> DFA:
        """The states found so far. Those without a row stay where they are."""
        fresh = self._meter.timed(self._states[len(self._accepting) :], tables.LISTING)
        self._accepting += map(self._is_accepting, fresh)
        waiting = range(len(self._table), len(self._states))
        table = self._table + [(state,) * len(self._alphabet) for state in waiting]
        return dfa_from_table(self._alphabet, table, self._accepting)

    def depth(self) -> float:
        """`so_far` is right on every word of up to this length."""
        if len(self._table) == len(self._states):
            return float("inf")
        length, level, within = 0, 0, 1  # the first `within` states are those of up to that length
        while within <= len(self._table):
            farthest = max(map(max, self._table[level:within]))
            length, level, within = length + 1, within, farthest + 1
        return length

    def minimal(self) -> DFA:
        self.grow(None)
        return minimal_of(self.so_far(), self._meter)
