"""The DFA as a model."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uhatlib._support.argument_checks import set_fields, whole_number
from uhatlib.budget import UNLIMITED, Budget, Meter
from uhatlib.dfa import census, tables
from uhatlib.dfa.counting import CountingCycle, find_cycle, is_confluent, order
from uhatlib.errors import UhatError, brief
from uhatlib.model import Model
from uhatlib.trace import Row
from uhatlib.words import (
    Alphabet,
    Codes,
    Word,
    WordLike,
    as_alphabet,
    encode,
    one_form,
    same_alphabet,
    word_over,
)

State = int | str
_BEFORE_START = -1


@dataclass(frozen=True)
class Size:
    """A DFA's numbers of `states` and `transitions`, the sink included."""

    states: int
    transitions: int


@dataclass(frozen=True, init=False, repr=False, eq=False)
class DFA(Model):
    """A deterministic finite automaton, whose `transitions` are `{state: {token: state}}`.

    Missing transitions lead to an added sink. States are integers or strings. As for every model,
    the empty word is rejected, even if the start state accepts. `&`, `|`, `^`, `-` and `~` combine
    languages. Raises UhatError for a token outside the alphabet, or a start or accepting state that
    is in no transition.

    >>> ab_plus = dfa.DFA("ab", {0: {"a": 1}, 1: {"b": 0}}, start=0, accepting=[0])
    >>> ab_plus.accepts("abab"), ab_plus.accepts(""), ab_plus.states
    (True, False, (0, 1, 'sink'))
    """

    alphabet: Alphabet
    states: tuple[State, ...]  #: the start comes first
    _array: NDArray[np.int32]  # the table, which may have millions of rows
    _accepting: tuple[bool, ...]
    at = "last"

    def __init__(
        self,
        alphabet: WordLike,
        transitions: Mapping[Any, Mapping[str, State]],
        start: State,
        accepting: Iterable[State],
    ) -> None:
        tokens = as_alphabet(alphabet)
        states = _states_of(transitions, tokens, start)
        if isinstance(accepting, str) or not isinstance(accepting, Iterable):
            raise UhatError(f"`accepting` must be a list or set of states, not {brief(accepting)}")
        number = {state: k for k, state in enumerate(states)}
        final = set()
        for state in accepting:
            if isinstance(state, (bool, np.bool_)) and bool not in map(type, states):
                raise UhatError(
                    f"`accepting` holds {state}, which is no state: it lists the states that "
                    "accept, not a flag for each state"
                )
            if not isinstance(state, (int, str)) or state not in number:
                raise UhatError(f"the accepting state {brief(state)} is in no transition")
            final.add(state)
        sink = len(states)
        rows = [{one_form(a): to for a, to in transitions.get(s, {}).items()} for s in states]
        table = [tuple(number[row[a]] if a in row else sink for a in tokens) for row in rows]
        if any(sink in row for row in table):
            name = "sink"
            while name in number:
                name += "'"
            states.append(name)
            table.append((sink,) * len(tokens))
        set_fields(self, alphabet=tokens, states=tuple(states), _array=np.array(table, np.int32))
        set_fields(self, _accepting=tuple(state in final for state in states))

    def _content(self) -> tuple[object, ...]:
        return self.alphabet, self.states, self._accepting, self._array.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DFA) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    @property
    def num_states(self) -> int:
        """The number of states, the sink included."""
        return len(self.states)

    @property
    def start(self) -> State:
        """The start state."""
        return self.states[0]

    @property
    def accepting(self) -> tuple[State, ...]:
        """The accepting states."""
        return tuple(s for s, flag in zip(self.states, self._accepting, strict=True) if flag)

    @property
    def transitions(self) -> dict[State, dict[str, State]]:
        """Every transition, in a new dict."""
        return {
            state: {token: self.states[k] for token, k in zip(self.alphabet, row, strict=True)}
            for state, row in zip(self.states, table_of(self), strict=True)
        }

    def size(self) -> Size:
        """Return the numbers of states and transitions, the sink included.

        >>> dfa.DFA("ab", {0: {"a": 0}}, start=0, accepting=[0]).size()
        Size(states=2, transitions=4)
        """
        return Size(self.num_states, self.num_states * len(self.alphabet))

    def _successors(self, meter: Meter) -> Callable[[int], Sequence[int]]:
        """As the table, with a copy of the start that stands for the empty word alone."""
        rows = table_of(self, meter)
        return (*rows, rows[0]).__getitem__  # _BEFORE_START is the last index

    def _is_accepting(self, state: int) -> bool:
        return state != _BEFORE_START and self._accepting[state]

    def minimise(self) -> DFA:
        """Return the smallest complete DFA for the language, its states numbered breadth first.

        Its start state rejects, as the empty word is in no language. That can cost one state: (aa)*
        has two, and (aa)⁺ three.

        >>> dfa.DFA("a", {0: {"a": 1}, 1: {"a": 2}, 2: {"a": 1}}, 0, [1, 2]).minimise().transitions
        {0: {'a': 1}, 1: {'a': 1}}
        """
        return minimal_of(self, Meter(UNLIMITED))

    def product(
        self, other: DFA, verdict: Callable[[bool, bool], bool], *, budget: Budget | None = None
    ) -> DFA:
        """Return a DFA that runs both at once, and accepts where `verdict` of their answers holds.

        Raises UhatError unless `other` is a DFA over the same alphabet, and BudgetExceeded if the
        product is too large.

        >>> odd, ab = gallery.parity().model, translate.to_dfa(gallery.contains_ab().model)
        >>> ab.product(odd, lambda mine, theirs: mine and not theirs).shortest_word()
        <word 'aab'>
        """
        return product_of(self, other, verdict, Meter(budget))

    def __and__(self, other: DFA) -> DFA:
        return self.product(other, operator.and_)

    def __or__(self, other: DFA) -> DFA:
        return self.product(other, operator.or_)

    def __xor__(self, other: DFA) -> DFA:
        return self.product(other, operator.xor)

    def __sub__(self, other: DFA) -> DFA:
        return self.product(other, lambda mine, theirs: mine and not theirs)

    def __invert__(self) -> DFA:
        return dfa_from_table(self.alphabet, self._array, (not flag for flag in self._accepting))

    def shortest_word(self) -> Word | None:
        """Return a shortest accepted word, the first in the alphabet's order, or else None.

        >>> dfa.DFA("ab", {0: {"a": 1}, 1: {"b": 0}}, start=0, accepting=[0]).shortest_word()
        <word 'ab'>
        """
        return first_word(self, Meter(UNLIMITED))

    def counting_cycle(self, *, budget: Budget | None = None) -> CountingCycle | None:
        """Return a `CountingCycle` that shows the language is not star-free, or None if it is.

        The cycle is one of the minimal DFA. Raises BudgetExceeded if the search is too large.

        >>> gallery.parity().model.counting_cycle().loop
        <word 'a'>
        """
        meter = Meter(budget)
        minimal = minimal_of(self, meter)
        return find_cycle(table_of(minimal, meter), minimal._accepting, self.alphabet, meter)

    def is_counter_free(self, *, budget: Budget | None = None) -> bool:
        """Return whether the minimal DFA has no counting cycle, so the language is star-free.

        Raises BudgetExceeded if the search is too large.

        >>> gallery.parity().model.is_counter_free()
        False
        """
        return self.counting_cycle(budget=budget) is None

    def is_partially_ordered(self, *, budget: Budget | None = None) -> bool:
        """Return whether the minimal DFA never comes back to a state that it has left.

        Adding the empty word to the language would not change the answer. Raises BudgetExceeded if
        the DFA is too large.

        >>> [regex.parse(p, "ab").is_partially_ordered() for p in ("a.*", ".*a")]
        [True, False]
        """
        meter = Meter(budget)
        return order(table_of(minimal_of(self, meter), meter), meter) is not None

    def is_piecewise_testable(self, *, budget: Budget | None = None) -> bool:
        """Return whether, for some k, a word's subsequences of up to k tokens decide its verdict.

        A subsequence may have gaps. Adding the empty word to the language would not change the
        answer. Raises BudgetExceeded if the DFA is too large.

        >>> [regex.parse(p, "ab").is_piecewise_testable() for p in (".*a.*b.*", "a.*")]
        [True, False]
        """
        meter = Meter(budget)
        table = table_of(minimal_of(self, meter), meter)
        ordered = order(table, meter)
        return ordered is not None and is_confluent(table, ordered, meter)

    def count(self, length: int, *, budget: Budget | None = None) -> int:
        """Return the exact number of accepted words of that length. For length 0 it is 0.

        Raises UhatError unless `length` is a whole number, and BudgetExceeded if it is too large.

        >>> regex.parse("(a|ba)*", "ab").count(10)
        89
        """
        length = whole_number(length, "the length")
        (row,) = deque(census.ways(self._array, self._accepting, length, Meter(budget)), maxlen=1)
        return int(row[0]) if length else 0

    def sample(
        self,
        length: int,
        count: int,
        accepted: bool = True,
        seed: int = 0,
        *,
        budget: Budget | None = None,
    ) -> list[Word]:
        """Return `count` random words of that length, all accepted or all rejected.

        Each such word is exactly as likely as any other. The draws are independent, so a word may
        come twice, and the same `seed` gives the same list. Raises UhatError if there is no such
        word or the length is 0, and BudgetExceeded if the numbers are too large.

        >>> regex.parse("(ab)+", "ab").sample(6, 2)
        [<word 'ababab'>, <word 'ababab'>]
        """
        length, count = whole_number(length, "the length", 1), whole_number(count, "the count")
        seed, meter = whole_number(seed, "the seed"), Meter(budget)
        if not isinstance(accepted, (bool, np.bool_)):
            raise UhatError(f"`accepted` must be True or False, not {brief(accepted)}")
        goals = [flag == accepted for flag in self._accepting]
        rows = list(census.ways(self._array, goals, length, meter, kept=length + 1))
        if not rows[-1][0]:
            verdict = "accepts" if accepted else "rejects"
            raise UhatError(f"the DFA {verdict} no word of length {length:,}")
        drawn = census.draw(self._array, rows, count, seed, meter)
        return [word_over(self.alphabet, (self.alphabet[k] for k in word)) for word in drawn]

    def __repr__(self) -> str:
        return f"<DFA over {brief(list(self.alphabet))}: states {self.num_states:,}>"

    def _repr_html_(self) -> str | None:
        from uhatlib import draw

        return draw._html_if_small(draw.automaton, self)

    def _accepts(self, codes: Codes) -> bool:
        state, table, width = 0, self._array.ravel().data, len(self.alphabet)
        for token in codes.tolist():
            state = table[state * width + token]
        return self._accepting[state]

    def _rows(self, word: Word) -> list[Row]:
        codes = map(self.alphabet.index, word)
        run = list(accumulate(codes, self._array.item, initial=0))[1:]
        return [
            Row("state", tuple(str(self.states[state]) for state in run)),
            Row("accepting", tuple(int(self._accepting[state]) for state in run)),
        ]


