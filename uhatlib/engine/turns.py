"""Taking turns, since no route is best on every input and we cannot tell which one will be.

A *route* is a function that gives the answer, and spends from the call's meter as it works. Its
*turn* is a number of steps, after which the meter's alarm interrupts it. A route that keeps its
work goes on from there at its next turn, and any other starts again. In a *race* the turns double
at each round, so the whole costs a bounded multiple of what the best route would cost alone.

Turns are counted in steps, not seconds, so the same route wins on every machine. A route may hold a
race of its own, whose turns then end with the route's.
"""

from collections.abc import Callable
from math import inf
from typing import TypeVar

from uhatlib.budget import Alarm, Meter, TooLarge

T = TypeVar("T")

SHORT_TURN = 40_000  # steps


class NoAnswer(Exception):
    """Raised by a route that cannot settle this question, however long it is given."""


def turn(route: Callable[[], T], steps: int, meter: Meter) -> list[T]:
    """The route's answer in a list, or an empty list if it has none within these steps."""
    try:
        return _until_alarm(route, steps, meter)
    except (TooLarge, NoAnswer):
        return []


def race(shares: dict[Callable[[], T], int], meter: Meter) -> T:
    """Give each route its share of ever longer turns. No answer depends on the shares.

    A route drops out if it has no answer or needs too much memory. The last runs without turns.
    """
    running, steps, refusal = dict(shares), SHORT_TURN, TooLarge()
    while running:
        for route, share in list(running.items()):
            try:
                if found := _until_alarm(route, steps * share if len(running) > 1 else inf, meter):
                    return found[0]
            except NoAnswer:
                del running[route]
            except TooLarge as error:
                del running[route]
                refusal = error.with_traceback(None)  # which would keep the route's tables
        steps *= 2
    raise refusal


def _until_alarm(route: Callable[[], T], steps: float, meter: Meter) -> list[T]:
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
