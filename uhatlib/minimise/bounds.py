"""The two bounds on a language's smallest formula, and the work that moves them together.

The search raises the lower bound, one size at a time. Translating, covering and shrinking lower the
upper one. Any of these may explode, so each gets a turn of so many steps.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from uhatlib.brasp import Program
from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import flags_of, table_of
from uhatlib.dfa.counting import find_cycle
from uhatlib.engine.turns import turn
from uhatlib.ltl import Formula
from uhatlib.ltl.formula import graph_of
from uhatlib.minimise.enumeration import OPERATORS
from uhatlib.minimise.search import search
from uhatlib.minimise.shrinking import covering, shrinking
from uhatlib.minimise.teacher import Teacher
from uhatlib.model import Model
from uhatlib.translate import dfa_to_ltl
from uhatlib.translate.adapters import signal_to_brasp, uhat_to_signal
from uhatlib.translate.dispatch import as_dfa, as_ltl
from uhatlib.uhat import UHAT

T = TypeVar("T")

ONE_WAY = {"last": "past", "first": "future"}
_STAR_FREE = (Formula, Program, UHAT)  # no model of these kinds can count
_MOST_STEPS = 60_000_000  # that the turns are shares of
# A narrow sample makes the search quick, and a wide one saves shrinking from wrong guesses.
_SEARCH_WALKS = {"past": 16, "future": 16, "all": 32}
_SHRINKING_WALKS = (60, 600)  # between these, eight for each state
_MOST_STATES = 10_000  # the walks cannot visit more, so a larger DFA only costs time and memory


class Bounds:
    """No formula of these operators, read at one of these ends, has fewer nodes than `lower`.

    `best` is such a formula, once one is known. Both stay true if the work is interrupted.
    """

    def __init__(self, model: Model, operators: str, ends: list[str], meter: Meter) -> None:
        self._model, self._operators, self._ends, self._meter = model, operators, ends, meter
        self.steps = min(meter.budget.steps or _MOST_STEPS, _MOST_STEPS)
        self.lower = 1
        self.best: Formula | None = None
        self._language = model  # or its DFA, through which better sample words are found
        self._teacher: Teacher | None = None
        if isinstance(model, Formula):
            self._consider(model)

    @property
    def upper(self) -> float:
        return float("inf") if self.best is None else self.best.size().tree

    def _allows(self, formula: Formula) -> bool:
        return formula.at in self._ends and formula.operators() <= set(OPERATORS[self._operators])

    def _consider(self, formula: Formula) -> None:
        if self._allows(formula) and formula.size().tree < self.upper:
            self.best = formula

    def _try(self, work: Callable[[], T], parts: int) -> T | None:
        """The result, if the work takes no more than one of so many parts of the steps."""
        return next(iter(turn(work, self.steps // parts, self._meter)), None)

    def read_language(self) -> None:
        """Get the DFA if it is small enough, and refuse a language that has no formula."""
        model, meter = self._model, self._meter
        if isinstance(model, _STAR_FREE):
            dfa = self._try(partial(as_dfa, model, meter), 3)
            self._language = dfa if dfa and dfa.num_states <= _MOST_STATES else model
            return
        self._language = dfa = as_dfa(model, meter)
        cycle = partial(find_cycle, table_of(dfa, meter), flags_of(dfa), dfa.alphabet, meter)
        if self._try(cycle, 4):
            dfa_to_ltl.refuse_counting(dfa, meter)

    def improve_lower(self, operators: str, up_to: float) -> None:
        """Search each size in turn, until the bounds meet or this size has been ruled out."""
        teacher = self._teacher or Teacher(self._language, _SEARCH_WALKS[operators], self._meter)
        self._teacher = teacher
        while self.lower <= min(up_to, self.upper - 1):
            enumeration = teacher.enumeration(operators)
            guesses = (
                (enumeration.build(plan), at)
                for at in self._ends
                for _, plan in search(enumeration, teacher.goal(operators, at), self.lower)
            )
            if (guess := next(guesses, None)) is None:
                self.lower += 1  # a formula for the language would have fitted the sample
            elif teacher.proves(*guess):
                self.best = Formula(guess[0], self._model.alphabet, guess[1])

    def improve_upper(self) -> None:
        """Shrink each formula that a translation or a cover gives, the smallest first."""
        starts = list(self._translations())
        states = self._language.num_states if isinstance(self._language, DFA) else 0
        walks = min(max(_SHRINKING_WALKS[0], 8 * states), _SHRINKING_WALKS[1], self.steps // 5_000)
        teacher = Teacher(self._language, max(walks, 1), self._meter)
        for at in self._ends:
            if root := self._try(partial(covering, teacher, ONE_WAY[at], at), 16):
                starts.append(Formula(root, self._model.alphabet, at))
                self._consider(starts[-1])
        for rank, start in enumerate(sorted(dict.fromkeys(starts), key=lambda f: f.size().tree)):
            self._try(partial(self._shrink, start, teacher), 8 if rank else 1)

    def _translations(self) -> Iterator[Formula]:
        model, meter = self._model, self._meter
        ways = [partial(as_ltl, model, meter)]
        if isinstance(model, UHAT):  # decompiling first is often far cheaper, and far smaller
            ways.insert(0, partial(_decompiled, model, meter))
        if isinstance(model, _STAR_FREE) and self._language is not model and "last" in self._ends:
            ways.append(partial(as_ltl, self._language, meter))
        for way in ways:
            formula = self._try(way, 4 if self.best is None else 40)
            if formula is not None and self._allows(formula):
                self._consider(formula)
                yield formula

    def _shrink(self, start: Formula, teacher: Teacher) -> None:
        one_way = ONE_WAY[start.at]
        operators = one_way if start.operators() <= set(OPERATORS[one_way]) else "all"
        for root in shrinking(graph_of(start), teacher, operators, start.at):
            self._consider(Formula(root, start.alphabet, start.at))


def _decompiled(model: UHAT, meter: Meter) -> Formula:
    signal = uhat_to_signal.translate(model, model.alphabet, meter)
    return as_ltl(signal_to_brasp.translate(signal, model.alphabet, model.at, meter), meter)
