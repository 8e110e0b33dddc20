"""The bimachine of each node of a signal in turn, and from the last an automaton."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from uhatlib._support.equal_rows import classify
from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter
from uhatlib.engine import automata, signals
from uhatlib.engine.arrays import Array, compute, cost, cost_on, integers, look_up, small_rows
from uhatlib.engine.automata import Automaton
from uhatlib.engine.bimachines import Bimachine, Reader, Readers, reversal, scan
from uhatlib.engine.registers import head_registers
from uhatlib.engine.scores import Row
from uhatlib.engine.signals import Verdict

_DOING = "labelling positions"
_FEW_CELLS = 200_000


class Evaluator:
    """If a call is cut short, the next goes on from there."""

    def __init__(self, verdict: Verdict, tokens: int, meter: Meter) -> None:
        self._at, self._meter = verdict.at, meter
        self._root = root = verdict.signal
        # At the first position, a head with one query needs no automaton from the right.
        is_plain_head = signals.has_fixed_query(root) and not root.label.backwards
        self._runs_forwards = self._at == "first" and is_plain_head
        inputs = (*root.args, signals.HAS_PREVIOUS) if self._runs_forwards else [root]
        nodes = postorder(signals.fuse(Node("all", *inputs)))
        # What no head reads is wanted only at the output position, and nothing follows the last.
        read = (arg for node in nodes if node.op == "fused" for arg in node.args)
        self._everywhere = set(postorder(*read) if self._at == "last" else nodes)
        new = {node: Node("at the end", node) for node in self._everywhere}
        for node in (node for node in nodes if node not in new):
            args = node.args if node.op in ("fused", "part") else map(new.__getitem__, node.args)
            new[node] = Node(node.op, *args, label=node.label)
        self._nodes = postorder(new[nodes[-1]]) if self._at == "last" else nodes
        self._uses = Counter(arg for node in self._nodes for arg in node.args)
        self.letter, self.first_token = automata.letters_of(self._nodes, tokens)
        self._readers = Readers(len(self.first_token), meter)
        self._machines: dict[Node, Any] = {}  # a bimachine, or a list for a head's values
        self._is_reduced: set[Node] = set()
        self._age, self.done = {node: k for k, node in enumerate(self._nodes)}, 0

    def automaton(self) -> Automaton:
        """The minimal automaton whose output is the signal's value at the output position."""
        for node in self._nodes[self.done : -1]:
            self._machines[node], self.done = self._evaluate(node), self.done + 1
            for arg in node.args:
                self._uses[arg] -= 1
                if not self._uses[arg]:
                    del self._machines[arg]
        (left, kinds, right), rows = self._kinds(self._nodes[-1].args)
        readers, meter = self._readers, self._meter
        if self._runs_forwards:  # seen from the end, its tie-breaking is the other one
            spec = self._root.label._replace(near=not self._root.label.near)
            head = head_registers(spec, [row[:-1] for row in rows], meter)
            code, beats = head.code, head.beats * np.array([row[-1:] for row in rows], np.intp)
            values = integers([value for (value,) in head.values])[head.value[0]]
        elif self._at == "first":
            _, kinds, right = readers.reduced(Bimachine(readers.trivial, kinds[:1], right))
            values = integers([value for (value,) in rows])[kinds[0].T]
            return reversal(self.letter, right.table, values, meter)
        else:  # one register, which every position overwrites
            kinds, right = kinds[..., :1], readers.trivial
            code = np.arange(1, len(rows) + 1)[:, None]
            beats, values = np.full_like(code, len(rows) + 1), integers([0, *(v for (v,) in rows)])
        table, _, held = scan(readers.reduced(Bimachine(left, kinds, right)), code, beats, meter)
        return automata.minimal(Automaton(self.letter, table, values[held[:, 0, 0]]), meter)

    def _evaluate(self, node: Node) -> Bimachine | list[Bimachine]:
        self._meter.spend(12, _DOING)
        trivial = self._readers.trivial
        if node.op == "part":
            part: Bimachine = self._machines[node.args[0]][node.label]
            return part
        if node.op == "fused":
            return self._head(node)
        if node.op == "at the end":
            left, values, _ = self._machines[node.args[0]]
            return Bimachine(left, values[..., :1], trivial)
        if node.op == "run":
            table = node.label.table.take(node.label.letter[self.first_token], axis=1)
            return Bimachine(self._readers.of(table), node.label.output[table][..., None], trivial)
        if not node.args:
            values = integers(node.label if node.op == "token" else [node.label])
            values = values.take(self.first_token, mode="clip")
            return Bimachine(trivial, values[None, :, None], trivial)
        left, args, right = self._aligned(node.args)
        return Bimachine(left, compute(node, args), right)

    def _aligned(self, nodes: Sequence[Node]) -> tuple[Reader, list[Array], Reader]:
        """The nodes' values on one pair of automata. They are minimised if that pair is costly."""
        machines = [self._machines[node] for node in nodes]
        for node in sorted(nodes, key=self._age.__getitem__):
            first = max(machines, key=lambda machine: machine.values.size)
            cells = prod(map(max, zip(*(m.values.shape for m in machines), strict=True)))
            at_hand = (first.left.with_(m.left) and first.right.with_(m.right) for m in machines)
            if all(at_hand) and cells <= max(first.values.size, _FEW_CELLS):
                break
            self._reduce(node)
            machines = [self._machines[node] for node in nodes]
        left, right = (self._readers.finest([m[side] for m in machines]) for side in (0, 2))
        cells = left.table.size * len(right.table)
        self._meter.hold(0, cells * (4 + len(nodes) + len(self._machines) // 4), _DOING)
        of_large_numbers = cost_on((machine.values for machine in machines), 0, 0.1)
        self._meter.spend(cost(2 * len(nodes), cells // 2) + of_large_numbers, _DOING)
        return left, [machine.values_on(left, right) for machine in machines], right

    def _reduce(self, node: Node) -> None:
        if node not in self._is_reduced:
            self._machines[node] = self._readers.reduced(self._machines[node])
            self._is_reduced.add(node)

    def _kinds(self, nodes: Sequence[Node]) -> tuple[Bimachine, list[Row]]:
        """The distinct rows of values that the nodes take, and a bimachine for a row's number."""
        left, columns, right = self._aligned(nodes)
        shape = (*left.table.shape, len(right.table))
        self._meter.spend(cost(30, prod(shape) // 4) + cost_on(columns, 3, 2), _DOING)
        if small := small_rows(columns):
            return Bimachine(left, np.broadcast_to(small[0], shape), right), small[1]
        self._meter.hold(0, prod(shape) * (32 + len(columns)), _DOING)
        columns = [np.broadcast_to(column, shape).ravel() for column in columns]
        self._meter.spend(cost(30, columns[0].size) + cost_on(columns, 10, 2), _DOING)
        kind, members = classify(self._meter.timed(columns, _DOING), columns[0].size)
        self._meter.spend(len(members) * (1 + len(columns) // 4), _DOING)
        self._meter.hold(0, len(members) * (60 + 16 * len(columns)), _DOING)
        rows = list(zip(*(column[members].tolist() for column in columns), strict=True))
        kind = kind.astype(np.min_scalar_type(len(rows))).reshape(shape)
        return Bimachine(left, kind, right), rows

    def _head(self, node: Node) -> list[Bimachine]:
        """Values that have the same automata are fetched together, and others apart."""
        queries, keys, values = (spec := node.label).split(node.args)
        groups, found = defaultdict(list), dict[Node, Bimachine]()
        for value in values:
            groups[self._machines[value][::2]].append(value)
        for group in groups.values():
            inputs = [*queries, *keys, *group]
            varying = {each for each in inputs if each.op not in ("constant", "token")}
            if len(varying) == 1:  # then what else reads it gets the smaller automata too
                self._reduce(*varying)
            machine, rows = self._kinds(inputs)
            head = head_registers(spec, rows, self._meter)
            machine = self._readers.reduced(machine) if len(varying) > 1 else machine
            machine = machine if spec.backwards else machine.mirrored()
            table, old, held = scan(machine, head.code, head.beats, self._meter)
            is_last = spec.backwards and node not in self._everywhere
            right = self._readers.trivial if is_last else machine.right
            before = machine.right.table.T[:, : len(right.table)]
            self._meter.spend(cost(3 + len(group), len(held) * before.size), _DOING)
            self._meter.hold(0, len(held) * before.size * (8 + len(group)), _DOING)
            if held.shape[2] == 1:
                numbers = look_up(head.value[0], held[..., 0]).take(before, axis=1)
            else:  # each position reads the register that its query names
                asked = head.asked[machine.values[old, :, : len(right.table)]]
                states = np.arange(len(held))[:, None, None]
                numbers = head.value[asked, held[states, before, asked]]
            left = self._readers.of(table, (machine.left, old))
            for value, column in zip(group, zip(*head.values, strict=True), strict=True):
                part = Bimachine(left, look_up(integers(column), numbers), right)
                found[value] = part if spec.backwards else part.mirrored()
        return [found[value] for value in values]
