"""Deterministic automata as arrays, with an integer for each word: products and minimisation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from uhatlib._support.equal_rows import Classes
from uhatlib.boolean.nodes import Node
from uhatlib.budget import Meter, Tally
from uhatlib.engine import loops
from uhatlib.engine.arrays import Array, compute, cost, in_order, integers, whole_rows
from uhatlib.engine.exploring import SEARCHING, Space, batches, explore

_MINIMISING = "minimising the automaton"
_MOST_ROUNDS = 100
_SHIFT, _ODD = np.uint64(31), np.uint64(0x9E3779B97F4A7C15)
_FEW_LETTERS = _FEW_STATES = 64


@dataclass(frozen=True, eq=False)
class Automaton:
    """State 0 is the start and has output 0, as the empty word is in no language.

    Tokens that act alike share a *letter*, which is a column of the table. Letters are numbered in
    the order of their first tokens, and states in the order of their first words.
    """

    letter: Array  # for each token
    table: Array
    output: Array

    def run(self) -> Node:
        """The signal that has the output after each token."""
        return Node("run", label=self)

    def delayed(self) -> Automaton:
        """The automaton that skips the first token."""
        table = np.vstack([np.ones_like(self.table[:1]), self.table + 1])
        return Automaton(self.letter, table, np.concatenate([self.output[:1], self.output]))

    def with_output(self, output: Array) -> Automaton:
        """Its states have other outputs, behind a new start. The old one may be out of reach."""
        table = np.vstack([self.table[:1], self.table]) + 1
        return Automaton(self.letter, table, np.insert(output, 0, 0))


def letters_of(nodes: Sequence[Node], tokens: int) -> Classes:
    """Group the tokens that none of these signals tells apart."""
    columns = [integers(node.label) for node in nodes if node.op == "token"]
    return in_order(columns + [node.label.letter for node in nodes if node.op == "run"], tokens)


def of_token(values: Array, at: str) -> Automaton:
    """The automaton whose output is the value of the first token, or of the last."""
    letter, members = in_order([values], len(values))
    states = np.arange(len(members) + 1, dtype=np.int32)
    table = np.tile(states[1:], (len(states), 1))
    if at == "first":
        table[1:] = states[1:, None]
    return Automaton(letter, table, np.insert(values[members], 0, 0))


def product(node: Node, parts: Sequence[Automaton], meter: Meter) -> Automaton:
    """Run one or two automata side by side, and apply the node's operator to their outputs."""
    meter.spend(150 + len(parts[0].letter) // 4, SEARCHING)
    letter, members = in_order([part.letter for part in parts], len(parts[0].letter))
    # With a start of its own, the product's start stays apart from the pairs that words lead to.
    parts = [parts[0].with_output(parts[0].output), *parts[1:]]
    tables = [part.table.take(part.letter[members], axis=1) for part in parts]
    *states, table = pairs(tables[0], tables[1] if parts[1:] else tables[0][:1] * 0, meter)
    output = compute(node, [p.output[s] for p, s in zip(parts, states, strict=False)])
    output[0] = 0
    return fewest_letters(minimal(Automaton(letter, table, output), meter))


def pairs(one: Array, other: Array, meter: Meter) -> tuple[Array, Array, Array]:
    """The states that two tables reach together, and the table of those pairs."""
    scaled = one.astype(np.int64)[..., None] * len(other)

    def successors(keys: Array) -> Array:
        meter.spend(cost(10, len(keys) * one.shape[1]), SEARCHING)
        first, second = np.divmod(keys[:, 0], len(other))
        both: Array = scaled.take(first, axis=0) + other.take(second, axis=0)[..., None]
        return both

    keys, table = explore(Space(1, len(one) * len(other), one.shape[1], successors), meter)
    return *np.divmod(keys[:, 0], len(other)), table


def fewest_letters(automaton: Automaton) -> Automaton:
    """Letters that act alike are joined while that is cheap, or later products multiply them."""
    if len(table := automaton.table) > _FEW_STATES:
        return automaton
    joined, kept = whole_rows(table.T)
    return Automaton(joined[automaton.letter], table[:, kept], automaton.output)


def reversed_by_sets(automaton: Automaton, meter: Meter) -> Automaton:
    """The automaton for the words read backwards, which by Brzozowski's argument is minimal."""
    meter.spend(automaton.table.size, SEARCHING)
    sources, tally = defaultdict[tuple[int, int], list[int]](list), Tally(meter, SEARCHING)
    for state, row in enumerate(meter.timed(automaton.table, SEARCHING)):
        for move in enumerate(row.tolist()):
            sources[move].append(state)
    sets, letters = [frozenset(np.flatnonzero(automaton.output).tolist())], len(automaton.table[0])
    number, table = {sets[0]: 0}, []
    for states in sets:
        meter.spend(letters * (2 + len(states) // 3), SEARCHING)
        tally.add(300 + 40 * len(states) + 8 * letters)
        for letter in range(letters):
            before = frozenset(s for state in states for s in sources.get((letter, state), ()))
            sets += [] if before in number else [before]
            table.append(number.setdefault(before, len(number)))
    output = np.array([0 in states for states in sets], np.int8)
    return Automaton(automaton.letter, np.reshape(table, (len(sets), letters)), output)


def minimal(automaton: Automaton, meter: Meter) -> Automaton:
    """Merge the states that no word tells apart."""
    table, output = automaton.table, automaton.output
    if not (blocks := _blocks_by_hash(table, output, meter)):
        # Most edges of a deep automaton lead to a sink with output 0, and can be left out.
        is_sink = (table == np.arange(len(table))[:, None]).all(axis=1) & (output == 0)
        source, letter = np.nonzero(~is_sink[table])
        return from_edges(automaton.letter, (source, letter, table[source, letter]), output, meter)
    return Automaton(automaton.letter, blocks[2], output[blocks[1]])


def blocks(table: Array, output: Array, meter: Meter) -> tuple[Array, Array, Array]:
    """Each state's block of equivalent states, the first state of each block, and their table."""
    if found := _blocks_by_hash(table, output, meter):
        return found
    source, letter = np.indices(table.shape).reshape(2, -1)
    block = loops.refine(in_order([output], len(table)).of, source, letter, table.ravel(), meter)
    block, members = in_order([block], len(table))
    return block, members, block[table[members]]


def _blocks_by_hash(table: Array, output: Array, meter: Meter) -> tuple[Array, Array, Array] | None:
    """A hash of what follows each state finds them in few rounds, if short words tell them apart.

    Equivalent states always hash alike, and the blocks are checked, so a collision does no harm.
    """
    letters = table.shape[1]
    # Of thousands of letters, a sample will often tell the states apart.
    for is_sample in [True] * (letters > 4 * _FEW_LETTERS) + [False]:
        spread = np.argsort(_weights(letters))[:_FEW_LETTERS] if is_sample else slice(None)
        hashes, count = _hashes(table[:, spread], output, meter)
        if count == len(table):
            return np.arange(count), np.arange(count), table
        meter.spend(40 + len(table) // 4 + cost(10, table.size), _MINIMISING)
        block, members = in_order([output, hashes.view(np.int64)], len(table))
        block = block.astype(np.int32)
        others = np.flatnonzero(members[block] != np.arange(len(table)))
        rows = table[members].astype(np.int32, copy=False)
        for some in batches(rows, letters):
            block.take(some, out=some, mode="clip")
        if (block[table[others]] == rows[block[others]]).all():
            return block, members, rows
    return None


def _hashes(table: Array, output: Array, meter: Meter) -> tuple[Array, int]:
    """Hashes of the states, advanced until no more of them differ; and how many differ."""
    seeds = output if output.dtype != object else np.unique(output, return_inverse=True)[1]
    hashes, count, done = scramble(seeds.astype(np.uint64) + np.uint64(1)), 0, 0
    weights, parts = _weights(table.shape[1]), list(batches(table, table.shape[1]))
    while done < _MOST_ROUNDS:
        rounds = 1 + done // 3  # counting sorts, so it is done less often as the rounds go on
        meter.spend(rounds * (cost(8, len(table)) + cost(3, table.size)), _MINIMISING)
        for _ in range(rounds):
            hashes = scramble(np.concatenate([hashes.take(t) @ weights for t in parts]) + hashes)
        ordered, done = np.sort(hashes), done + rounds
        before, count = count, 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
        if count in (before, len(hashes)):
            break
    return hashes, count


@cache
def _weights(letters: int) -> Array:
    return scramble(np.arange(1, letters + 1, dtype=np.uint64)) | np.uint64(1)


def scramble(words: Array) -> Array:
    """Spread every bit over the word, in place: a multiplication between two shifts."""
    words ^= words >> _SHIFT
    words *= _ODD
    words ^= words >> _SHIFT
    return words


def from_edges(
    letter_of_token: Array, edges: Sequence[Array], output: Array, meter: Meter
) -> Automaton:
    """The minimal automaton from (source, letter, target), where a missing edge leads to a sink."""
    source, letter, target = edges
    letters = int(letter_of_token.max()) + 1
    meter.spend(len(output) // 2, _MINIMISING)
    is_live = loops.distances(output != 0, source, target, meter) >= 0
    if not is_live[0]:
        return Automaton(letter_of_token, np.zeros((1, letters), np.int32), output[:1])
    number, kept = np.cumsum(is_live, dtype=np.int32) - 1, is_live[target]
    source, letter, target = number[source[kept]], letter[kept], number[target[kept]]
    output = output[is_live]
    block = loops.refine(in_order([output], len(output)).of, source, letter, target, meter)
    block, members = in_order([block], len(block))

    # The sink takes its number from the first gap in the table.
    kept = members[block[source]] == source
    source, letter, target = block[source[kept]], letter[kept], block[target[kept]]
    meter.hold(len(members), 4 * len(members) * letters, _MINIMISING)
    table = np.full((len(members) + 1, letters), -1, np.int32)
    table[source, letter] = target
    gap = int(table.argmin())
    if gap == len(members) * letters:
        return Automaton(letter_of_token, table[:-1], output[members])
    sink = int(table.reshape(-1)[:gap].max(initial=0)) + 1
    table[:] = sink
    table[source + (source >= sink), letter] = target + (target >= sink)
    return Automaton(letter_of_token, table, np.insert(output[members], sink, 0))
