"""The paper's route: translate to LTL, then to a DFA, and search that breadth first.

No amount of testing covers words of every length. A DFA does, since it has finitely many states: if
no accepting state can be reached, no word is accepted. To compare two models, we run their DFAs
side by side, and look for a pair of states where just one accepts.

This route shares no search with the engine, so each checks the other. It suits small models only.
"""

import operator
from collections.abc import Iterable

from uhatlib.brasp import Program
from uhatlib.budget import Budget, Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import first_word, product_of
from uhatlib.errors import UhatError
from uhatlib.ltl import Formula
from uhatlib.model import Model, check_model
from uhatlib.translate.dispatch import as_dfa, as_ltl, compared_outputs
from uhatlib.uhat import UHAT
from uhatlib.verify.textbook import ltl_to_dfa
from uhatlib.words import Word, same_alphabet

__all__ = ["counterexample", "shortest_word", "to_dfa"]

_ADVICE = "The same call outside `textbook`, in verify or translate, is usually far cheaper."


def to_dfa(model: Model, *, budget: Budget | None = None) -> DFA:
    """Return the model's minimal DFA, the same one that `translate.to_dfa` gives.

    Raises BudgetExceeded if the formula or the automaton on the way is too large.

    >>> verify.textbook.to_dfa(gallery.kth_last(2).model).num_states
    4
    """
    return _by_way_of_ltl(model, Meter(budget, advice=_ADVICE))


def shortest_word(model: Model, *, budget: Budget | None = None) -> Word | None:
    """Return a shortest word that the model accepts, or None, as `verify.shortest_word` does.

    Raises BudgetExceeded if the formula or the automaton on the way is too large.

    >>> verify.textbook.shortest_word(ltl.parse("a & X b", alphabet="ab"))
    <word 'ab'>
    """
    meter = Meter(budget, advice=_ADVICE)
    return first_word(_by_way_of_ltl(model, meter), meter)


def counterexample(
    one: Model, other: Model, *, outputs: Iterable[str] | None = None, budget: Budget | None = None
) -> Word | None:
    """Return a shortest word on which two models differ, or None, as `verify.counterexample` does.

    It compares only languages. Raises UhatError if the alphabets differ or there are outputs to
    compare, and BudgetExceeded if the automata are too large.

    >>> verify.textbook.counterexample(ltl.parse("X b", "ab"), ltl.parse("F b", "ab"))
    <word 'aab'>
    """
    check_model(one)
    check_model(other)
    same_alphabet(one.alphabet, other.alphabet)
    if compared_outputs(one, other, outputs):
        raise UhatError("this route compares only languages: give outputs=(), or leave `textbook`")
    meter = Meter(budget, advice=_ADVICE)
    first, second = _by_way_of_ltl(one, meter), _by_way_of_ltl(other, meter)
    return first_word(product_of(first, second, operator.xor, meter), meter)


def _by_way_of_ltl(model: Model, meter: Meter) -> DFA:
    if isinstance(model, (Formula, Program, UHAT)):
        return ltl_to_dfa.translate(as_ltl(model, meter), meter)
    return as_dfa(model, meter)
