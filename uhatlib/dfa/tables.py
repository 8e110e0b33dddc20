"""Algorithms on transition tables. States and tokens are numbers, and state 0 is the start.

`table[state][token]` is the state that comes next. Three textbook algorithms do most of what we
need of a DFA. `explore` starts from one state and a rule for its successors, and lists all that can
be reached. `shortest_path` searches breadth first, so the first goal that it meets gives a shortest
word. `equivalent_states` minimises: it splits the accepting states from the others, and goes on
splitting a block while some token takes its states to different blocks.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from uhatlib.budget import UNLIMITED, Meter, Tally

State = TypeVar("State", bound=Hashable)
Label = TypeVar("Label")
Table = Sequence[Sequence[int]]

STATE_BYTES = 250  # what a search keeps for a state, besides the state itself and its row
LISTING, _MINIMISING = "listing the automaton's states", "minimising the automaton"


def explore(
    start: State,
    successors: Callable[[State], Iterable[State]],
    meter: Meter | None = None,
    weigh: Callable[[State], int] | None = None,
) -> tuple[list[State], list[tuple[int, ...]]]:
    """The reachable states in breadth-first order, and their table. `weigh` gives bytes."""
    states = [start]
    table = list(rows(states, successors, meter or Meter(UNLIMITED), weigh))
    return states, table


def rows(
    states: list[State],
    successors: Callable[[State], Iterable[State]],
    meter: Meter,
    weigh: Callable[[State], int] | None,
) -> Iterator[tuple[int, ...]]:
    """The table, row by row. `states` holds the start, and each state joins it when it is found."""
    number = {states[0]: 0}
    tally = Tally(meter, LISTING)
    tally.add(0)
    for state in states:
        row, known = [], len(states)
        for following in successors(state):
            if (k := number.get(following)) is None:
                k = number[following] = len(states)
                states.append(following)
                if weigh:
                    tally.add(weigh(following), 0)
            row.append(k)
        tally.add(STATE_BYTES + 8 * len(row), len(states) - known)
        yield tuple(row)


def shortest_path(
    start: State,
    successors: Callable[[State], Iterable[State]],
    is_goal: Callable[[State], bool],
    meter: Meter,
) -> list[int] | None:
    """The tokens of a shortest path to a goal; of those, the first in the alphabet's order."""
    came_from: dict[State, tuple[State, int] | None] = {start: None}
    queue = [start]
    tally = Tally(meter, "looking for a word")
    for state in queue:
        tally.add(STATE_BYTES)
        if is_goal(state):
            return path_to(state, came_from)
        for token, following in enumerate(successors(state)):
            if following not in came_from:
                came_from[following] = (state, token)
                queue.append(following)
    return None


def path_to(state: State, came_from: dict[State, tuple[State, Label] | None]) -> list[Label]:
    path = []
    while (step := came_from[state]) is not None:
        state, token = step
        path.append(token)
    return path[::-1]


def equivalent_states(table: Table, accepting: Sequence[bool], meter: Meter) -> list[int]:
    """A block number for each state, equal where no word tells two apart (Hopcroft's method)."""
    meter.hold(len(table), len(table) * (2 * STATE_BYTES + 100 * len(table[0])), _MINIMISING)
    # The table reversed: `predecessors[token][target]` lists the states that lead there.
    predecessors = [defaultdict[int, list[int]](list) for _ in table[0]]
    for state, row in enumerate(table):
        if not state % 256:
            meter.check(_MINIMISING)
        for token, target in enumerate(row):
            predecessors[token][target].append(state)
    block_of = [int(flag) for flag in accepting]
    blocks = [{state for state, block in enumerate(block_of) if block == k} for k in (0, 1)]
    waiting, work = [0, 1], 0
    while waiting:
        splitter = list(blocks[waiting.pop()])
        for sources_of in predecessors:
            # In each block, the states that this token takes into the splitter.
            entering: dict[int, set[int]] = defaultdict(set)
            for target in splitter:
                for state in sources_of.get(target, ()):
                    entering[block_of[state]].add(state)
            if (work := work + len(splitter)) > 100:
                meter.check(_MINIMISING)
                work = 0
            for block, inside in entering.items():
                whole = blocks[block]
                if len(inside) == len(whole):
                    continue
                # Only the smaller half moves and waits, which is what makes this n log n.
                smaller = inside if 2 * len(inside) <= len(whole) else whole - inside
                whole -= smaller
                for state in smaller:
                    block_of[state] = len(blocks)
                waiting.append(len(blocks))
                blocks.append(smaller)
    return block_of
