"""Limits on work, so that a computation that would explode stops and says how far it came."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Real
from time import monotonic
from typing import NoReturn, TypeVar

from uhatlib._support.argument_checks import whole_number
from uhatlib.boolean.nodes import node_count
from uhatlib.errors import BudgetExceeded, Progress, UhatError, brief, spell_count

T = TypeVar("T")

_STEPS_BETWEEN_REPORTS = 20_000
_BYTES_BETWEEN_HOLDS = 50_000
_NODE_BYTES = 400


@dataclass(frozen=True, kw_only=True)
class Budget:
    """How much a translation or a search may use. The defaults fit a free Colab machine.

    Given no budget, `verify` uses `Budget()`, and everything else `Budget(steps=8_000_000)`.

    Pass one as `budget=`. A call that would pass a limit raises BudgetExceeded. The constructor
    raises UhatError for a limit that is not positive.

    >>> try:
    ...     translate.to_dfa(gallery.kth_last(8).model, budget=Budget(states=100))
    ... except BudgetExceeded:
    ...     print("too large")
    too large
    """

    #: About a microsecond each, but counted, so a call succeeds or fails alike on every machine.
    steps: int | None = None
    seconds: float = 120  #: by the clock; `math.inf` for no limit
    states: int = 12_000_000  #: of any one automaton
    megabytes: int = 3_000  #: of any one search's tables, or result, estimated from their sizes

    def __post_init__(self) -> None:
        if self.steps is not None:
            whole_number(self.steps, "a budget's steps", least=1)
        whole_number(self.states, "a budget's states", least=1)
        whole_number(self.megabytes, "a budget's megabytes", least=1)
        seconds: object = self.seconds
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not self.seconds > 0:
            raise UhatError(f"a budget's seconds must be a positive number, not {brief(seconds)}")


SOME_SECONDS = Budget(steps=8_000_000)
UNLIMITED = Budget(seconds=math.inf, states=10**18, megabytes=10**12)  # for calls that take none


class TooLarge(BudgetExceeded):
    """Too many states or bytes. Unlike steps and seconds, another method would get them afresh."""


class Alarm(Exception):
    """The meter has reached the step that `set_alarm` named."""


class Meter:
    """What is left of a budget during one call.

    Work that can explode is paid for in steps, by `spend` or `each`. Work that is in proportion to
    what has been paid for needs only `check` or `timed`. Tables are declared by `hold` or a
    `Tally`. Each of these looks at the clock, so no loop may run for long without one.
    """

    def __init__(
        self,
        budget: Budget | None = None,
        listener: Callable[[Progress], object] | None = None,
        advice: str = "",  # a cheaper way, with which a refusal ends
    ) -> None:
        if budget is not None and not isinstance(budget, Budget):
            raise UhatError(f"budget must look like Budget(steps=10**8), not {brief(budget)}")
        self.budget, self._listener, self._advice = budget or SOME_SECONDS, listener, advice
        self._began = monotonic()
        self._deadline = self._began + min(self.budget.seconds, 1e300)
        # All expressions share one table of nodes, so its growth measures their memory.
        self._most_nodes = node_count() + self.budget.megabytes * 10**6 // _NODE_BYTES
        self.spent = self.open_cases = self._states = self._length = 0
        self.alarm = math.inf
        self._next_look: float = 0

    def spend(self, steps: int, doing: str) -> None:
        """Charge for work, best before it is done."""
        self.spent += steps
        if self.spent <= self._next_look and monotonic() <= self._deadline:
            return
        limit = self.budget.steps or math.inf
        if self.spent > limit and self.alarm >= limit:
            self._refuse(BudgetExceeded, "steps", doing)
        self.check(doing)
        if self.spent > self.alarm:
            self.spent -= steps  # that work is not done
            raise Alarm
        if self._listener:
            self._listener(self._progress(doing))
        self._next_look = min(self.spent + _STEPS_BETWEEN_REPORTS, limit, self.alarm)

    def each(self, items: Collection[T], steps: int, doing: str) -> Iterator[T]:
        """The items, `timed`. Each costs these steps, and all are paid for before the first."""
        self.spend(len(items) * steps, doing)
        return self.timed(items, doing)

    def timed(self, items: Iterable[T], doing: str) -> Iterator[T]:
        """The items, with a `check` before each."""
        for item in items:
            self.check(doing)
            yield item

    def check(self, doing: str) -> None:
        """Stop if the time is up, or if the expressions built so far fill the memory."""
        if monotonic() > self._deadline:
            self._refuse(BudgetExceeded, "seconds", doing)
        if node_count() > self._most_nodes:
            self._refuse(TooLarge, "megabytes", doing)

    def hold(self, states: int, size: int, doing: str) -> None:
        """Say how many states and bytes are in use, or are about to be."""
        if states > self.budget.states:
            self._refuse(TooLarge, "states", doing)
        if size > self.budget.megabytes * 10**6:
            self._refuse(TooLarge, "megabytes", doing)
        self._states = max(self._states, states)
        self.check(doing)

    @property
    def seconds_left(self) -> float:
        return self._deadline - monotonic()

    def aside(self, steps: int) -> "Meter":
        """A meter for a side question, with steps of its own and this one's deadline."""
        meter = Meter(replace(self.budget, steps=steps))
        meter._deadline = self._deadline
        return meter

    def rule_out(self, length: int) -> None:
        """Say that no word of this length or less is a witness. One case cannot tell that."""
        if not self.open_cases:
            self._length = max(self._length, length)

    def set_alarm(self, step: float) -> None:
        """Make `spend` raise Alarm rather than pass this total. See `engine/turns.py`."""
        self.alarm, self._next_look = step, 0

    def _progress(self, doing: str) -> Progress:
        return Progress(doing, self._states, self._length, monotonic() - self._began)

    def _refuse(self, kind: type[BudgetExceeded], unit: str, doing: str) -> NoReturn:
        limit = getattr(self.budget, unit)
        amount = spell_count(limit) if isinstance(limit, int) else limit
        known = f"No word of up to {self._length:,} tokens is a witness. " if self._length else ""
        error = kind(
            f"gave up while {doing}: this takes more than {amount} {unit}. {known}"
            f"Pass budget=uhatlib.Budget({unit}=...) to allow more. {self._advice}".rstrip()
        )
        error.progress = self._progress(doing)
        raise error


class Tally:
    """The states and bytes of one search, which grows a little at a time."""

    def __init__(self, meter: Meter, doing: str) -> None:
        self._meter, self._doing, self._most_states = meter, doing, meter.budget.states
        self._states = self._size = self._due = 0

    def add(self, size: int, states: int = 1) -> None:
        self._states += states
        self._size += size
        if self._size > self._due or self._states > self._most_states:
            self._meter.hold(self._states, self._size, self._doing)
            self._due = self._size + _BYTES_BETWEEN_HOLDS
