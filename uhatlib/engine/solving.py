"""The engine's two questions, and the choice of a route to their answers.

No route is best on every input, so some take `turns`. Every route gives the same answer: the first
shortest word, or the minimal automaton with its states in order.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import TypeVar

import numpy as np

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter
from uhatlib.engine import automata, exploring, matching, pruning, signals, stepping
from uhatlib.engine.abstraction import Abstraction
from uhatlib.engine.arrays import Array
from uhatlib.engine.automata import Automaton
from uhatlib.engine.brute_force import BruteForce
from uhatlib.engine.cases import Cases
from uhatlib.engine.evaluating import Evaluator
from uhatlib.engine.exploring import Space
from uhatlib.engine.machine import RegisterMachine
from uhatlib.engine.merging import merged
from uhatlib.engine.network import Compiler
from uhatlib.engine.parts import ProductBuilder
from uhatlib.engine.signals import Verdict, has_tables
from uhatlib.engine.turns import SHORT_TURN, race, turn

T = TypeVar("T")

_AT_FIRST, _FOR_A_LEVEL, _FOR_A_NODE = 10_000, 1_500, 100  # steps
_FOR_A_DIAGRAM = 400  # steps for each node, past which diagrams are seldom the better route
_FOR_AN_ABSTRACTION = 40_000_000  # steps
_MOST_GUESSES = 100_000  # for each control, over all letters


def shortest(
    verdicts: Sequence[Verdict], join: Callable[..., Node], tokens: int, meter: Meter
) -> Array | None:
    """The tokens of the first shortest word on which `join` of the verdicts is 1."""
    given = list(map(signals.at_an_end, verdicts))
    simple = list(map(signals.simplify_at_output, given))
    joint = join(*map(signals.at_last, simple))
    depths, sides = signals.depths(joint), [signals.directions(v.signal) for v in simple]
    can_mirror = not any(node.op == "run" for node in depths)
    # A first turn is long enough to read a deep model, which the later ones would each do again.
    reading, a_batch = _FOR_A_LEVEL * depths[joint], _FOR_A_NODE * len(depths)

    # The two routes that prepare nothing go first.
    mirrored = any(False in side for side in sides)
    if not mirrored or (can_mirror and not any(True in side for side in sides)):
        turned = map(signals.at_last, map(signals.mirror, simple))
        step = partial(stepping.first_word, join(*turned) if mirrored else joint, tokens, mirrored)
        if found := turn(partial(step, meter), _AT_FIRST + reading + _FOR_A_NODE * tokens, meter):
            return found[0]
    brute_force = BruteForce(joint, tokens, meter).first_word
    if found := turn(brute_force, _AT_FIRST + a_batch, meter):
        return found[0]

    # Each route has its first turn, in steps, and then its share in the race.
    search = partial(_Search, join=join, tokens=tokens, meter=meter)
    tables = has_tables(joint)
    plan = [(search(given).shortest, max((8 if tables else 4) * SHORT_TURN, reading), 4)]
    if can_mirror and len({verdict.at for verdict in verdicts}) == 1:
        as_one = Verdict(join(*(verdict.signal for verdict in verdicts)), verdicts[0].at)
        if len(verdicts) > 1 or as_one.at == "any":
            match = partial(matching.no_word, Compiler(as_one.signal, tokens, meter))
            plan.append((match, 2 * a_batch, 16 if tables else 2))
        cases = Cases(as_one, tokens, meter)
        if cases.helps or (as_one.at, as_one.signal.op) == ("any", "|"):
            plan.append((partial(cases.shortest, _shortest_of_one), 12 * a_batch, 2))
    plan.append((brute_force, 25 * SHORT_TURN + a_batch, 0))
    if can_mirror:  # "the 40th token from the end is a" has 2^40 states forwards, and 40 backwards
        backwards = search(list(map(signals.mirror, given)), mirrored=True).shortest
        plan.append((backwards, SHORT_TURN, 2 * mirrored))
    if not mirrored and len(verdicts) > 1 and tables:
        # Abstracting two models together lets their tables disagree, which can cost far more.
        plan.append((search(given, apart=True).shortest, 0, 16))
    for route, steps, _ in plan:
        if steps and (found := turn(route, steps, meter)):
            return found[0]
    return race({route: share for route, _, share in plan if share}, meter)


def _shortest_of_one(verdict: Verdict, tokens: int, meter: Meter) -> Array | None:
    return shortest([verdict], lambda signal: signal, tokens, meter)


def automaton(verdict: Verdict, tokens: int, meter: Meter) -> Automaton:
    """The minimal automaton of a verdict."""
    given, verdict = verdict, signals.simplify_at_output(verdict)
    if _looks_left(verdict):
        return _Left(verdict, tokens, meter).automaton()
    by_products = ProductBuilder(given, tokens, meter).automaton
    if signals.directions(verdict.signal) != {False} or not has_tables(verdict.signal):
        return by_products()
    backwards = cache(_Left(signals.mirror(verdict), tokens, meter).automaton)
    return race({by_products: 1, lambda: automata.reversed_by_sets(backwards(), meter): 2}, meter)


def _looks_left(verdict: Verdict) -> bool:
    return verdict.at == "last" and False not in signals.directions(verdict.signal)


class _Search:
    """Reads words from left to right.

    A verdict that looks right becomes an automaton first; if `apart`, so does every verdict.
    """

    def __init__(
        self,
        verdicts: Sequence[Verdict],
        join: Callable[..., Node],
        tokens: int,
        meter: Meter,
        mirrored: bool = False,
        apart: bool = False,
    ) -> None:
        self._verdicts, self._join, self._tokens, self._meter = verdicts, join, tokens, meter
        self._mirrored, self._apart = mirrored, apart
        self._builders: dict[Verdict, _Left | ProductBuilder] = {}
        self._signals: dict[Verdict, Node] = {}

    def _signal(self, given: Verdict) -> Node:
        verdict = signals.simplify_at_output(given)
        if _looks_left(verdict) and (not self._apart or verdict.signal.op == "run"):
            return verdict.signal
        if verdict not in self._builders:
            kind, signal = (_Left, verdict) if _looks_left(verdict) else (ProductBuilder, given)
            self._builders[verdict] = kind(signal, self._tokens, self._meter)
        if verdict not in self._signals:
            self._signals[verdict] = self._builders[verdict].automaton().run()
        return self._signals[verdict]

    @cached_property
    def _left(self) -> "_Left":
        joint = self._join(*map(self._signal, self._verdicts))
        return _Left(Verdict(joint, "last"), self._tokens, self._meter)

    def shortest(self) -> Array | None:
        return self._left.shortest(self._mirrored)


class _Left:
    """A signal that looks only left, read at the last position. Work done is kept between calls."""

    def __init__(self, verdict: Verdict, tokens: int, meter: Meter) -> None:
        self._compiler = Compiler(verdict.signal, tokens, meter)
        self._evaluator = Evaluator(verdict, tokens, meter)
        self._signal, self._tokens, self._meter = verdict.signal, tokens, meter
        self._abstraction: list[Abstraction] | None = None  # empty if it is too large

    @cached_property
    def _form(self) -> RegisterMachine | Automaton:
        def by_diagrams() -> RegisterMachine | Automaton:
            return RegisterMachine(merged(self._compiler.build()))

        by_bimachines, nodes = self._evaluator.automaton, postorder(self._signal)
        # Diagrams cover values that no word gives, which in dense weights are nearly all of them.
        if has_tables(self._signal) or any(node.op == "relu" for node in nodes):
            return race({by_diagrams: 2, by_bimachines: 1}, self._meter)
        found = turn(by_diagrams, _AT_FIRST + _FOR_A_DIAGRAM * len(nodes), self._meter)
        return found[0] if found else race({by_bimachines: 5, by_diagrams: 1}, self._meter)

    def _search(
        self,
        machine: RegisterMachine,
        plain: Callable[[], T],
        pruned: Callable[[Abstraction], T],
        other: Callable[[], list[T]] = list,  # tried once the plain search proves long
    ) -> T:
        if machine.queries and (found := turn(plain, SHORT_TURN, self._meter) or other()):
            return found[0]
        if machine.queries and machine.letters * machine.guesses <= _MOST_GUESSES:
            if self._abstraction is None:
                abstract = partial(Abstraction, machine)
                self._abstraction = turn(abstract, _FOR_AN_ABSTRACTION, self._meter)
            if self._abstraction:
                return pruned(self._abstraction[0])
        return plain()

    def shortest(self, mirrored: bool) -> Array | None:
        form, meter = self._form, self._meter
        if isinstance(form, Automaton):
            states, letters = form.table.shape
            space = Space(1, states, letters, lambda keys: form.table[keys[:, 0], :, None])
            path = exploring.first_path(space, lambda k: form.output[k[:, 0]], mirrored, meter)
        else:
            plain = partial(exploring.first_path, form.space, form.accepts.read, mirrored, meter)
            path = self._search(form, plain, partial(pruning.first_path, mirrored=mirrored))
        return None if path is None else self._evaluator.first_token[path]

    def automaton(self) -> Automaton:
        signal, meter, letter = self._signal, self._meter, self._evaluator.letter
        deep = partial(stepping.automaton, signal, self._tokens, meter)
        if found := turn(deep, _FOR_A_LEVEL * signals.depths(signal)[signal], meter):
            return found[0]
        if isinstance(form := self._form, Automaton):
            return form

        def plain() -> Automaton:
            keys, table = exploring.explore(form.space, meter)
            output = form.accepts.read(keys).astype(np.int8)
            return automata.minimal(Automaton(letter, table, output), meter)

        def pruned(abstraction: Abstraction) -> Automaton:
            accepts, edges = pruning.explore(abstraction)
            return automata.from_edges(letter, edges, accepts.astype(np.int8), meter)

        def by_bimachines() -> list[Automaton]:
            """For tables that read tables, while each turn sees them through another head."""
            steps, done, found = SHORT_TURN // 3, -1, list[Automaton]()
            while not found and done < (done := self._evaluator.done):
                found = turn(self._evaluator.automaton, steps := 3 * steps, meter)
            return found

        return self._search(form, plain, pruned, by_bimachines)
