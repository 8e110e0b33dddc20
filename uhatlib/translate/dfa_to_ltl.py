"""A counter-free DFA to a formula of past operators, by narrowing down where the run is.

At each position we know one *set* that holds the DFA's state, and have a formula for "this is the
set". At first there is one set, of all states. Each round replaces some of the largest sets by
smaller ones, their *parts*, until every set is one state.

A token maps the set known before it into the set known after it. If it maps it onto a proper
subset, that tells the part afresh: a *reset*. Otherwise it only renames the states, and so the
parts. As the DFA does not count, renamings that come back to a set leave each state in place.
So the part is the one that the last reset chose, and that is one `S`.

This is the holonomy form of the Krohn-Rhodes cascade. No set is split twice, so the formula is
at most exponential in the states, as a graph.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn, TypeVar

from uhatlib.boolean.logic import any_of, both, either, negate
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom
from uhatlib.budget import Meter, Tally
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import flags_of, table_of
from uhatlib.dfa.counting import find_cycle
from uhatlib.dfa.tables import explore
from uhatlib.errors import UhatError, brief
from uhatlib.ltl import Formula
from uhatlib.ltl.operators import look
from uhatlib.translate.dfa_to_rnn import dead_state

T = TypeVar("T")
K = TypeVar("K")
States = frozenset[int]

_DOING = "writing a formula for the DFA"


class Move(NamedTuple):
    """The known set may go from `source` to `target` on `token`."""

    source: States
    token: int
    target: States


def translate(minimal: DFA, meter: Meter) -> Formula:
    if not any(flags_of(minimal)):
        return Formula(FALSE, minimal.alphabet, "last")
    known = _Cascade(minimal, meter)
    while len(largest := max(known.now, key=len)) > 1:
        known.split(known.first_component(largest))
    return Formula(known.verdict(), minimal.alphabet, "last")


class _Cascade:
    """The sets, their formulas, and the moves between them.

    The sets leave out the dead state, and the formulas need only be right until the run enters
    it: `verdict` looks for that moment.
    """

    def __init__(self, minimal: DFA, meter: Meter) -> None:
        self.table, self.tally = table_of(minimal, meter), Tally(meter, _DOING)
        self.dfa, self.meter, self.dead = minimal, meter, dead_state(minimal)
        self.tokens = range(len(minimal.alphabet))
        self.initial = frozenset(range(minimal.num_states)) - {self.dead}
        self.now = {self.initial: TRUE}
        # Dicts stand for ordered sets. A move's value is the image of its source.
        self.moves_from: dict[States, dict[Move, States]] = defaultdict(dict)
        self.moves_into: dict[States, dict[Move, States]] = defaultdict(dict)
        for token in self.tokens:
            self._add(Move(self.initial, token, self.initial))

    def _spend(self, steps: int) -> None:
        self.meter.spend(steps, _DOING)

    def _add(self, move: Move) -> None:
        self._spend(12 + len(move.source) // 2)
        reached = frozenset(self.table[state][move.token] for state in move.source)
        if image := reached - {self.dead}:
            self.moves_from[move.source][move] = self.moves_into[move.target][move] = image
            self.tally.add(200 + sys.getsizeof(image), states=0)

    def _renamings(self, moves: dict[Move, States]) -> list[Move]:
        self._spend(2 + len(moves))
        return [move for move, image in moves.items() if image == move.target]

    def first_component(self, largest: States) -> list[States]:
        """A strongly connected component of renamings, into which no other renaming leads."""

        def sources(known: States) -> Iterable[States]:
            return (move.source for move in self._renamings(self.moves_into[known]))

        def targets(known: States) -> Iterable[States]:
            return (move.target for move in self._renamings(self.moves_from[known]))

        self._spend(len(self.now) // 10)
        while True:
            earlier, later = (explore(largest, step, self.meter)[0] for step in (sources, targets))
            outside = set(earlier).difference(later)
            if not outside:
                return earlier
            largest = next(s for s in reversed(earlier) if s in outside)

    def _names(self, component: list[States]) -> dict[States, dict[int, int]]:
        """For each state of each set, the state of the first set that it is a renaming of."""
        names = {component[0]: {state: state for state in component[0]}}
        queue, members = [component[0]], set(component)
        for source in queue:
            for _, token, target in self._renamings(self.moves_from[source]):
                if target in members:
                    self._spend(len(source))
                    moved = {self.table[q][token]: n for q, n in names[source].items()}
                    if target not in names:
                        queue.append(target)
                    if names.setdefault(target, moved) != moved:
                        refuse_counting(self.dfa, self.meter)
        return names

    def split(self, component: list[States]) -> None:
        """Replace each set of the component by its parts."""
        names = self._names(component)
        entering = {move: image for s in component for move, image in self.moves_into[s].items()}
        shown = {
            move: frozenset(names[move.target][state] for state in image)
            for move, image in self.meter.timed(entering.items(), _DOING)
            if image != move.target
        }
        at_start = [frozenset([names[self.initial][0]])] if self.initial in names else []
        parts, part_of = self._largest([*shown.values(), *at_start])
        resets = {move: part_of[subset] for move, subset in shown.items()}
        first = part_of[at_start[0]] if at_start else None
        renamings = [move for move in entering if move not in resets]
        in_part = self._last_reset(resets, renamings, len(parts), first)

        pieces = {}
        for whole in component:
            self._spend(10 * len(parts) + sum(map(len, parts)) // 2)
            named = {name: state for state, name in names[whole].items()}
            pieces[whole] = [frozenset(named[name] for name in part) for part in parts]
            holds = self.now.pop(whole)
            for piece, formula in zip(pieces[whole], in_part, strict=True):
                # Without renamings the component is one set, and a reset says that it holds.
                here = both(holds, formula) if renamings or len(parts) == 1 else formula
                self.now[piece] = self._any([self.now.get(piece, FALSE), here])
        if first is not None:
            self.initial = pieces[self.initial][first]
        self._reroute(pieces, resets)

    def _largest(self, subsets: list[States]) -> tuple[list[States], dict[States, int]]:
        """The subsets that lie in no other, and for each subset the first of those that has it."""
        parts: list[States] = []
        part_of = {}
        for subset in sorted(dict.fromkeys(subsets), key=len, reverse=True):
            self._spend(1 + len(parts) * (1 + len(subset) // 50) // 4)
            part_of[subset] = next((k for k, p in enumerate(parts) if subset <= p), len(parts))
            if part_of[subset] == len(parts):
                parts.append(subset)
        return parts, part_of

    def _last_reset(
        self, resets: dict[Move, int], renamings: list[Move], parts: int, first: int | None
    ) -> list[Node]:
        """For each part, "the last reset chose it". Before any reset, the part is `first`."""
        if parts == 1:
            return [TRUE]
        choosing = _grouped(resets, resets.__getitem__)
        chosen = [self._made(choosing.get(part, [])) for part in range(parts)]
        if not renamings:
            return chosen
        # What holds since the last reset, in the shortest of three ways to say it.
        if len(choosing) == 1:
            kept = TRUE
        elif len(renamings) <= len(resets):
            kept = self._made(renamings)
        else:
            kept = self._not(any_of(chosen))
        formulas = [either(reset, both(kept, look(True, kept, reset))) for reset in chosen]
        if first is not None:
            formulas[first] = self._not(any_of(f for k, f in enumerate(formulas) if k != first))
        return formulas

    def _reroute(self, pieces: dict[States, list[States]], resets: dict[Move, int]) -> None:
        """Replace the moves of the sets that were split by moves of their pieces."""
        old = {m: None for s in pieces for m in (*self.moves_from[s], *self.moves_into[s])}
        for move in old:
            source, token, target = move
            self.tally.add(-200 - sys.getsizeof(self.moves_from[source][move]), states=0)
            del self.moves_from[source][move], self.moves_into[target][move]
            for part, piece in enumerate(pieces.get(source, [source])):
                after = pieces[target][resets.get(move, part)] if target in pieces else target
                self._add(Move(piece, token, after))

    def _made(self, moves: list[Move]) -> Node:
        """One of these moves was made on reaching this position."""
        cases, wanted = [], set(moves)
        for target, group in _grouped(moves, lambda move: move.target).items():
            sources = dict.fromkeys(move.source for move in group)
            leaving = [other for source in sources for other in self.moves_from[source]]
            self._spend(2 * len(leaving) + 10 * len(group))
            steps = {(move.source, move.token) for move in group}
            if all(move in wanted for move in leaving if (move.source, move.token) in steps):
                cases.append(self._after((move.source, move.token) for move in group))
            elif wanted.issuperset(self.moves_into[target]):
                cases.append(self.now[target])
            else:
                after = self._after((move.source, move.token) for move in group)
                cases.append(both(self.now[target], after))
        return any_of(cases)

    def _after(self, steps: Iterable[tuple[States, int]]) -> Node:
        """For one of these pairs, the set was known before this position and the token is here."""
        before = {
            token: self._before([source for source, _ in group])
            for token, group in _grouped(steps, lambda step: step[1]).items()
        }
        cases = _grouped(sorted(before), before.__getitem__)
        return any_of(both(self._token_in(tokens), earlier) for earlier, tokens in cases.items())

    def _before(self, sets: list[States]) -> Node:
        """One of these sets was known at the previous position, or else is the initial one."""
        self._spend(12 * len(sets))
        if 2 * len(sets) > len(self.now):
            listed = set(sets)
            return negate(self._before([s for s in self.now if s not in listed]))
        then = self._any(self.now[s] for s in sets)
        if self.initial in sets:
            return negate(look(True, FALSE, self._not(then)))
        return look(True, FALSE, then)

    def _token_in(self, tokens: list[int]) -> Node:
        alphabet = self.dfa.alphabet
        if 2 * len(tokens) > len(alphabet):
            return self._not(self._token_in(sorted(set(self.tokens).difference(tokens))))
        return any_of(atom(alphabet[token]) for token in tokens)

    def _any(self, formulas: Iterable[Node]) -> Node:
        """The disjunction, with `x & y | !x & y` written `y`: a split that made no difference."""
        cases: dict[Node, None] = {}
        for case in formulas:
            while case.op == "&":
                twin = Node("&", self._not(case.args[0]), case.args[1])
                if twin not in cases:
                    break
                del cases[twin]
                case = case.args[1]
            cases[case] = None
        return any_of(cases)

    def _not(self, formula: Node) -> Node:
        """Over two tokens, `!a` is written `b`, so that the two are one node."""
        alphabet = self.dfa.alphabet
        if formula.op == "atom" and len(alphabet) == 2:
            return atom(alphabet[1 - alphabet.index(formula.label)])
        return negate(formula)

    def verdict(self) -> Node:
        """Once every set is one state: the state accepts, and no token so far was fatal."""
        table, accepting = self.table, flags_of(self.dfa)
        self._spend(len(self.now) * (5 + len(self.tokens)))
        fatal = self._after(
            (s, a) for s in self.now for a in self.tokens if table[min(s)][a] == self.dead
        )
        good = [formula for (state,), formula in self.now.items() if accepting[state]]
        bad = [formula for (state,), formula in self.now.items() if not accepting[state]]
        accepts = self._any(good) if len(good) <= len(bad) else self._not(self._any(bad))
        return accepts if fatal is FALSE else both(accepts, Node("H", self._not(fatal)))


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def refuse_counting(minimal: DFA, meter: Meter) -> NoReturn:
    cycle = find_cycle(table_of(minimal), flags_of(minimal), minimal.alphabet, meter)
    assert cycle is not None  # some word permutes a set of states
    states = [*map(str, cycle.states[:8]), *["..."] * (len(cycle.states) > 8), str(cycle.states[0])]
    raise UhatError(
        f"the language is not star-free, so no formula, program or UHAT has it: repeating "
        f"{brief(str(cycle.loop))} takes its minimal DFA round the cycle {' → '.join(states)}"
    )
