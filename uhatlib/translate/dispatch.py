"""Which arrow each kind of model takes, and which outputs, for callers that have a meter."""

from collections.abc import Iterable
from typing import Any

from uhatlib.boolean.nodes import Node
from uhatlib.brasp import Program
from uhatlib.brasp.syntax import output_names
from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import minimal_of
from uhatlib.dfa.unfolding import Unfolding
from uhatlib.engine.signals import Verdict
from uhatlib.errors import UhatError, brief
from uhatlib.ltl import Formula
from uhatlib.model import Model, check_model
from uhatlib.rnn import RNN
from uhatlib.starfree import Expression
from uhatlib.translate import brasp_to_ltl, dfa_to_ltl, rnn_to_dfa, starfree_to_dfa, uhat_to_ltl
from uhatlib.translate.adapters import brasp_to_signal, dfas, ltl_to_signal, uhat_to_signal
from uhatlib.uhat import UHAT
from uhatlib.words import Alphabet


def as_ltl(model: Model, meter: Meter) -> Formula:
    if isinstance(model, Formula):
        return model
    if isinstance(model, Program):
        return brasp_to_ltl.translate(model, meter)
    if isinstance(model, UHAT):
        return uhat_to_ltl.translate(model, meter)
    return dfa_to_ltl.translate(as_dfa(model, meter), meter)


def as_dfa(model: Model, meter: Meter) -> DFA:
    if isinstance(model, DFA):
        return minimal_of(model, meter)
    if isinstance(model, Expression):
        return starfree_to_dfa.unfold(model, meter).minimal()
    if isinstance(model, RNN):
        return rnn_to_dfa.translate(model, meter)
    check_model(model)
    return dfas.from_verdict(as_verdict(model, model.alphabet, meter), model.alphabet, meter)


def unfold(model: Model, meter: Meter) -> Unfolding | None:
    """None unless the model reaches the engine as a DFA that is still to be listed."""
    if isinstance(model, RNN):
        return rnn_to_dfa.unfold(model, meter)
    return starfree_to_dfa.unfold(model, meter) if isinstance(model, Expression) else None


def as_verdict(model: Model, alphabet: Alphabet, meter: Meter) -> Verdict:
    """The model as the engine reads it, with its tokens numbered in the order of `alphabet`."""
    if isinstance(model, Formula):
        return Verdict(ltl_to_signal.translate(model, alphabet, meter), model.at)
    if isinstance(model, (Program, UHAT)):
        return Verdict(as_signals(model, alphabet, meter)[-1], model.at)
    if not isinstance(model, (DFA, Expression, RNN)):
        raise UhatError(f"there is no translation from {brief(model)}")
    dfa = model if isinstance(model, DFA) else as_dfa(model, meter)
    return dfas.to_verdict(dfa, alphabet)


def as_signals(model: Any, alphabet: Alphabet, meter: Meter, *names: str) -> list[Node]:
    """A program's or a UHAT's outputs of these names, and then its verdict, from one reading."""
    read = brasp_to_signal.translate if isinstance(model, Program) else uhat_to_signal.translate
    return read(model, alphabet, meter, *names)


def compared_outputs(one: Model, other: Model, outputs: Iterable[str] | None) -> tuple[str, ...]:
    """The names to compare at every position, which both models have; none for the languages."""
    advice = "choose some with outputs=[...], or compare the languages with outputs=()"
    if outputs is None and isinstance(one, (Program, UHAT)) and isinstance(other, (Program, UHAT)):
        outputs = tuple(one.outputs or other.outputs)
        if other.outputs and (odd := sorted({*outputs} ^ {*other.outputs})):
            raise UhatError(f"only one of the models names the output {odd[0]}; {advice}")
    names = output_names(() if outputs is None else outputs)
    for which, model in (("first", one), ("second", other)):
        check_model(model)
        has = {*getattr(model, "outputs", ()), *(line.name for line in getattr(model, "lines", ()))}
        if odd := [name for name in names if name not in has]:
            raise UhatError(f"the {which} model has no output {brief(odd[0])}; {advice}")
    return names