# For the rest of the library, which knows states by their numbers and has a meter to charge.


def dfa_from_table(
    alphabet: Alphabet, table: tables.Table | NDArray[Any], accepting: Iterable[bool]
) -> DFA:
    dfa = object.__new__(DFA)
    set_fields(dfa, alphabet=alphabet, states=tuple(range(len(table))))
    set_fields(dfa, _array=np.asarray(table, np.int32), _accepting=tuple(accepting))
    return dfa


def table_of(dfa: DFA, meter: Meter | None = None) -> tuple[tuple[int, ...], ...]:
    """The table as tuples, made once. They take ten times the array's memory."""
    (states, tokens), meter = dfa._array.shape, meter or Meter(UNLIMITED)
    meter.hold(states, states * (60 + 40 * tokens), tables.LISTING)
    if "_listed" not in dfa.__dict__:
        size = 1 + 50_000 // tokens
        starts = meter.timed(range(0, states, size), tables.LISTING)
        listed = (map(tuple, dfa._array[k : k + size].tolist()) for k in starts)
        dfa.__dict__["_listed"] = tuple(chain.from_iterable(listed))
    rows: tuple[tuple[int, ...], ...] = dfa.__dict__["_listed"]
    return rows


def minimal_of(dfa: DFA, meter: Meter) -> DFA:
    states, table = tables.explore(_BEFORE_START, dfa._successors(meter), meter)
    accepting = list(map(dfa._is_accepting, states))
    block_of = tables.equivalent_states(table, accepting, meter)
    member = {block: state for state, block in enumerate(block_of)}
    blocks, merged = tables.explore(
        block_of[0], lambda block: map(block_of.__getitem__, table[member[block]]), meter
    )
    return dfa_from_table(dfa.alphabet, merged, (accepting[member[b]] for b in blocks))


