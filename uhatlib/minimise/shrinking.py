"""Making a formula smaller, one proved step after another.

A subformula matters at few positions: in `x & y`, nothing is asked of y where x fails. So pass the
goal down from the root, and wherever a smaller formula meets what is asked, put that in. This looks
only at the sample, so the result is a guess until the teacher has proved it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from uhatlib.boolean.logic import negate, rebuild
from uhatlib.boolean.nodes import Node, tree_size
from uhatlib.minimise.enumeration import Enumeration, VectorIndex
from uhatlib.minimise.goals import Goal, meets, sufficient
from uhatlib.minimise.sample import DOING
from uhatlib.minimise.teacher import Teacher

_SMALL_TREE = 1_500  # up to this size, each use of a shared part is replaced on its own
_FEW, _MANY = 100, 2_000  # formulas in the enumeration
_LARGEST_COVER = 200
_WAYS = [(False, True), (False, False), (True, True), (True, False)]  # see `_replaced`


def covering(teacher: Teacher, operators: str, at: str) -> Node | None:
    """A proved formula for the language, made of enumerated formulas alone, if one is found."""
    while True:
        replacements = _Replacements(teacher.enumeration(operators, _MANY), {}, {})
        guess = replacements.cover(teacher.goal(operators, at), _LARGEST_COVER)
        if guess is None or teacher.proves(guess, at):
            return guess


def shrinking(root: Node, teacher: Teacher, operators: str, at: str) -> Iterator[Node]:
    """Ever smaller formulas for the language, each proved. The cheaper ways come first.

    A large formula is costly to prove, so passes follow each other for as long as they gain much.
    If the last guess is then refuted, those before it that fit the new word are still of use.
    """
    guesses, way = [root], 0  # the first is proved
    while way < len(_WAYS):
        before, goal = tree_size(guesses[-1]), teacher.goal(operators, at)
        guess = _replaced(guesses[-1], teacher, operators, goal, *_WAYS[way])
        if (size := tree_size(guess)) < before:
            guesses.append(guess)
            if 10 * size < (10 if size > _SMALL_TREE else 8) * before:
                continue
        if len(guesses) == 1:
            way += 1
        elif teacher.proves(guesses[-1], at):
            guesses, way = guesses[-1:], 0
            yield guesses[0]
        else:
            goal = teacher.goal(operators, at)
            while not meets(teacher.sample.vectors(guesses[-1], teacher.meter)[guesses[-1]], goal):
                guesses.pop()


def _replaced(
    root: Node,
    teacher: Teacher,
    operators: str,
    goal: Goal,
    thorough: bool,  # cover each goal, rather than only look it up
    larger: bool,  # which of two arguments to leave free, where either would do
) -> Node:
    """Down the formula's graph with the goals, and up again with the new parts."""
    sample, meter = teacher.sample, teacher.meter
    vectors, sizes = sample.vectors(root, meter), dict[Node, int]()
    for node in vectors:
        sizes[node] = 1 + sum(sizes[arg] for arg in node.args)
    enumeration = teacher.enumeration(operators, _MANY if thorough else _FEW)
    replacements = _Replacements(enumeration, vectors, sizes)
    replace = replacements.cover if thorough else replacements.look_up
    apart = sizes[root] <= _SMALL_TREE
    asked: dict[Node, dict[Goal, Goal]] = defaultdict(dict)  # each goal, and the one that covers it
    asked[root][goal] = goal
    new: dict[tuple[Node, Goal], Node] = {}
    opened: list[tuple[Node, Goal, Node, list[Goal]]] = []
    for node in filter(asked.__contains__, sorted(vectors, key=sizes.__getitem__, reverse=True)):
        if not apart:
            yes, no = (reduce(or_, rows) for rows in zip(*asked[node], strict=True))
            asked[node] = dict.fromkeys(asked[node], (yes, no))
        for wanted in dict.fromkeys(asked[node].values()):
            meter.spend(20 * sample.cost, DOING)
            chosen = replace(wanted, sizes[node]) or node
            if not chosen.args or not all(arg in vectors for arg in chosen.args):
                new[node, wanted] = chosen
                continue
            spare = int((sizes[chosen.args[-1]] >= sizes[chosen.args[0]]) == larger)
            goals = sufficient(sample, chosen.op, wanted, [vectors[a] for a in chosen.args], spare)
            for arg, part in zip(chosen.args, goals, strict=True):
                asked[arg][part] = part
            opened.append((node, wanted, chosen, goals))
    for node, wanted, chosen, goals in meter.timed(reversed(opened), DOING):
        args = [new[arg, asked[arg][part]] for arg, part in zip(chosen.args, goals, strict=True)]
        new[node, wanted] = rebuild(chosen, args)
    return new[root, goal]


