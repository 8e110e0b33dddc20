"""A signal to B-RASP. After `uhat_to_signal`, this decompiles weights.

A head becomes one line for each value that it can find and each level of its score. A line's
default is the line for the level below, so the highest level that matches decides.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from uhatlib import brasp
from uhatlib.boolean.logic import any_of, both, either, negate
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom, tree_size
from uhatlib.brasp.lines import Line
from uhatlib.brasp.predicates import Predicate, token_vector
from uhatlib.brasp.sides import read_at
from uhatlib.budget import Meter
from uhatlib.dfa.tables import explore
from uhatlib.engine.merging import merged
from uhatlib.engine.network import Compiler, DiagramHead, Network
from uhatlib.words import Alphabet

_LARGEST_UNNAMED = 16  # nodes in a predicate before it gets a line of its own


def translate(
    signals: list[Node], alphabet: Alphabet, at: str, meter: Meter, *outputs: str
) -> brasp.Program:
    """Takes the outputs' signals, and then the verdict's. Each gets lines of its own."""
    lines: list[Line] = []
    for name, signal in zip((*outputs, "verdict?" if outputs else "Y"), signals, strict=True):
        network = merged(Compiler(signal, len(alphabet), meter).build())
        writer = _Writer(network, alphabet, suffix := f"_for_{name}" if outputs else "")
        for number, (variable, head) in enumerate(network.heads.items(), start=1):
            writer.head(f"H{number}{suffix}", variable, head)
        result = Predicate(writer.where(network.output, bool))
        lines += [*writer.lines, brasp.PositionWise(name, result)]
    return brasp.Program(lines, alphabet, at, outputs)


class _Writer:
    def __init__(self, network: Network, alphabet: Alphabet, suffix: str) -> None:
        self.lines: list[Line] = []
        self._diagrams, self._parts, self._suffix = network.diagrams, 0, suffix
        self._predicates = {self._diagrams.leaf(0): FALSE, self._diagrams.leaf(1): TRUE}
        # For each variable and value, the vectors of which one holds where it has that value.
        self._vectors: dict[int, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
        for token, letter in zip(alphabet, network.letter, strict=True):
            self._vectors[0][letter].append(atom((token_vector(token), "i")))

    def where(self, function: int, test: Callable[[Any], object]) -> Node:
        """The predicate of i that holds where the function's value passes the test."""
        diagrams, known = self._diagrams, self._predicates
        root = diagrams.map(lambda value: int(bool(test(value))), function)
        nodes, _ = explore(root, lambda n: () if n in known else set(diagrams.children[n]))
        for node in sorted(set(nodes) - known.keys()):  # children have lower numbers
            known[node] = self._decision(node)
        return known[root]

    def _decision(self, node: int) -> Node:
        variable, children = self._diagrams.variable[node], self._diagrams.children[node]
        self._diagrams.meter.spend(len(set(children)) * (100 + 5 * len(children)), "writing lines")
        cases = {
            self._named(child): self._among(variable, [c == child for c in children])
            for child in dict.fromkeys(children)
        }
        if len(cases) == 2 and TRUE in cases:
            return either(cases.pop(TRUE), *cases)
        return any_of(both(test, then) for then, test in cases.items())

    def _among(self, variable: int, wanted: list[bool]) -> Node:
        """The variable has a wanted value. A head's value 0 has no vector: it is "none of them"."""
        vectors = self._vectors[variable]
        yes, no = (
            [v for k, w in enumerate(wanted) if w == side for v in vectors[k]] for side in (1, 0)
        )
        by_exclusion = wanted[0] if variable else len(no) < len(yes)
        return negate(any_of(no)) if by_exclusion else any_of(yes)

    def _named(self, node: int) -> Node:
        if tree_size(self._predicates[node]) > _LARGEST_UNNAMED:
            self._parts += 1
            name = f"W{self._parts}{self._suffix}"
            self.lines.append(brasp.PositionWise(name, Predicate(self._predicates[node])))
            self._predicates[node] = atom((name, "i"))
        return self._predicates[node]

    def head(self, name: str, variable: int, head: DiagramHead) -> None:
        mask = "j<i" if head.backwards else "j>i"
        tie = "rightmost" if head.backwards == head.near else "leftmost"
        asks = [self.where(head.query, c.__eq__) for c in range(len(head.candidates))]
        found = (candidate for f in head.candidates for candidate in self._diagrams.values(f))
        made = sorted(set(filter(None, found)))
        values = sorted({value for _, value in made} - {0})

        def candidate_has(part: int, wanted: int) -> Predicate:
            """The candidate at j has the wanted level (part 0) or value (part 1)."""
            has = (self.where(f, lambda c: c and c[part] == wanted) for f in head.candidates)
            return Predicate(any_of(map(both, asks, (read_at("j", each) for each in has))))

        levels = sorted({level for level, _ in made})
        scores = {level: candidate_has(0, level) for level in levels}
        for value in values:
            below, is_value = FALSE, candidate_has(1, value)
            for level in levels:
                self._diagrams.meter.spend(100 * len(asks) + len(made) // 10, "writing lines")
                here = {v for at_level, v in made if at_level == level}
                if value in here or below is not FALSE:
                    line = name + f"_{value}" * (len(values) > 1)
                    line += f"_level{level}" * (level < levels[-1])
                    sure = FALSE if value not in here else TRUE if len(here) == 1 else None
                    parts = (scores[level], Predicate(sure) if sure else is_value, Predicate(below))
                    self.lines.append(brasp.Attention(line, tie, mask, *parts))
                    below = atom((line, "i"))
            self._vectors[variable][value].append(below)
