"""The words that `refute` tries, in a fixed order.

Three kinds take turns, so that even a few queries try each. *Short* words come in order of length.
*Covering* words take a transition of the specification's DFA, and end in a suffix that tells the
state reached from others. *Pumped* words hold two long runs with a few tokens between, since a
softmax loses a few tokens among many.

Here a word is a string with `chr(k)` for token number k, so that it is cheap to cut and to keep.
"""

import itertools
import random
from collections.abc import Iterator

import numpy as np

from uhatlib.budget import Meter
from uhatlib.dfa.automaton import DFA, flags_of, table_of

#: A word in parts. Each repeats with a period, and is shrunk by cutting whole periods off its end.
Probe = list[tuple[str, int]]

_PREPARING = "telling the specification's states apart"


def every_word(tokens: list[str], longest: int) -> Iterator[str]:
    for length in range(1, longest + 1):
        yield from map("".join, itertools.product(tokens, repeat=length))


class Probes:
    """Words for a minimal DFA. One of a single state knows nothing, and still gives words."""

    def __init__(self, dfa: DFA, meter: Meter) -> None:
        self._table = table_of(dfa, meter)
        self._tokens = [chr(k) for k in range(len(dfa.alphabet))]
        self._suffixes = _suffixes(dfa, meter)
        # A shortest word to each state. The states are numbered breadth first.
        self._access_words = {0: ""}
        for state, row in enumerate(meter.timed(self._table, _PREPARING)):
            for token, target in zip(self._tokens, row, strict=True):
                if target not in self._access_words:
                    self._access_words[target] = self._access_words[state] + token
        self._is_trap = [set(row) == {state} for state, row in enumerate(self._table)]
        self._random = random.Random(0)

    def in_turns(self, longest: int) -> Iterator[tuple[int, Probe]]:
        """Each probe, after the length up to which every word has come before it."""
        covering, pumped = self._covering(), self._pumped(longest)
        for short in every_word(self._tokens, longest):
            for probe in [(short, 1)], next(covering), next(pumped), next(pumped):
                if 0 < sum(len(part) for part, _ in probe) <= longest:
                    yield len(short) - 1, probe

    def _covering(self) -> Iterator[Probe]:
        """Every state, then one token, then a suffix; then the same with two tokens, and so on."""
        for length in itertools.count(1):
            for rank in range(max(map(len, self._suffixes))):
                for state, access in self._access_words.items():
                    for middle in map("".join, itertools.product(self._tokens, repeat=length)):
                        for suffix in self._suffixes[self._after(state, middle)][rank : rank + 1]:
                            yield [(access + middle + suffix, 1)]

    def _pumped(self, longest: int) -> Iterator[Probe]:
        """A word that leads to some state, a run, a few tokens, another run, and a suffix."""
        choose = self._random.choice
        lengths = [longest >> k for k in reversed(range(max(1, longest.bit_length() - 3)))]
        for length in itertools.cycle(lengths):
            state = self._random.randrange(len(self._table))
            access = self._access_words[state]
            between, end = self._few(0, 2), self._few(0, choose([0, 2]))
            first = choose([0, length // 2, length])
            one = self._run(state, first)
            before = self._after(state, one[0])
            state = self._after(before, between)
            # After a fatal token, go on as if all were well: that is when it is forgotten.
            other = self._run(before if self._is_trap[state] else state, length - first)
            end += choose(self._suffixes[self._after(state, other[0] + end)])
            probe = [(access, 1), one, (between, 1), other, (end, 1)]
            place = 1 if first else 3
            part, period = probe[place]
            excess = max(0, sum(len(part) for part, _ in probe) - longest)
            probe[place] = part[: max(0, len(part) - excess) // period * period], period
            yield probe

    def _run(self, state: int, length: int) -> tuple[str, int]:
        """About so many tokens: a few repeated, a loop of the DFA repeated, or a walk in it."""
        kind = self._random.choice(["few", "few", "loop", "loop", "walk"])
        if kind == "few":
            unit = self._few(1, self._random.choice([1, 2, 4]))
            return unit * (length // len(unit)), len(unit)
        walk, met = "", {state: 0}
        while len(walk) < length:
            row = self._table[state]
            alive = [k for k, target in enumerate(row) if not self._is_trap[target]]
            token = self._random.choice(alive or range(len(row)))
            walk, state = walk + chr(token), row[token]
            if kind == "loop" and state in met:
                loop = walk[met[state] :]
                return walk + loop * ((length - len(walk)) // len(loop)), len(loop)
            met[state] = len(walk)
        return walk, 1

    def _few(self, least: int, most: int) -> str:
        return "".join(self._random.choices(self._tokens, k=self._random.randint(least, most)))

    def _after(self, state: int, word: str) -> int:
        for token in map(ord, word):
            state = self._table[state][token]
        return state


def _suffixes(dfa: DFA, meter: Meter) -> list[list[str]]:
    """For each state, suffixes such that every other state differs from it on one of them.

    The empty suffix splits the states into two blocks. A token before a suffix that has split a
    block may split another. A state keeps those that split its own block, the empty one first and
    then the latest, which tell it from the states most like it.
    """
    table, accepting = np.array(table_of(dfa, meter)), np.array(flags_of(dfa))
    kept: list[list[str]] = [[] for _ in table]
    block, useful = accepting.astype(np.intp), [("", accepting)]
    for suffix, verdicts in useful:
        for token, targets in enumerate(table.T):
            meter.spend(20 + len(table) // 2, _PREPARING)
            longer, accepted = chr(token) + suffix, verdicts[targets]
            is_split = np.isin(block, np.intersect1d(block[accepted], block[~accepted]))
            if is_split.any():
                block = np.unique(2 * block + accepted, return_inverse=True)[1]
                useful.append((longer, accepted))
                meter.hold(len(table), 10 * len(table) * len(useful), _PREPARING)
                for state in np.flatnonzero(is_split).tolist():
                    kept[state].append(longer)
    return [["", *reversed(suffixes)] for suffixes in kept]
