"""A DFA to a signal, which is its run; and a signal to its minimal DFA, by the engine."""

import numpy as np

from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import dfa_from_table, flags_of
from uhatlib.engine import solving
from uhatlib.engine.automata import Automaton
from uhatlib.engine.signals import Verdict
from uhatlib.words import Alphabet, encode


def to_verdict(dfa: DFA, alphabet: Alphabet) -> Verdict:
    columns = slice(None) if alphabet == dfa.alphabet else encode(alphabet, dfa.alphabet)
    flags = np.array(flags_of(dfa), np.int8)
    return Verdict(Automaton(np.arange(len(alphabet)), dfa._array[:, columns], flags).run(), "last")


def from_verdict(verdict: Verdict, alphabet: Alphabet, meter: Meter) -> DFA:
    automaton = solving.automaton(verdict, len(alphabet), meter)
    table = automaton.table
    if table.shape[1] < len(alphabet):  # some tokens share a column
        meter.hold(len(table), 4 * len(table) * len(alphabet), "writing out the automaton")
        table = table.take(automaton.letter, axis=1)
    return dfa_from_table(alphabet, table, (automaton.output != 0).tolist())