class _Replacements:
    """The enumeration's formulas, some others, and their negations: what may replace a subformula.

    Two heuristics meet a goal with them. One is to look the goal up. The other is greedy. A formula
    that holds wherever it must, and fails at many of the positions where it must fail, can be a
    conjunct: the rest need not fail there. Take the one that settles most for its size, or a
    disjunct likewise, and go on with what is left.
    """

    def __init__(
        self, enumeration: Enumeration, vectors: dict[Node, int], sizes: dict[Node, int]
    ) -> None:
        self._enumeration, self._others = enumeration, dict[int, Node]()
        sample, levels, meter = enumeration.sample, enumeration.levels, enumeration.meter
        self._sizes = {v: size for size, level in enumerate(levels) for v in level.vectors}
        meter.spend(len(self._sizes) // 2 + 6 * len(vectors) * sample.cost, DOING)
        for node, vector in vectors.items():
            self._consider(node, vector, sizes[node])
            opposite = sizes[node] + (-1 if node.op == "!" else 1)
            self._consider(negate(node), vector ^ sample.ones, opposite)
        by_size = sorted(self._sizes, key=self._sizes.__getitem__)
        self._index = VectorIndex(by_size[::-1], sample.width, meter)

    def _consider(self, node: Node, vector: int, size: int) -> None:
        if size < self._sizes.get(vector, size + 1):
            self._sizes[vector], self._others[vector] = size, node

    def _formula(self, vector: int) -> Node:
        return self._others.get(vector) or self._enumeration.build(vector)

    def look_up(self, goal: Goal, below: float) -> Node | None:
        """The smallest formula here that meets the goal, if its size is below the given one."""
        vector = self._index.last(goal)
        return None if vector is None or self._sizes[vector] >= below else self._formula(vector)

    def cover(self, goal: Goal, below: float) -> Node | None:
        """A formula such as `x & (y | z)` that meets the goal, with a size below the given one."""
        (yes, no), taken, size, best = goal, list[tuple[str, int]](), 0, None
        while size + 1 < below:
            rest = self._index.last((yes, no))
            if rest is not None and size + self._sizes[rest] < below:
                below, best = size + self._sizes[rest], self._formula(rest)
                for op, vector in reversed(taken):
                    best = Node(op, self._formula(vector), best)
            if not (yes and no):
                break
            parts = self._best_part("&", (yes, 0), no), self._best_part("|", (0, no), yes)
            gain, op, vector = max(parts)
            if not gain:
                break
            yes, no = (yes, no & vector) if op == "&" else (yes & ~vector, no)
            taken.append((op, vector))
            size += 1 + self._sizes[vector]
        return best

    def _best_part(self, op: str, goal: Goal, open_: int) -> tuple[float, str, int]:
        """The share of the open positions that a part settles for each node; and the part."""
        parts, total = self._index.meeting(goal)[::-1], open_.bit_count()
        self._enumeration.meter.spend(len(parts) * self._enumeration.sample.cost, DOING)

        def gain(vector: int) -> float:
            holding = (open_ & vector).bit_count()
            return (holding if op == "|" else total - holding) / total / (1 + self._sizes[vector])

        part = max(parts, key=gain)  # a constant is among them
        return gain(part), op, part
