"""What the cycles of a minimal DFA say of its language.

The language is star-free unless some word takes the DFA round a *counting cycle*. The DFA is
*partially ordered* if it never comes back to a state that it has left. Reading only some tokens,
it then comes to rest in a state that they all leave alone. The language is *piecewise testable* if,
from each state and for each two tokens, there is just one such resting place. That is the local
confluence of Klíma and Polák.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from uhatlib.budget import Meter, Tally
from uhatlib.dfa.tables import STATE_BYTES, Table, path_to, shortest_path
from uhatlib.words import Alphabet, Word, word_over

_DOING = "listing what words do to the states"

# A component's number, and where a word takes each of its states; -1 stands for "outside".
Effect = tuple[int, tuple[int, ...]]


@dataclass(frozen=True)
class CountingCycle:
    """Proof that a language counts.

    For every k ≥ 0 that is a multiple of `len(states)`, exactly one of `prefix + k * loop + suffix`
    and `prefix + (k + 1) * loop + suffix` is in the language.
    """

    loop: Word  #: a shortest word that moves some states round a cycle of two or more
    states: tuple[int, ...]  #: those states of the minimal DFA, in the order visited
    prefix: Word  #: leads from the start to the first of them
    suffix: Word  #: tells the first two apart


def find_cycle(
    table: Table, accepting: Sequence[bool], alphabet: Alphabet, meter: Meter
) -> CountingCycle | None:
    """The automaton must be minimal."""

    def word(path: list[int] | None) -> Word:
        assert path is not None  # in a minimal DFA all states are reachable and distinguishable
        return word_over(alphabet, (alphabet[token] for token in path))

    loop = _first_loop(table, meter)
    if loop is None:
        return None
    moves = tuple(range(len(table)))
    for token in meter.timed(loop, _DOING):
        moves = tuple(table[state][token] for state in moves)
    states = _cycle(moves)
    prefix = shortest_path(0, table.__getitem__, lambda state: state == states[0], meter)
    suffix = shortest_path(
        (states[0], states[1]),
        lambda pair: zip(table[pair[0]], table[pair[1]], strict=True),
        lambda pair: accepting[pair[0]] != accepting[pair[1]],
        meter,
    )
    return CountingCycle(word(loop), states, word(prefix), word(suffix))


def _first_loop(table: Table, meter: Meter) -> list[int] | None:
    """Search the maps from states to states that words induce, in order of length.

    A cycle stays within one component, so each is searched by itself. Together they would have the
    product of their numbers of maps, and not the sum.
    """
    columns, level = [], list[Effect]()
    for k, members in enumerate(c for c in components(table, meter) if len(c) > 1):
        place = {state: n for n, state in enumerate(members)}
        inside = [[place.get(to, -1) for to in table[s]] for s in meter.timed(members, _DOING)]
        columns.append([(*column, -1) for column in zip(*inside, strict=True)])
        level.append((k, tuple(range(len(members)))))
    came_from: dict[Effect, tuple[Effect, int] | None] = dict.fromkeys(level)
    tally = Tally(meter, _DOING)
    while level:
        longer, loops = [], dict[int, list[int]]()
        for effect in level:
            k, moves = effect
            if k in loops:
                continue
            meter.spend((1 + len(moves) // 3) * len(columns[k]), _DOING)
            for token, column in enumerate(columns[k]):
                new = (k, tuple(map(column.__getitem__, moves)))
                if new not in came_from:
                    tally.add(STATE_BYTES + 8 * len(moves))
                    came_from[new] = (effect, token)
                    longer.append(new)
                    if _cycle((*new[1], -1)):
                        loops[k] = path_to(new, came_from)
                        break
        if loops:
            return min(loops.values())
        level = longer
    return None


def components(table: Table, meter: Meter) -> list[list[int]]:
    """The largest sets of states that can all reach each other (Gabow's method)."""
    found, unsettled, roots = [], [0], [0]
    place: dict[int, int | None] = {0: 0}  # in `unsettled`; None once in a component
    path = [(0, iter(table[0]))]
    while path:
        state, targets = path[-1]
        for target in targets:
            if target not in place:
                place[target] = len(unsettled)
                roots.append(len(unsettled))
                unsettled.append(target)
                path.append((target, iter(table[target])))
                break
            while (k := place[target]) is not None and k < roots[-1]:
                roots.pop()
        else:
            meter.check(_DOING)
            path.pop()
            if place[state] == roots[-1]:
                found.append(unsettled[roots[-1] :])
                del unsettled[roots.pop() :]
                place.update(dict.fromkeys(found[-1]))
    return found


def _cycle(moves: tuple[int, ...]) -> tuple[int, ...]:
    """A cycle of two or more states under the map, or () if there is none."""
    seen: set[int] = set()
    for state in sorted(set(moves)):
        path = []
        while state not in seen:
            seen.add(state)
            path.append(state)
            state = moves[state]
        if state in path[:-1]:
            return tuple(path[path.index(state) :])
    return ()


def order(table: Table, meter: Meter) -> list[int] | None:
    """The states, each after all that it leads to; or None if a cycle has two or more."""
    found = components(table, meter)
    return [state for (state,) in found] if len(found) == len(table) else None


def is_confluent(table: Table, ordered: list[int], meter: Meter) -> bool:
    columns = dict.fromkeys(zip(*table, strict=True))  # tokens that act alike count once
    for one, other in combinations(columns, 2):
        rest: dict[int, int] = {}
        for state in meter.each(ordered, 1, "following pairs of tokens"):
            ends = {rest[target] for target in (one[state], other[state]) if target != state}
            if len(ends) > 1:
                return False
            rest[state] = ends.pop() if ends else state
    return True
