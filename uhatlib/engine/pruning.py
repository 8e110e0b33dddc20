"""Breadth-first search, one state at a time, that skips what the abstraction proves dead."""

from array import array
from operator import itemgetter

import numpy as np

from uhatlib.engine.abstraction import Abstraction
from uhatlib.engine.arrays import Array
from uhatlib.engine.exploring import SEARCHING
from uhatlib.engine.moves import MacroMoves, Moves, NeedsSingleMoves

_CHARGED_AT_ONCE = 2_000  # states
_DEEP = 20_000  # levels
_LEVELS_APART = 7
_PARENT_BITS = 32


def _charge(moves: Moves, states: int, edges: int) -> int:
    """Pay for the next states, and return how many. Near a limit they are fewer."""
    meter = moves.machine.meter
    size = states * (180 + moves.shifts[-1] // 7) + 12 * edges + 500 * len(moves) + moves.bytes
    meter.hold(states, size, SEARCHING)
    paid = min(_CHARGED_AT_ONCE, 1 + (meter.budget.states - states) // moves.machine.letters)
    meter.spend(2 * paid, SEARCHING)
    return paid


def explore(abstraction: Abstraction) -> tuple[Array, list[Array]]:
    """Whether each state accepts, and the edges as three arrays: source, letter and target."""
    moves = Moves(abstraction)
    control_mask, depends_on = moves.control_mask, moves.depends_on
    states, number, due = [0], {0: 0}, 0
    sources, letters, targets = edges = array("i"), array("i"), array("i")
    for k, state in enumerate(states):
        if k == due:
            due += _charge(moves, len(states), len(sources))
        control = state & control_mask
        for digit, keep, put in moves[state & (depends_on[control] or moves.prepare(control))]:
            following = state & keep | put
            target = number.setdefault(following, len(states))
            if target == len(states):
                states.append(following)
            sources.append(k)
            letters.append(digit - 1)
            targets.append(target)
    controls = np.fromiter(map(control_mask.__and__, states), np.intp, len(states))
    return abstraction.accepts[controls], [np.frombuffer(column, np.int32) for column in edges]


def first_path(abstraction: Abstraction, mirrored: bool) -> list[int] | None:
    """As `exploring.first_path`."""
    search = _Search(Moves(abstraction), mirrored)
    search.run(search.moves, 1, until=_DEEP)
    try:
        macros = MacroMoves(search.moves)
        search.run(macros, macros.length)
    except NeedsSingleMoves:
        search.run(search.moves, 1)
    return search.path()


class _Search:
    """Deep down, only some levels are remembered, to save memory.

    A state that comes again is then noticed late, when its descendants meet a remembered level.
    """

    def __init__(self, moves: Moves, mirrored: bool) -> None:
        self.moves, self._mirrored, self._depth = moves, mirrored, 0
        self._level = {0: 0}  # each state, with the way to it: some letters, above a parent's index
        self._remembered, self._ways = {0}, array("q")
        self._found: int | None = None

    def run(self, moves: Moves | MacroMoves, length: int, until: int | None = None) -> None:
        """Go on by moves of this length, to an accepting state, the last level or a depth."""
        accepts, control_mask = self.moves.abstraction.accepts.tolist(), self.moves.control_mask
        remembered, ways, depends_on = self._remembered, self._ways, moves.depends_on
        due = len(ways)
        while self._level and self._found is None and self._depth != until:
            following: dict[int, int] = {}
            for k, state in enumerate(self._level, len(ways)):
                control = state & control_mask
                if accepts[control]:
                    self._found = self._level[state]
                    return
                if k == due:
                    self.moves.machine.meter.rule_out(self._depth - 1)
                    due += _charge(self.moves, len(remembered) + len(following), k)
                relevant = depends_on[control] or moves.prepare(control)
                for letters, keep, put in moves[state & relevant]:
                    new = state & keep | put
                    if new not in remembered:
                        way = letters << _PARENT_BITS | k
                        if following.setdefault(new, way) > way and self._mirrored:
                            following[new] = way
            ways.extend(self._level.values())
            if self._mirrored:
                following = dict(sorted(following.items(), key=itemgetter(1)))
            self._level, self._depth = following, self._depth + length
            if self._depth < _DEEP or not self._depth // length % _LEVELS_APART:
                remembered.update(following)

    def path(self) -> list[int] | None:
        if self._found is None:
            return None
        backwards, way, base = [], self._found, self.moves.machine.letters + 1
        while way:
            letters, parent = divmod(way, 1 << _PARENT_BITS)
            piece = []
            while letters:
                letters, digit = divmod(letters, base)
                piece.append(digit - 1)
            backwards += piece[::-1]
            way = self._ways[parent]
        return backwards if self._mirrored else backwards[::-1]
