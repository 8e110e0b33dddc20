"""Taking turns, since no route is best on every input and we cannot tell which one will be.

A *route* is a function that gives the answer, and spends from the call's meter as it works. Its
*turn* is a number of steps, after which the meter's alarm interrupts it. A route that keeps its
work goes on from there at its next turn, and any other starts again. In a *race* the turns double
at each round, so the whole costs a bounded multiple of what the best route would cost alone.

Turns are counted in steps, not seconds, so the same route wins on every machine. A route may hold a
race of its own, whose turns then end with the route's.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from uhatlib.budget import Alarm, Meter, TooLarge

T = TypeVar("T")

SHORT_TURN = 40_000  # steps

# The shares of two routes in a race: their first turns, in short turns. No answer depends on them,
# only its cost. `solving` says when each race is held.
FORWARDS_TO_BACKWARDS = (2, 1)
TOGETHER_TO_APART = (12, 50)
PARTS_TO_REVERSAL = (1, 2)
DIAGRAMS_TO_BIMACHINES = (2, 1)
LATE_DIAGRAMS_TO_BIMACHINES = (1, 5)


def turn(route: Callable[[], T], steps: int, meter: Meter) -> list[T]:
    """The route's answer in a list, or an empty list if it needs more steps or too much memory."""
    try:
        return _until_alarm(route, steps, meter)
    except TooLarge:
        return []


def race(routes: Sequence[Callable[[], T]], shares: Sequence[int], meter: Meter) -> T:
    """Give each route its share of ever longer turns, until one has the answer.

    A route that needs too much memory drops out, and the last one left runs without turns.
    """
    running, steps = list(zip(routes, shares, strict=True)), SHORT_TURN
    while len(running) > 1:
        for route, share in running:
            try:
                if found := _until_alarm(route, steps * share, meter):
                    return found[0]
            except TooLarge:
                running.remove((route, share))
                break
        steps *= 2
    return running[0][0]()


def _until_alarm(route: Callable[[], T], steps: int, meter: Meter) -> list[T]:
    outer, mine = meter.alarm, meter.spent + steps
    meter.set_alarm(min(outer, mine))
    try:
        return [route()]
    except Alarm:
        if outer <= mine:  # it is an enclosing turn that is over
            raise
        return []
    finally:
        meter.set_alarm(outer)
