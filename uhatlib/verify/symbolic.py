"""Searching an LTLf formula's words without listing the valuations of its propositions.

What the rest of a word means to a position is one bit for each until: whether it holds there. Call
that row of bits the position's *state*. At the last position it is all zeros, and the valuation
and state of one position give the state of the one before.

So we collect the states from which, with up to n more tokens to the left, the formula can be made
to hold at the first position. The set is a decision diagram. It grows with n until it holds the
last position's state, or until it stops growing, which proves that no word exists.

A diagram can be huge even if the first word is short. So this search takes turns with one that
tries the short lengths, by giving values to the propositions one at a time.
"""

from collections.abc import Callable, Sequence
from functools import partial

from uhatlib.boolean import logic
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom, atoms_of, postorder
from uhatlib.budget import Meter
from uhatlib.engine.diagrams import Diagrams, Memo
from uhatlib.engine.turns import NoAnswer, race

_DOING = "searching sets of valuations"
_SHORT = 8  # tokens
_NONE, _ALL = 0, 1  # the two leaves


def shortest(root: Node, meter: Meter) -> list[set[str]] | None:
    """The true propositions at each position of a shortest word. Until is the one operator."""
    by_diagrams = partial(_by_diagrams, postorder(root), _Sets(meter), meter)
    return race({by_diagrams: 8, partial(_by_lengths, postorder(root), meter): 1}, meter)


def _by_lengths(nodes: list[Node], meter: Meter) -> list[set[str]] | None:
    """Write the formula out for one more position at a time. These count from the word's end."""
    later: dict[Node, Node] = {}
    for place in range(_SHORT):
        here: dict[Node, Node] = {}
        for node in meter.each(nodes, 6, _DOING):
            if node.op == "atom":
                here[node] = atom((node.label, place))
            elif node.op == "U":
                keep, goal, rest = (later.get(part, FALSE) for part in (*node.args, node))
                here[node] = _either(goal, logic.both(keep, rest))
            else:
                args = [here[arg] for arg in node.args]
                here[node] = _either(*args) if node.op == "|" else logic.rebuild(node, args)
        if (true := _satisfying(here[nodes[-1]], meter)) is not None:
            return [{name for name, k in true if k == place - step} for step in range(place + 1)]
        meter.rule_out(place + 1)
        later = here
    raise NoAnswer


def _either(x: Node, y: Node) -> Node:
    """Written with "and", so that its negation shows its conjuncts."""
    return logic.negate(logic.both(logic.negate(x), logic.negate(y)))


def _satisfying(formula: Node, meter: Meter) -> list[tuple[str, int]] | None:
    """Atoms that make it true if all others are false. The shortest unmet conjunct goes first."""
    stack: list[tuple[Node, list[tuple[str, int]]]] = [(formula, [])]
    seen = {FALSE}
    while stack:
        rest, true = stack.pop()
        if rest not in seen:
            seen.add(rest)
            conjuncts = meter.timed(logic.operands(rest, "&"), _DOING)
            unmet = [each for each in conjuncts if not logic.evaluate(each, lambda _: False, True)]
            if not unmet:
                return true
            chosen = min(map(atoms_of, unmet), key=len)[0]
            stack.append((logic.substitute(rest, {chosen: FALSE}, meter), true))
            stack.append((logic.substitute(rest, {chosen: TRUE}, meter), [*true, chosen.label]))
    return None


def _by_diagrams(nodes: list[Node], sets: "_Sets", meter: Meter) -> list[set[str]] | None:
    variables = _in_order(nodes)
    holds = {node: sets.table(k, (0, 1)) for k, node in enumerate(variables)}
    for node in nodes:
        if node not in holds:
            holds[node] = sets.connect(node.op, [holds[arg] for arg in node.args])
    # An until holds at the position before if its goal holds here, or its keep and it itself do.
    before = {}
    for k, node in enumerate(variables):
        if node.op == "U":
            keep, goal = map(holds.__getitem__, node.args)
            before[k] = sets.either(goal, sets.choose(keep, holds[node], _NONE))

    def move(k: int, low: int, high: int) -> int:
        return sets.choose(before[k], high, low)

    def forget_valuation(k: int, low: int, high: int) -> int:
        return sets.node(k, (low, high)) if k in before else sets.either(low, high)

    def given(state: set[int], k: int, *children: int) -> int:
        return children[k in state] if k in before else sets.node(k, children)

    # A step holds the valuations, each with a state, that will do at one position.
    steps, states = [holds[nodes[-1]]], _NONE
    sets.kept = sets.kept or [sets.rebuilder(move), sets.rebuilder(forget_valuation)]
    moved, forgotten = sets.kept
    while (grown := sets.either(states, forgotten(steps[-1]))) != states:
        if sets.contains(states := grown, set()):
            break
        meter.rule_out(len(steps))
        steps.append(moved(states))
    else:
        return None

    word, state = [], set[int]()
    for step in reversed(steps):
        valuation = sets.least(sets.rebuilder(partial(given, state))(step))
        word.append({variables[k].label for k in valuation})
        here = state | valuation
        state = {k for k in meter.each(before, 2, _DOING) if sets.contains(before[k], here)}
    return word[::-1]


def _in_order(nodes: Sequence[Node]) -> list[Node]:
    """The propositions and the untils. Diagrams stay small if an until is near what it reads."""
    nearest: dict[Node, tuple[int, int]] = {}  # a proposition's distance, and its place
    for place, node in enumerate(nodes):
        distance, at = min(map(nearest.__getitem__, node.args), default=(0, place))
        nearest[node] = (distance + 1, at) if node.args or node.op == "atom" else (len(nodes), at)
    variables = (node for node in nodes if node.op in ("atom", "U"))
    return sorted(variables, key=lambda node: nearest[node][1])


class _Sets(Diagrams):
    """Diagrams of bits, each standing for the set of rows on which it is 1."""

    def __init__(self, meter: Meter) -> None:
        super().__init__(meter)
        self.leaf(_NONE)
        self.leaf(_ALL)
        self._chosen: Memo = {}
        self.kept: list[Callable[[int], int]] = []  # rebuilders, with their work, between turns

    def choose(self, test: int, then: int, otherwise: int) -> int:
        def settle(test: int, then: int, otherwise: int) -> int | None:
            if test <= _ALL or then == otherwise:
                return then if test else otherwise
            return test if (then, otherwise) == (_ALL, _NONE) else None

        return self.build((test, then, otherwise), settle, self._chosen)

    def either(self, x: int, y: int) -> int:
        return self.choose(x, _ALL, y)

    def connect(self, op: str, args: Sequence[int]) -> int:
        if not args:
            return logic.connect(op, [], _ALL)
        x, y = args[0], args[-1]
        cases = (self.choose(y, *(logic.connect(op, [a, b], 1) for b in (1, 0))) for a in (1, 0))
        return self.choose(x, *cases)

    def contains(self, x: int, ones: set[int]) -> bool:
        while self.children[x]:
            x = self.children[x][self.variable[x] in ones]
        return x == _ALL

    def least(self, x: int) -> set[int]:
        """The variables that are 1 in the set's first row."""
        ones = set()
        while self.children[x]:
            if self.children[x][0] == _NONE:
                ones.add(self.variable[x])
            x = self.children[x][self.variable[x] in ones]
        return ones
