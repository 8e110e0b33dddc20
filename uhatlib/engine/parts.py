"""The automaton of a signal that looks right, as a product of those of its parts."""

from collections import Counter
from functools import reduce
from itertools import pairwise
from operator import or_

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter
from uhatlib.engine import automata
from uhatlib.engine.arrays import compute, integers
from uhatlib.engine.automata import Automaton
from uhatlib.engine.cases import with_searches_split
from uhatlib.engine.evaluating import Evaluator
from uhatlib.engine.signals import Verdict, directions, simplify_at_output


class ProductBuilder:
    """If `automaton` is cut short, the next call goes on from there.

    The parts are the heads that are read at the output position. At the first position, a head that
    reads the next one is its value's automaton, a token late: else k such heads would cost 2^k.
    """

    def __init__(self, verdict: Verdict, tokens: int, meter: Meter) -> None:
        self._at, self._tokens, self._meter = verdict.at, tokens, meter
        verdict = Verdict(with_searches_split(verdict.signal, tokens, meter), verdict.at)
        root = simplify_at_output(verdict).signal
        self._delays = _delays(root) if verdict.at == "first" else set()
        self._plan = postorder(root, is_leaf=self._is_whole)
        # Each part works out all that it depends on, so parts that share much are best kept whole.
        heads, wholes = _heads_below(root), list(filter(self._is_whole, self._plan))
        sizes = [heads[node] for node in wholes]
        if sum(sizes) > 3 * heads[root] or (heads[root] in sizes and len(directions(root)) == 1):
            self._plan = wholes = [min(root, verdict.signal, key=lambda s: len(postorder(s)))]
        self._wholes, self._evaluators = set(wholes), dict[Node, Evaluator]()
        edges = [(n, arg) for n in self._plan if n not in self._wholes for arg in n.args]
        self._uses, self._next = Counter(arg for _, arg in edges), 0
        # A link in a chain of "and" or of "or" passes its operands up.
        self._links = {a for n, a in edges if n.op == a.op in ("&", "|") and self._uses[a] == 1}
        self._done: dict[Node, list[Automaton]] = {}

    def _is_whole(self, node: Node) -> bool:
        return node.op in ("attend", "run") and node not in self._delays

    def automaton(self) -> Automaton:
        for node in self._plan[self._next :]:
            args = () if node in self._wholes else node.args
            parts = self._done.setdefault(node, [p for arg in args for p in self._done[arg]])
            if node not in self._links:
                parts[:] = [self._joined(node, parts)]
            self._next += 1
            for arg in args:
                self._uses[arg] -= 1
                if not self._uses[arg]:
                    del self._done[arg]
        root = self._plan[-1]
        if root in self._wholes or (root.args and root not in self._delays):
            return self._done[root][0]
        return automata.product(Node("affine", label=(1, 0)), self._done[root], self._meter)

    def _joined(self, node: Node, parts: list[Automaton]) -> Automaton:
        if node in self._wholes:
            if node not in self._evaluators:  # the one at work is kept, and no other
                verdict = Verdict(node, self._at)
                self._evaluators = {node: Evaluator(verdict, self._tokens, self._meter)}
            return automata.fewest_letters(self._evaluators[node].automaton())
        if not parts:
            values = node.label if node.op == "token" else [node.label] * self._tokens
            return automata.of_token(integers(values), self._at)
        if node in self._delays:
            return parts[0].delayed()
        if len(parts) == 1 and node is not self._plan[-1]:
            return parts[0].with_output(compute(node, [parts[0].output]))
        # Neighbours are most often related, so of those the two smallest go first.
        while len(parts) > 2:
            sizes = [one.table.size * other.table.size for one, other in pairwise(parts)]
            both = slice(k := sizes.index(min(sizes)), k + 2)
            parts[both] = [automata.product(node, parts[both], self._meter)]
        return automata.product(node, parts, self._meter)


def _delays(signal: Node) -> set[Node]:
    """The heads that read the next position, and whose values never look back."""
    looks_back, delays = set[Node](), set[Node]()
    for node in postorder(signal):
        spec = node.label if node.op == "attend" else None
        if (spec and spec.backwards) or looks_back.intersection(node.args):
            looks_back.add(node)
        elif spec and spec.near and len(node.args) == 1:
            delays.add(node)
    return delays


def _heads_below(signal: Node) -> dict[Node, int]:
    """For each node, how many heads it takes to compute."""
    below: dict[Node, int] = {}  # as sets of bits
    for k, node in enumerate(postorder(signal)):
        below[node] = reduce(or_, (below[arg] for arg in node.args), (node.op == "attend") << k)
    return {node: bits.bit_count() for node, bits in below.items()}
