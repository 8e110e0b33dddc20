"""A signal as two deterministic automata and a table: a *bimachine*.

One automaton reads the tokens before a position, from the left. The other reads those after it,
from the right. The table gives the signal's value from their two states and the letter between.
Any prefix goes with any suffix, so each automaton can be minimised by itself, and what is left is
the least that the signal needs to know of either side. Nothing is guessed, so rounds of attention
in alternate directions leave nothing behind them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from uhatlib._support.equal_rows import classify
from uhatlib.budget import Meter
from uhatlib.engine import automata
from uhatlib.engine.arrays import WORD_BITS, Array, cost, look_up, whole_rows
from uhatlib.engine.automata import Automaton
from uhatlib.engine.exploring import SEARCHING, Space, explore
from uhatlib.engine.turns import SHORT_TURN, turn

_REDUCING = "minimising the automaton"
_FEW_MOVES = 1_000


class Reader:
    """One of the two automata. Its start is 0, and equal automata are one object: see `Readers`."""

    def __init__(self, table: Array) -> None:
        self.table = table
        # The automata whose states this one's determine, and how; and its products with others.
        self.determines: WeakKeyDictionary[Reader, Array] = WeakKeyDictionary()
        self.products: WeakKeyDictionary[Reader, Reader] = WeakKeyDictionary()

    def with_(self, other: Reader) -> Reader | None:
        """An automaton that knows the states of both, if one is at hand."""
        for fine, coarse in (self, other), (other, self):
            if fine is coarse or len(coarse.table) == 1 or coarse in fine.determines:
                return fine
        return self.products.get(other) or other.products.get(self)


class Bimachine(NamedTuple):
    left: Reader
    values: Array  # by left state, letter and right state
    right: Reader

    def mirrored(self) -> Bimachine:
        return Bimachine(self.right, np.ascontiguousarray(self.values.T), self.left)

    def values_on(self, left: Reader, right: Reader) -> Array:
        """The values by the states of finer automata. An axis of length 1 is left to broadcast."""
        values = self.values
        for axis, own, finer in (0, self.left, left), (2, self.right, right):
            if own is not finer and len(own.table) > 1:
                values = values.take(finer.determines[own], axis)
        return values


class Readers:
    """Makes the automata for one signal."""

    def __init__(self, letters: int, meter: Meter) -> None:
        self._meter = meter
        self._known: WeakValueDictionary[bytes, Reader] = WeakValueDictionary()
        self.trivial = self.of(np.zeros((1, letters), np.int32))

    def of(self, table: Array, *known: tuple[Reader, Array]) -> Reader:
        reader = self._known.setdefault(table.astype(np.int32).tobytes(), Reader(table))
        reader.determines.update(known)
        return reader

    def finest(self, readers: Sequence[Reader]) -> Reader:
        """An automaton that determines the states of all these."""
        fine, *others = sorted(dict.fromkeys(readers), key=lambda reader: -len(reader.table))
        for other in others:
            before, fine = fine, fine.with_(other) or self._product(fine, other)
            for reader in readers if fine is not before else ():
                if reader in before.determines and reader not in fine.determines:
                    fine.determines[reader] = before.determines[reader][fine.determines[before]]
        return fine

    def _product(self, one: Reader, other: Reader) -> Reader:
        first, second, table = automata.pairs(one.table, other.table, self._meter)
        both = self.of(table, (one, first), (other, second))
        if both not in (one, other):
            one.products[other] = both
        return both

    def reduced(self, machine: Bimachine) -> Bimachine:
        """The same signal, with both automata minimal."""
        left, values, right = machine
        left, members = self._minimal(left, values)
        values = values[members]
        right, members = self._minimal(right, values.T)
        return Bimachine(left, values.take(members, axis=2), right)

    def _minimal(self, reader: Reader, values: Array) -> tuple[Reader, Array]:
        """The smallest automaton that tells these rows apart, and an old state for each new one."""
        if len(values) == 1:
            return reader, np.zeros(1, np.intp)
        self._meter.spend(cost(10, values.size // 4) + len(values) // 4, _REDUCING)
        rows = classify([values.ravel()], values.size).of if values.dtype == object else values
        output = whole_rows(rows.reshape(len(values), -1)).of
        block, members, table = automata.blocks(reader.table, output, self._meter)
        reader.determines[smaller := self.of(table)] = block
        return smaller, members


def scan(machine: Bimachine, code: Array, beats: Array, meter: Meter) -> Sequence[Array]:
    """An automaton that runs some registers from the left: its table, and each state's contents.

    Where the machine has the value k, register c takes `code[k, c]` if it holds less than
    `beats[k, c]`. But the value depends on the suffix, which is still unread. So a state holds the
    old left state, and the registers for every right state that the suffix may have.
    """
    left, right = machine.left.table, machine.right.table.T
    most, shape = int(max(code.max(), beats.max())), (len(right[0]), len(code[0]))
    kind, size, letters = np.min_scalar_type(most), shape[0] * shape[1], len(right)
    meter.hold(0, left.size * size * (8 + 2 * kind.itemsize), SEARCHING)
    meter.spend(cost(4, left.size * size), SEARCHING)
    bits = int(code.max()).bit_length() or 1
    code, beats = (look_up(table.astype(kind), machine.values) for table in (code, beats))

    def step(state: Array, held: Array) -> Array:
        meter.spend(cost(12, len(state) * letters * (1 + size // 6)), SEARCHING)
        held = held.take(right, axis=1)
        held ^= (held ^ code.take(state, axis=0)) * (held < beats.take(state, axis=0))
        return held

    def registers(keys: Array) -> Array:
        return keys[..., 1:].view(kind)[..., :size].reshape(*keys.shape[:-1], *shape)

    def successors(keys: Array) -> Array:
        following = np.zeros((len(keys), letters, keys.shape[1]), np.int64)
        following[..., 0] = left.take(keys[:, 0], axis=0)
        registers(following)[...] = step(keys[:, 0], registers(keys))
        return following

    def plain() -> Sequence[Array]:
        words = 1 + (size * kind.itemsize + 7) // 8
        keys, table = explore(Space(words, 1 << 64, letters, successors), meter)
        return table, keys[:, 0], registers(keys)

    if bits > 8 or len(left) << size * bits > 1 << WORD_BITS:
        return plain()
    if found := turn(plain, SHORT_TURN // 8, meter):
        return found[0]
    # A large automaton with small states is quicker with each state packed into one number.
    top, width = size * bits, 8 // bits * bits
    places, starts = np.arange(0, top, bits).reshape(shape), range(0, top, width)

    def unpacked(keys: Array) -> Array:
        fields = [(keys >> place & (1 << bits) - 1).astype(kind) for place in places.flat]
        return np.stack(fields).T.reshape(-1, *shape)

    def computed(keys: Array) -> Array:
        state = keys[:, 0] >> top
        moved = step(state, unpacked(keys[:, 0])).astype(np.int64) << places
        following: Array = moved.sum(axis=(2, 3)) | left[state].astype(np.int64) << top
        return following[..., None]

    @cache
    def table_for(start: int) -> Array:
        state, byte = np.indices((len(left), 1 << width), np.int64).reshape(2, -1, 1)
        moved = computed(state << top | byte << start & (1 << top) - 1)
        own_part: Array = moved ^ computed(state << top) * (start > 0)
        return own_part

    def looked_up(keys: Array) -> Array:
        """Each register moves by itself, so each byte of a state adds its own part to the next."""
        meter.spend(cost(5 * len(starts), len(keys) * letters), SEARCHING)
        rows = ((keys[:, 0] >> top << width) + (keys[:, 0] >> s & (1 << width) - 1) for s in starts)
        parts = (table_for(start).take(row, 0) for start, row in zip(starts, rows, strict=True))
        following: Array = reduce(np.bitwise_xor, parts)
        return following

    move = looked_up if left.size <= _FEW_MOVES else computed
    keys, table = explore(Space(1, len(left) << top, letters, move), meter)
    return table, keys[:, 0] >> top, unpacked(keys[:, 0])


def reversal(letter: Array, table: Array, outputs: Array, meter: Meter) -> Automaton:
    """The minimal automaton that reads a word the other way from one with outputs on its edges.

    By Brzozowski's argument, only the start can be equivalent to another state.
    """
    values, codes = np.unique(np.concatenate([outputs.T.ravel(), [0]]), return_inverse=True)
    kinds = np.stack([codes[:-1], np.full(table.size, len(values))]).reshape(2, *table.T.shape)
    machine = Bimachine(Reader(np.ones((2, table.shape[1]), np.int32)), kinds, Reader(table))
    code = np.append(np.arange(len(values)), 0)[:, None]  # the first token alone writes it
    table, _, held = scan(machine, code, np.append(code[:-1] * 0 + len(values), [[0]], 0), meter)
    output = values[held[:, 0, 0]]
    output[0] = 0
    for twin in np.flatnonzero((table == table[0]).all(axis=1) & (output == 0))[1:]:
        table, output = np.delete(table, twin, axis=0), np.delete(output, twin)
        table = (table - (table > twin)) * (table != twin)
    return Automaton(letter, table, output)
