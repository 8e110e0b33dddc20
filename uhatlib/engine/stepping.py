"""A breadth-first search that prepares nothing, for a signal that looks only left.

A state is what each head remembers of the word so far. In a deep, narrow search, one state differs
from the last in a few heads. So the signal's values are kept, once for each letter, and only those
that a change reaches are worked out again. No move costs more than one pass over the signal.
"""

from collections.abc import Callable
from copy import copy
from functools import cache, partial
from heapq import heapify, heappop, heappush
from itertools import product
from typing import Any

import numpy as np

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter, Tally
from uhatlib.engine.arrays import Array
from uhatlib.engine.automata import Automaton, letters_of, minimal
from uhatlib.engine.exploring import SEARCHING
from uhatlib.engine.scores import Row
from uhatlib.engine.signals import HeadSpec, has_fixed_query, operation

# For each key that was seen, the value that wins its ties. The first entry wins between keys.
Memory = tuple[tuple[Row, int], ...]


def first_word(signal: Node, tokens: int, mirrored: bool, meter: Meter) -> Array | None:
    """As `exploring.first_path`, but in tokens."""
    graph, level, length = _Graph(signal, tokens, meter), [0], 0
    way: dict[int, tuple[int, int]] = {0: (0, 0)}  # to each state: its parent and a token
    while level:
        # Either order lists the new states in the order of their words.
        moves = product(graph.letters, level) if mirrored else product(level, graph.letters)
        level = []
        for move in moves:
            state, token = move[::-1] if mirrored else move
            following, accepts = graph.read(state, token)
            if accepts:
                backwards = [token]
                while state:
                    state, token = way[state]
                    backwards.append(token)
                return np.array(backwards if mirrored else backwards[::-1])
            if following not in way:
                graph.tally.add(200 + following.bit_length() // 7)
                way[following] = state, token
                level.append(following)
        meter.rule_out(length := length + 1)
    return None


def automaton(signal: Node, tokens: int, meter: Meter) -> Automaton:
    """The minimal automaton. Its states are those of the search, each with a verdict."""
    graph, states, number, table = _Graph(signal, tokens, meter), [0], {(0, 0): 0}, list[int]()
    for state in states:
        graph.tally.add(200 + state.bit_length() // 7 + 8 * len(graph.letters))
        for token in graph.letters:
            if (following := graph.read(state, token)) not in number:
                states.append(following[0])
            table.append(number.setdefault(following, len(number)))
    rows, output = np.reshape(table, (len(number), -1)), np.array([value for _, value in number])
    return minimal(Automaton(graph.letter_of_token, rows, output), meter)


class _Graph:
    """The signal's nodes by number. A state has a bit for each (node, memory) that it holds."""

    def __init__(self, signal: Node, tokens: int, meter: Meter) -> None:
        self.nodes, self.meter, self.tally = postorder(signal), meter, Tally(meter, SEARCHING)
        self.letter_of_token, first_tokens = letters_of(self.nodes, tokens)
        self.letters: list[int] = first_tokens.tolist()
        number = {node: k for k, node in enumerate(self.nodes)}
        self.args = [[number[arg] for arg in node.args] for node in self.nodes]
        self.readers: list[list[int]] = [[] for _ in self.nodes]
        for k, args in enumerate(meter.each(self.args, 3, SEARCHING)):
            for arg in set(args):
                self.readers[arg].append(k)
        self.of_token = [k for k, node in enumerate(self.nodes) if node.op == "token"]
        self.runs = [k for k, node in enumerate(self.nodes) if node.op == "run"]
        self.meanings: list[tuple[int, Any]] = []  # of each bit
        self._places: dict[tuple[int, Any], int] = {}
        shared = cache(self._function)
        self.functions = [shared(node.op, node.label, has_fixed_query(node)) for node in self.nodes]
        self._evaluations, self._latest = dict[int, _Evaluation](), _Evaluation(self)

    def read(self, state: int, token: int) -> tuple[int, int]:
        """The state that follows, and the signal's value."""
        if token not in self._evaluations:
            self.tally.add(24 * len(self.nodes), states=0)
            self._evaluations[token] = self._latest.for_token(token)
        self._latest = self._evaluations[token]
        return self._latest.read(state), self._latest.values[-1]

    def _function(self, op: str, label: Any, fixed_query: bool) -> Callable[..., Any]:
        if op == "attend":
            return cache(partial(_attend, label, fixed_query, self.meter))
        if op == "run":
            return partial(_run, label)
        if op in ("constant", "token"):
            return label.__getitem__ if op == "token" else lambda: label
        return operation(op, label)

    def bit(self, node: int, memory: Any) -> int:
        if not memory:
            return 0
        place = self._places.setdefault((node, memory), len(self.meanings))
        if place == len(self.meanings):
            self.meanings.append((node, memory))
        return 1 << place


def _attend(
    spec: HeadSpec, fixed_query: bool, meter: Meter, memory: Memory, *args: int
) -> tuple[int, Memory]:
    """What a head finds at a position, and what it remembers after it."""
    query, key, (value,) = map(tuple, spec.split(args))

    def best(memory: Memory) -> Memory:
        meter.spend(20 + 2 * spec.score.steps + len(memory) * len(args), SEARCHING)
        scores = spec.score([key for key, _ in memory])(query)
        top = max((score for score in scores if score is not None), default=None)
        return () if top is None else (memory[scores.index(top)],)

    found = best(memory) if memory else ()
    if spec.near:
        memory = ((key, value), *(entry for entry in memory if entry[0] != key))
    elif key not in dict(memory):
        memory = (*memory, (key, value))
    return found[0][1] if found else 0, best(memory) if fixed_query else memory


def _run(automaton: Automaton, state: Any, token: int) -> tuple[int, Any]:
    """As `_attend`. The start state is the empty memory."""
    following = int(automaton.table[state or 0, automaton.letter[token]])
    return int(automaton.output[following]), following or ()


class _Evaluation:
    """Every node's value when one token is read in one state."""

    def __init__(self, graph: _Graph) -> None:
        self._graph, size = graph, len(graph.nodes)
        self.values: list[Any] = [None] * size
        self._before: list[Any] = [()] * size
        self._after: list[Any] = [()] * size
        self._token = self._state = self._following = 0
        self._stale = list(range(size))

    def for_token(self, token: int) -> "_Evaluation":
        """A copy that reads another token. Among thousands of tokens, two differ in few values."""
        evaluation, graph = copy(self), self._graph
        graph.meter.spend(10 + len(self.values) // 100 + len(graph.of_token) // 8, SEARCHING)
        evaluation.values = self.values[:]
        evaluation._before, evaluation._after = self._before[:], self._after[:]
        changed = (k for k in graph.of_token if graph.functions[k](token) != self.values[k])
        evaluation._token, evaluation._stale = token, [*self._stale, *graph.runs, *changed]
        return evaluation

    def read(self, state: int) -> int:
        """Bring the values up to date for this state, and return the state that follows."""
        graph, values, before, after = self._graph, self.values, self._before, self._after
        stale, done, work = self._stale, -1, 0
        for bits, holds in ((self._state & ~state, False), (state & ~self._state, True)):
            while bits:
                node, memory = graph.meanings[place := bits.bit_length() - 1]
                before[node], bits = memory if holds else (), bits ^ 1 << place
                stale.append(node)
        heapify(stale)
        while stale:
            if (k := heappop(stale)) == done:
                continue
            done, op, work = k, graph.nodes[k].op, work + 1
            args = [self._token] if op in ("token", "run") else [values[a] for a in graph.args[k]]
            if op in ("attend", "run"):
                value, memory = graph.functions[k](before[k], *args)
                if memory != after[k]:
                    self._following ^= graph.bit(k, after[k]) ^ graph.bit(k, memory)
                    after[k] = memory
            else:
                value = graph.functions[k](*args)
            if value != values[k]:
                values[k] = value
                for reader in graph.readers[k]:
                    heappush(stale, reader)
        graph.meter.spend(4 + 2 * work, SEARCHING)
        self._state = state
        return self._following
