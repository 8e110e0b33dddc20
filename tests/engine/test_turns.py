"""Turn-taking, on routes that do nothing but spend."""

import pytest

from uhatlib import Budget, BudgetExceeded
from uhatlib.budget import UNLIMITED, Meter, TooLarge
from uhatlib.engine.turns import SHORT_TURN, NoAnswer, race, turn


class Route:
    """Takes so many short turns, and starts again each time. `turns` is how far each try came."""

    def __init__(self, length, meter, too_large=False):
        self.length, self.meter, self.too_large, self.turns = length, meter, too_large, []

    def __call__(self):
        self.turns.append(0)
        for _ in range(self.length):
            self.meter.spend(SHORT_TURN, "working")
            self.turns[-1] += 1
        if self.too_large:
            self.meter.hold(10**19, 0, "working")
        return self


@pytest.fixture
def meter():
    return Meter(UNLIMITED)


def test_a_turn_ends_at_its_last_step_and_charges_only_for_work_done(meter):
    route = Route(3, meter)
    assert turn(route, 3 * SHORT_TURN - 1, meter) == []
    assert meter.spent == 2 * SHORT_TURN
    assert turn(route, 3 * SHORT_TURN, meter) == [route]
    assert route() is route  # no alarm is left behind


def test_none_is_an_answer_and_too_large_is_not(meter):
    assert turn(lambda: None, 1, meter) == [None]
    assert turn(Route(0, meter, too_large=True), 1, meter) == []


def test_turns_follow_the_shares_and_double(meter):
    slow, quick = Route(1000, meter), Route(7, meter)
    assert race({slow: 4, quick: 1}, meter) is quick
    assert (slow.turns, quick.turns) == ([4, 8, 16, 32], [1, 2, 4, 7])


def test_a_route_that_is_too_large_leaves_the_other_to_run_on(meter):
    large, long = Route(2, meter, too_large=True), Route(50, meter)
    assert race({large: 1, long: 1}, meter) is long
    assert (large.turns, long.turns) == ([1, 2], [1, 50])
    with pytest.raises(TooLarge):
        race({large: 1, Route(9, meter, too_large=True): 1}, meter)


def test_a_route_without_an_answer_hides_neither_an_answer_nor_a_refusal(meter):
    def undecided():
        Route(9, meter)()
        raise NoAnswer

    long = Route(50, meter)
    assert race({undecided: 1, long: 1}, meter) is long
    with pytest.raises(TooLarge, match="states"):
        race({Route(0, meter, too_large=True): 1, undecided: 1}, meter)


def test_an_inner_race_ends_with_the_outer_turn(meter):
    routes = [Route(1000, meter), Route(1000, meter)]
    assert turn(lambda: race(dict.fromkeys(routes, 1), meter), 5 * SHORT_TURN, meter) == []
    assert [route.turns for route in routes] == [[1, 2], [1, 1]]


def test_the_budget_ends_a_race():
    meter = Meter(Budget(steps=10 * SHORT_TURN))
    with pytest.raises(BudgetExceeded, match="400,000 steps"):
        race({Route(1000, meter): 1, Route(1000, meter): 1}, meter)