def product_of(dfa: DFA, other: DFA, verdict: Callable[[bool, bool], bool], meter: Meter) -> DFA:
    if not isinstance(other, DFA):
        raise UhatError(f"a product needs two DFAs; use translate.to_dfa on {brief(other)}")
    same_alphabet(dfa.alphabet, other.alphabet)
    columns = encode(dfa.alphabet, other.alphabet).tolist()
    mine, theirs = table_of(dfa, meter), table_of(other, meter)

    def successors(pair: tuple[int, int]) -> Iterator[tuple[int, int]]:
        meter.spend(2 + 2 * len(columns), "building a product of automata")
        return zip(mine[pair[0]], map(theirs[pair[1]].__getitem__, columns), strict=True)

    pairs, table = tables.explore((0, 0), successors, meter)
    accepting = (bool(verdict(dfa._accepting[p], other._accepting[q])) for p, q in pairs)
    return dfa_from_table(dfa.alphabet, table, accepting)


def first_word(dfa: DFA, meter: Meter) -> Word | None:
    path = tables.shortest_path(_BEFORE_START, dfa._successors(meter), dfa._is_accepting, meter)
    return None if path is None else word_over(dfa.alphabet, (dfa.alphabet[k] for k in path))


def flags_of(dfa: DFA) -> tuple[bool, ...]:
    """Whether each state accepts."""
    return dfa._accepting


def _states_of(transitions: object, alphabet: Alphabet, start: State) -> list[State]:
    """Every state that the transitions mention, the start first."""
    if not isinstance(transitions, Mapping):
        raise UhatError(f"transitions look like {{state: {{token: state}}}}: {brief(transitions)}")
    mentioned, tokens = list(transitions), set(alphabet)
    for state, row in transitions.items():
        if not isinstance(row, Mapping):
            raise UhatError(f"state {brief(state)} needs a dict {{token: state}}, not {brief(row)}")
        for token in row:
            if one_form(token) not in tokens:
                raise UhatError(f"state {brief(state)} reads {brief(token)}: not in the alphabet")
        mentioned += row.values()
    for state in (start, *mentioned):
        if not isinstance(state, (int, str)):
            raise UhatError(f"a state is an integer or a string, not {brief(state)}")
    if start not in mentioned:
        raise UhatError(f"the start state {brief(start)} is in no transition")
    return list(dict.fromkeys([start, *mentioned]))
