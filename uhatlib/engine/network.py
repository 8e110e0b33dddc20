"""A signal as heads and decision diagrams, with all its arithmetic worked out.

Variable 0 is the letter. Every other variable is the value that a head finds, or the output of a
run. A head's diagrams depend on earlier variables alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter
from uhatlib.engine import signals
from uhatlib.engine.automata import Automaton, letters_of
from uhatlib.engine.diagrams import Diagrams
from uhatlib.engine.registers import Candidate, Ranking, fewest_levels, rankings
from uhatlib.engine.signals import HeadSpec

_MOST_VALUES = 4_096


@dataclass(frozen=True)
class DiagramHead:
    """`query` gives a position's class c. It attends to the best of the `candidates[c]`."""

    backwards: bool
    near: bool
    query: int
    candidates: tuple[int, ...]


@dataclass
class Network:
    diagrams: Diagrams
    letter: Sequence[int]  # for each token
    first_token: Sequence[int]  # for each letter
    heads: dict[int, DiagramHead]  # by variable
    runs: dict[int, Automaton]
    output: int


class Compiler:
    """Builds a signal's network. If `build` is cut short, the next call goes on from there."""

    def __init__(self, signal: Node, tokens: int, meter: Meter) -> None:
        self._nodes = postorder(signals.fuse(signal))
        letter, first_token = letters_of(self._nodes, tokens)
        self._diagrams = Diagrams(meter)
        self._network = Network(self._diagrams, letter.tolist(), first_token.tolist(), {}, {}, 0)
        self._done: dict[Node, list[int]] = {}
        self._variables: dict[tuple[DiagramHead | Automaton, int], int] = {}

    def build(self) -> Network:
        for node in self._nodes[len(self._done) :]:
            self._diagrams.meter.spend(15, "reading the model")
            if node.op == "part":
                self._done[node] = [self._done[node.args[0]][node.label]]
                continue
            args = [self._done[arg][0] for arg in node.args]
            is_head = node.op == "fused"
            self._done[node] = self._head(node.label, args) if is_head else [self._one(node, args)]
        self._network.output = self._done[self._nodes[-1]][0]
        return self._network

    def _variable(self, source: DiagramHead | Automaton, values: int) -> int:
        """Equal heads get one variable, also if they come from two models."""
        variable = self._variables.setdefault((source, values), len(self._variables) + 1)
        if isinstance(source, DiagramHead):
            self._network.heads[variable] = source
        else:
            self._network.runs[variable] = source
        return variable

    def _one(self, node: Node, args: list[int]) -> int:
        diagrams = self._diagrams
        if node.op == "constant":
            return diagrams.leaf(node.label)
        if node.op == "token":
            return diagrams.table(0, (node.label[token] for token in self._network.first_token))
        if node.op == "run":
            return diagrams.table(self._variable(node.label, 2), (0, 1))
        function = signals.operation(node.op, node.label)
        if len(args) == 1:
            return diagrams.map(function, args[0])
        neutral, absorbing = (diagrams.leaf(u.label) if u else None for u in signals.units(node.op))
        return diagrams.combine(function, args[0], args[1], neutral, absorbing)

    def _head(self, spec: HeadSpec, args: list[int]) -> list[int]:
        """A diagram for each of the head's values."""
        diagrams = self._diagrams
        asking, answering, values = spec.split(args)
        query, key = diagrams.joined(asking), diagrams.joined(answering)
        queries, keys = diagrams.values(query), diagrams.values(key)
        ranked = rankings(spec.score, queries, keys, diagrams.meter)
        classes = {ranking: c for c, ranking in enumerate(dict.fromkeys(ranked))}
        query = diagrams.map(dict(zip(queries, map(classes.get, ranked), strict=True)).get, query)
        key = diagrams.map({k: number for number, k in enumerate(keys)}.__getitem__, key)

        results = []
        for bundle in self._bundles(values, correlated_only=len(keys) == 1):
            listed = diagrams.values(bundle)
            nothing = (0,) * len(listed[0])
            number = {value: k for k, value in enumerate([nothing, *sorted({*listed} - {nothing})])}
            shown = diagrams.joined([key, diagrams.map(number.__getitem__, bundle)])
            candidates = tuple(self._candidates(shown, ranking) for ranking in classes)
            head = DiagramHead(spec.backwards, spec.near, query, candidates)
            variable = self._variable(head, len(number))
            results += [diagrams.table(variable, column) for column in zip(*number, strict=True)]
        return results

    def _bundles(self, values: Sequence[int], correlated_only: bool) -> list[int]:
        """Join values into tuples, each for one head, as long as there are few enough tuples."""
        diagrams, bundles, size = self._diagrams, list[int](), 0
        for value in values:
            own = len(diagrams.values(value))
            if bundles:
                joint = diagrams.combine(lambda some, more: (*some, more), bundles[-1], value)
                limit = size + own if correlated_only else _MOST_VALUES
                if (size := len(diagrams.values(joint))) <= limit:
                    bundles[-1] = joint
                    continue
            bundles.append(diagrams.joined([value]))
            size = own
        return bundles

    def _candidates(self, shown: int, ranking: Ranking) -> int:
        def candidate(pair: tuple[int, int]) -> Candidate:
            level = ranking[pair[0]]
            return None if level is None else (level, pair[1])

        merged = fewest_levels(map(candidate, self._diagrams.values(shown)))
        return self._diagrams.map(lambda pair: merged[candidate(pair)], shown)
