"""The accuracy of the best function of an input's last tokens, by formula."""

import math

import numpy as np

from uhatlib._support.argument_checks import whole_number
from uhatlib.budget import Budget, Meter
from uhatlib.errors import UhatError
from uhatlib.hybrid.arrays import Floats
from uhatlib.hybrid.bounds.settings import (
    checked_length,
    key_occurs,
    keys_and_pairs,
    known_task,
    number_occurs,
    share_of_d_s,
)
from uhatlib.hybrid.copying import SelectiveCopying
from uhatlib.hybrid.recall import AssociativeRecall
from uhatlib.hybrid.task import Task

_NEGLIGIBLE = 1e-11
_PRODUCTS_AT_ONCE = 10**8
_DOING = "working out the best accuracy"


def best_window_accuracy(
    task: Task, reach: int, length: int, distribution: str = "D_T", *, budget: Budget | None = None
) -> float:
    """Return the highest accuracy of any function of an input's last `reach` tokens.

    The inputs have this length, and the result is good to about nine digits. Some function attains
    it, and no attention stack with that receptive field exceeds it. The distribution is "D_S",
    "D_T" or "mixed". Copying's D_T needs a second half of at least N tokens. Raises UhatError for a
    length too short for the task, and BudgetExceeded if the work is too large.

    >>> task = hybrid.SelectiveCopying(4, "ab")
    >>> round(hybrid.bounds.best_window_accuracy(task, reach=4, length=16), 2)
    0.69
    """
    task, length, meter = known_task(task), checked_length(length), Meter(budget)
    seen = min(whole_number(reach, "the reach", least=1), length)
    share = share_of_d_s(task, length, distribution)
    if isinstance(task, SelectiveCopying):
        on_d_s = _copy_d_s(task, seen) if share > 0 else 0
        on_d_t = _copy_d_t(task, seen, length, meter) if share < 1 else 0
    else:
        on_d_s = _recall_d_s(task, seen, length) if share > 0 else 0
        on_d_t = _recall_d_t(task, seen, length, meter) if share < 1 else 0
    # The last token shows which of the two an input came from, so one function is best on both.
    return min(1.0, share * on_d_s + (1 - share) * on_d_t)


def _copy_d_s(task: SelectiveCopying, seen: int) -> float:
    out_of_window = max(0, task.numbers - seen)
    return 1 - out_of_window / (task.numbers - 1) * (1 - 1 / len(task.alphabet))


def _copy_d_t(task: SelectiveCopying, seen: int, length: int, meter: Meter) -> float:
    numbers, words, first_half = task.numbers, len(task.words), length // 2
    if numbers > length - first_half:
        raise UhatError(
            f"the formula needs the last {numbers} tokens to lie in D_T's second half: "
            f"take a length of at least {2 * numbers - 1}"
        )
    # With no number in sight, guess the commonest of the last N tokens, as far as they are seen.
    shown = min(seen, numbers)
    guess = (_fullest_bin(shown, words, meter) + (numbers - shown) / words) / numbers
    in_sight = number_occurs(task, max(0, seen - (length - first_half)))
    sure = in_sight / number_occurs(task, first_half)
    return sure + (1 - sure) * guess


def _recall_d_s(task: AssociativeRecall, seen: int, length: int) -> float:
    keys, pairs = keys_and_pairs(task, length)
    sure = key_occurs(keys, _pairs_in(seen - task.bits, pairs)) / key_occurs(keys, pairs)
    return sure + (1 - sure) / keys


def _recall_d_t(task: AssociativeRecall, seen: int, length: int, meter: Meter) -> float:
    keys, pairs = keys_and_pairs(task, length)
    # Each bit in sight halves the keys that may have been asked for. The first bit is always 0.
    candidates = max(1, keys >> max(0, seen - (length - task.bits)))
    shown = _pairs_in(seen, pairs)
    chances = enumerate(_bins_hit(shown, keys, candidates, meter).tolist())
    # Guess the commonest value of the candidates in sight. It fits the others only by luck.
    commonest = sum(p * _fullest_bin(j, keys, meter) for j, p in chances if p > _NEGLIGIBLE)
    present = candidates * key_occurs(keys, pairs)
    lucky = (present - candidates * key_occurs(keys, shown)) / keys
    return float(commonest + lucky) / present


def _pairs_in(tokens: int, pairs: int) -> int:
    """A pair whose key is just out of sight counts: the best guess bets that its value matters."""
    return min(pairs, max(0, tokens + 1) // 2)


# Balls thrown into bins at random: how full is the fullest, and how many are hit?


def _fullest_bin(balls: int, bins: int, meter: Meter) -> float:
    """The expected largest count, as the sum over c of the chance that some count exceeds c.

    The counts are independent Poisson variables, conditioned on their total. So the chance that
    none exceeds c is one coefficient of a power of the Poisson law cut off at c.
    """
    if balls < 2 or bins == 1:
        return float(balls)
    meter.hold(0, 64 * balls, _DOING)
    poisson = np.array([_poisson(c, balls / bins) for c in meter.timed(range(balls + 1), _DOING)])
    expected = float(least := -(-balls // bins))
    for c in range(least, balls):
        meter.spend(2 * bins.bit_length() * (4 + balls**2 // 4_000), _DOING)
        exceeds = 1 - _power(poisson[: c + 1], bins, balls, meter)[balls] / _poisson(balls, balls)
        if exceeds < _NEGLIGIBLE:
            break
        expected += float(exceeds)
    return expected


def _bins_hit(balls: int, bins: int, watched: int, meter: Meter) -> Floats:
    """Entry j is the chance that exactly j of `watched` given bins get a ball."""
    meter.hold(0, 64 * watched, _DOING)
    chances = np.zeros(watched + 1)
    chances[0] = 1
    fresh = np.arange(watched, -1, -1) / bins
    for _ in range(balls):
        if chances[:-1].sum() < _NEGLIGIBLE:
            break
        meter.spend(8 + watched // 200, _DOING)
        moving = chances * fresh
        chances -= moving
        chances[1:] += moving[:-1]
    return chances


def _poisson(count: int, mean: float) -> float:
    return math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))


def _power(polynomial: Floats, exponent: int, degree: int, meter: Meter) -> Floats:
    """The coefficients up to `degree`, by repeated squaring."""
    result: Floats = np.ones(1)
    for digit in f"{exponent:b}":
        result = _times(result, result, meter)[: degree + 1]
        if digit == "1":
            result = _times(result, polynomial, meter)[: degree + 1]
    return result


def _times(one: Floats, other: Floats, meter: Meter) -> Floats:
    """The product of two polynomials, in pieces, as one call of numpy cannot be stopped."""
    size = 1 + _PRODUCTS_AT_ONCE // len(other)
    if len(one) <= size:
        return np.convolve(one, other)
    result = np.zeros(len(one) + len(other) - 1)
    for start in meter.timed(range(0, len(one), size), _DOING):
        piece = np.convolve(one[start : start + size], other)
        result[start : start + len(piece)] += piece
    return result
