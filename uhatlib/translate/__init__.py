"""Translations between models. Each keeps the language, the alphabet and the output position.

==================  ========================  =============================================
Arrow               Source                    Size of the result
==================  ========================  =============================================
ltl_to_brasp        Proposition 10            linear
ltl_to_uhat         Proposition 10            at most quadratic
brasp_to_uhat       Lemma 1, Proposition 6    polynomial for guard-and-equality scores
brasp_to_ltl        Yang, Chiang, Angluin     exponential in what a score reads at i
uhat_to_ltl         Proposition 8             exponential
starfree_to_dfa     derivatives               up to one exponential for each nested `!`
rnn_to_dfa          Proposition 2             exponential in the state's bits
dfa_to_rnn          a coordinate a way in     linear in the states
dfa_to_ltl          after Theorem 11          exponential; only if the DFA does not count
==================  ========================  =============================================

`to_dfa` of a formula, a program or a UHAT goes through the engine, by the `adapters`, and so does
`to_brasp` of a UHAT. The paper's own way from LTL to a DFA is in `verify.textbook`.
Any other pair goes through LTL, the minimal DFA or both. DFAs and RNNs are read at the last
position, whatever they came from. A translation that outgrows its budget raises `BudgetExceeded`.
Named outputs pass between programs and UHATs; the other kinds have none.
"""

from uhatlib._support.progress_line import Watcher, metered
from uhatlib.affine import Vector
from uhatlib.brasp import Program
from uhatlib.budget import Budget, Meter
from uhatlib.dfa import DFA
from uhatlib.errors import UhatError, brief
from uhatlib.ltl import Formula
from uhatlib.model import Model
from uhatlib.rnn import RNN
from uhatlib.translate import (
    brasp_to_uhat,
    dfa_to_rnn,
    dispatch,
    ltl_to_brasp,
    ltl_to_uhat,
    rnn_to_dfa,
    uhat_to_ltl,
)
from uhatlib.translate.adapters import signal_to_brasp, uhat_to_signal
from uhatlib.uhat import UHAT

__all__ = [
    "least_state_bits",
    "to_brasp",
    "to_dfa",
    "to_ltl",
    "to_rnn",
    "to_uhat",
    "vector_formulas",
]

_BY_THE_DFA = (
    "It is often far cheaper to go through the DFA: translate to that first (to_dfa), and then "
    "translate the DFA."
)
_WITHOUT_THE_DFA = "To find a word or to compare two models, verify often needs no DFA."


def to_ltl(model: Model, *, budget: Budget | None = None) -> Formula:
    """Return a formula for any model's language.

    A DFA, a star-free expression or an RNN gives past operators alone, read at the last position.
    Raises UhatError, and gives the counting cycle, if the language is not star-free; and
    BudgetExceeded if the formula is too large.

    >>> translate.to_ltl(brasp.parse("P(i) := rightmost [j<i, 1] Q_a(j) : 0", alphabet="ab"))
    Y a
    """
    return dispatch.as_ltl(model, _meter_for(model, budget))


def to_brasp(model: Model, *, budget: Budget | None = None) -> Program:
    """Return a B-RASP program for any model's language.

    A formula gives a line for each subformula. Weights are decompiled: H1, H2 and so on are their
    heads, each reduced to what later layers ask of it, and Y is the output. Raises UhatError if the
    language is not star-free, and BudgetExceeded if the program is too large.

    >>> translate.to_brasp(ltl.parse("Y a", alphabet="ab"))
    P1(i) := rightmost [j<i, 1] Q_a(j) : 0
    """
    meter = _meter_for(model, budget)
    if isinstance(model, Program):
        return model
    if isinstance(model, UHAT):
        signals = uhat_to_signal.translate(model, model.alphabet, meter, *model.outputs)
        return signal_to_brasp.translate(signals, model.alphabet, model.at, meter, *model.outputs)
    return ltl_to_brasp.translate(dispatch.as_ltl(model, meter), meter)


