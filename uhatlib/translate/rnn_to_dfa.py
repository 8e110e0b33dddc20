"""An RNN to a DFA whose states are the vectors that some word reaches (Proposition 2)."""

from collections.abc import Iterator

from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.unfolding import Unfolding
from uhatlib.rnn import RNN
from uhatlib.rnn.fast import State


def translate(network: RNN, meter: Meter) -> DFA:
    return unfold(network, meter).minimal()


def unfold(network: RNN, meter: Meter) -> Unfolding:
    stepper, alphabet = network._stepper, network.alphabet
    longest = max((abs(w) for column in stepper.columns for _, w in column), default=0)
    limbs = (1 + network.precision // 500) * (1 + longest.bit_length() // 500)

    def successors(state: State) -> Iterator[State]:
        for token in range(len(alphabet)):
            steps = (8 + stepper.work(state, token) // 2) * limbs
            meter.spend(steps, "listing the vectors that the RNN reaches")
            yield stepper.after(state, token)

    def weigh(state: State) -> int:
        return 50 + sum(100 + value.bit_length() // 7 for _, value in state)

    return Unfolding(alphabet, stepper.start, successors, stepper.is_accepting, meter, weigh)


def least_state_bits(minimal: DFA) -> int:
    """Proposition 2 backwards: b bits make 2^b vectors, and each state needs one of its own."""
    table = minimal._array
    # The start state may differ from another only in rejecting the empty word. An RNN, which is
    # never asked about that word, can start at the other's vector.
    spare = bool((table[1:] == table[0]).all(axis=1).any() and table.all())
    return (len(table) - spare - 1).bit_length()
