"""A star-free expression to a DFA whose states are its derivatives."""

from uhatlib.boolean.nodes import Node
from uhatlib.budget import Meter
from uhatlib.dfa.unfolding import Unfolding
from uhatlib.starfree import Expression
from uhatlib.starfree.derivatives import Derivatives


def unfold(expression: Expression, meter: Meter) -> Unfolding:
    derivatives, alphabet = Derivatives(meter), expression.alphabet

    def successors(state: Node) -> list[Node]:
        return [derivatives.after(state, token) for token in alphabet]

    return Unfolding(alphabet, expression._root, successors, derivatives.has_empty_word, meter)