def to_uhat(model: Model, *, budget: Budget | None = None) -> UHAT:
    """Return a UHAT with integer weights for any model's language. A UHAT comes back as it is.

    Each line, and each subformula other than `true` and `false`, names a coordinate. Raises
    UhatError if the language is not star-free, and BudgetExceeded if the UHAT is too large.

    >>> model = translate.to_uhat(ltl.parse("a & X b", alphabet="ab"))
    >>> model.accepts("abb"), model.size().heads
    (True, 1)
    """
    meter = _meter_for(model, budget)
    if isinstance(model, UHAT):
        return model
    if isinstance(model, Program):
        return brasp_to_uhat.translate(model, meter)
    return ltl_to_uhat.translate(dispatch.as_ltl(model, meter), meter)


def to_dfa(model: Model, *, budget: Budget | None = None, progress: Watcher = None) -> DFA:
    """Return the minimal complete DFA of any model's language.

    `progress` is as in `verify`. Raises BudgetExceeded if the DFA, or the work, is too large.

    >>> translate.to_dfa(gallery.kth_last(3).model).num_states
    8
    """
    with metered(budget, progress, "" if isinstance(model, DFA) else _WITHOUT_THE_DFA) as meter:
        return dispatch.as_dfa(model, meter)


def to_rnn(model: Model, *, budget: Budget | None = None) -> RNN:
    """Return an RNN of precision 1 for any model's language. An RNN comes back as it is.

    It has a coordinate for each way into a state of the minimal DFA. That is about one bit a state,
    far above `least_state_bits`: this is not the smallest RNN. Raises BudgetExceeded if the DFA is
    too large.

    >>> model = translate.to_rnn(gallery.parity().model)
    >>> model.accepts("bab"), model.precision
    (True, 1)
    """
    meter = Meter(budget)
    if isinstance(model, RNN):
        return model
    return dfa_to_rnn.translate(dispatch.as_dfa(model, meter), meter)


def least_state_bits(model: Model, *, budget: Budget | None = None) -> int:
    """Return a lower bound on precision × dimension for any RNN of this language (Corollary 3).

    The bound holds whatever the step computes. A step that may be any table attains it; an affine
    step may need far more bits. Raises BudgetExceeded if the model's DFA is too large.

    >>> translate.least_state_bits(gallery.kth_last(3).model)
    3
    """
    return rnn_to_dfa.least_state_bits(to_dfa(model, budget=budget))


def vector_formulas(model: UHAT, *, budget: Budget | None = None) -> list[dict[Vector, Formula]]:
    """Return Proposition 8's formulas for a UHAT, as a list of dicts.

    There is one for the embedding (index 0), and one for each layer. Each dict maps a vector to the
    formula that holds exactly where that vector stands. It lists every vector that some word
    produces, and may list others, whose formulas never hold. Raises UhatError for another kind of
    model, and BudgetExceeded if there are too many vectors.

    >>> model = uhat.UHAT({"a": [1], "b": [-1], "c": [0]}, [uhat.ReLU(0)], accept=[1])
    >>> embedded, after_relu = translate.vector_formulas(model)
    >>> list(embedded), list(after_relu)
    ([(1,), (-1,), (0,)], [(1,), (0,)])
    >>> after_relu[(0,)]
    b | c  # at: last
    """
    if not isinstance(model, UHAT):
        raise UhatError(f"expected a UHAT, not {brief(model)}")
    return [
        {vector: Formula(node, model.alphabet, model.at) for vector, node in layer.items()}
        for layer in uhat_to_ltl.layer_by_layer(model, Meter(budget))
    ]


def _meter_for(model: Model, budget: Budget | None) -> Meter:
    """A formula's arrows are small, and the other kinds go through their DFAs in any case."""
    return Meter(budget, advice=_BY_THE_DFA if isinstance(model, (Program, UHAT)) else "")
