"""The pigeonhole principle, run: two prefixes that a small machine confuses.

The pigeons are a family of prefixes of one length, any two of which some query tells apart. The
holes are the states of a step function, such as that of a stack of SSM layers.
"""

import sys
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from uhatlib._support.argument_checks import whole_number
from uhatlib.budget import Budget, Meter, Tally
from uhatlib.errors import UhatError, brief
from uhatlib.hybrid.bounds.settings import KnownTask, checked_length, keys_and_pairs, known_task
from uhatlib.hybrid.copying import SelectiveCopying
from uhatlib.hybrid.network import Hybrid
from uhatlib.hybrid.ssm import SSM
from uhatlib.hybrid.task import Task
from uhatlib.words import Word

Step = Callable[[Any, str], Any]
States = tuple[tuple[float, ...], ...]

_DOING = "looking for a collision"


def count_prefixes(task: Task, length: int | None = None) -> int:
    """Return the size of a family of prefixes of this length that need a state each.

    For any two of them, some non-empty query gives both an answer, and not the same one. For
    copying no such family is larger, so at the default length this is the least number of states of
    a machine that serves inputs of every length. For recall it is the tables from lower-half to
    upper-half words, and larger families exist. The default length, N for copying and W for recall,
    is one beyond which the count does not grow. Raises UhatError for a task other than copying or
    recall.

    >>> hybrid.bounds.count_prefixes(hybrid.SelectiveCopying(3, "ab"))
    33
    """
    task = known_task(task)
    length = _prefix_length(task, length)
    if not isinstance(task, SelectiveCopying):
        keys = len(task.words) // 2
        return int(keys ** min(keys, length // 2))
    kept, words = task.numbers - 1, len(task.words)
    hidden_numbers = kept * words**kept if length > kept and words > 1 else 0
    return int(len(task.alphabet) ** min(length, kept) + hidden_numbers)


def _prefix_length(task: KnownTask, length: int | None) -> int:
    if length is not None:
        return checked_length(length)
    return task.numbers if isinstance(task, SelectiveCopying) else len(task.words)


def family(task: KnownTask, length: int) -> Iterator[Word]:
    """The prefixes that `count_prefixes` counts. Neighbours mostly differ near their ends."""
    if isinstance(task, SelectiveCopying):
        numbers, kept = task.alphabet[: task.numbers], min(length, task.numbers - 1)
        words = set(task.words)
        for tail in product(task.words + numbers, repeat=kept):
            # A number before the tail matters only if the tail has none, and words can differ.
            matters = length > kept and len(words) > 1 and words.issuperset(tail)
            for number in numbers if matters else numbers[:1]:
                yield Word((number,) * (length - kept) + tail)
    else:
        keys, _ = keys_and_pairs(task, length)
        lower, upper = task.words[: min(keys, length // 2)], task.words[keys:]
        padding = upper[:1] * (length - 2 * len(lower))
        for values in product(upper, repeat=len(lower)):
            yield Word(padding + tuple(x for pair in zip(lower, values, strict=True) for x in pair))


def distinguishing_query(task: KnownTask, one: Word, other: Word) -> Word:
    """A query that tells two prefixes of the family apart."""
    last = max(i for i, (x, y) in enumerate(zip(one, other, strict=True)) if x != y)
    if not isinstance(task, SelectiveCopying):
        return Word(format(task.words.index(one[last - 1]), f"0{task.bits}b"))
    if (distance := len(one) - last + 1) <= task.numbers:
        return Word([f"#{distance}"])
    # They differ only in their last numbers. Put an odd word where the larger one points.
    larger = max(int(one[last][1:]), int(other[last][1:]))
    return Word(task.words[1:2] + task.words[:1] * (larger - 1))


@dataclass(frozen=True, repr=False)
class Collision:
    """Two prefixes of one length that lead to one state, and a query that needs them apart."""

    prefixes: tuple[Word, Word]
    state: Hashable
    query: Word
    answers: tuple[str, str]  #: the task's two different answers to `inputs`

    @property
    def inputs(self) -> tuple[Word, Word]:
        """Each prefix followed by the query. The machine is wrong on at least one."""
        return Word(self.prefixes[0] + self.query), Word(self.prefixes[1] + self.query)

    def __repr__(self) -> str:
        pairs = zip(self.prefixes, self.answers, strict=True)
        lines = (f"{' '.join(x)} | {' '.join(self.query)} -> {answer}" for x, answer in pairs)
        return "\n".join([f"Both prefixes lead to the state {brief(self.state)}:", *lines])


def find_collision(
    task: Task,
    machine: Step | Hybrid,
    start: Hashable = None,
    *,
    length: int | None = None,
    budget: Budget | None = None,
) -> Collision | None:
    """Return a `Collision`: a proof that the machine errs, whatever it reads out of its state.

    `machine` is a function `step(state, token)` on hashable states, run from `start`, or a Hybrid
    of SSM layers alone, whose states count as equal only if every float is. The search runs it on
    the prefixes that `count_prefixes(task, length)` counts, and a machine of s states, fewer than
    that count, collides within s + 1 of them. States are compared with `==`, and `step` must not
    change one in place.

    None means that all these prefixes have different states: the machine is not too small for them,
    and may still be wrong. `BudgetExceeded` means that the search stopped undecided.

    >>> task = hybrid.SelectiveCopying(3, "ab")
    >>> hybrid.bounds.find_collision(task, lambda state, token: token).inputs
    (<word '#1 a a b a'>, <word '#2 a a b a'>)
    """
    task, meter = known_task(task), Meter(budget)
    length, step = _prefix_length(task, length), _as_step(machine, start)
    first_to_reach: dict[Hashable, Word] = {}
    states, previous = [_hashable(start)], Word()
    tally, cost = Tally(meter, _DOING), step.cost if isinstance(step, _StackStep) else 3
    for prefix in family(task, length):
        # Run only the tokens after those shared with the previous prefix.
        shared = next((i for i, token in enumerate(previous) if token != prefix[i]), 0)
        meter.spend(5 + length // 4 + (length - shared) * cost, _DOING)
        del states[shared + 1 :]
        for token in meter.timed(prefix[shared:], _DOING):
            states.append(_hashable(step(states[-1], token)))
        if (earlier := first_to_reach.setdefault(states[-1], prefix)) != prefix:
            # Run both prefixes afresh, and ask the task itself for the answers.
            state = _replayed(step, start, earlier, prefix)
            query = distinguishing_query(task, earlier, prefix)
            answers = task.answer(earlier + query), task.answer(prefix + query)
            assert answers[0] != answers[1]
            return Collision((earlier, prefix), state, query, answers)
        tally.add(150 + 8 * length + _weigh(states[-1]))
        previous = prefix
    # States that never compare equal, such as plain objects, would pass for a large machine.
    _replayed(step, start, previous, previous)
    return None


def _as_step(machine: Step | Hybrid, start: Hashable) -> Step:
    if isinstance(machine, Hybrid):
        if start is not None:
            raise UhatError("SSM layers start from the zero state, so leave `start` out")
        return ssm_step(machine)
    if not callable(machine) or hasattr(machine, "dimension"):
        wanted = "a function step(state, token), or a hybrid.Hybrid of SSM layers"
        raise UhatError(f"the machine must be {wanted}, not {brief(machine)}")
    return machine


def _weigh(state: Hashable) -> int:
    """Roughly its bytes. The members of a member are taken to be floats, as in an SSM's state."""
    rows = [row for row in state if isinstance(row, tuple)] if isinstance(state, tuple) else []
    return sys.getsizeof(state) + 32 * sum(map(len, rows))


def _hashable(state: object) -> Hashable:
    try:
        hash(state)
    except TypeError:
        raise UhatError(f"a state must be hashable, such as a tuple, not {brief(state)}") from None
    return state


def _replayed(step: Step, start: Hashable, one: Word, other: Word) -> Hashable:
    """The state that both prefixes lead to, when run afresh."""
    state, again = (reduce(step, prefix, start) for prefix in (one, other))
    if len({state, again}) > 1:
        raise UhatError(
            "the step function must depend only on the state and the token, and its states must "
            f"compare by value, as tuples do: {brief(state)} should equal {brief(again)}"
        )
    return state


def ssm_step(model: Hybrid, decimals: int | None = None) -> Step:
    """Return the function `step(state, token)` of a Hybrid whose layers are all SSMs.

    The start state is None. A state holds every layer's h_t. With `decimals`, each is rounded to
    that many places before it is carried to the next position: this is another machine, of lower
    precision. Raises UhatError if the model has attention or `positions`, or if `decimals` is above
    15.

    >>> copier = hybrid.copy_model(2, "ab", relative=True)
    >>> latch = hybrid.Hybrid(copier.task, copier.embedding, copier.layers[:1], copier.readout)
    >>> step = hybrid.bounds.ssm_step(latch)
    >>> step(step(None, "#2"), "a") == step(None, "#2")  # a word leaves the state alone
    True
    """
    if not isinstance(model, Hybrid):
        raise UhatError(f"expected a hybrid.Hybrid of SSM layers, not {brief(model)}")
    layers = tuple(layer for layer in model.layers if isinstance(layer, SSM))
    if len(layers) < len(model.layers):
        raise UhatError("every layer must be an SSM: attention sees tokens that no state holds")
    if model.positions is not None:
        raise UhatError(
            "this model counts positions from the input's end, so a prefix has no state of its "
            "own; build it without `positions`"
        )
    if decimals is not None and whole_number(decimals, "`decimals`") > 15:
        raise UhatError("`decimals` is at most 15; leave it out for full precision")
    cost = 10 + sum(40 + (layer.A.size + layer.B.size) // 500 for layer in layers)
    return _StackStep(model, layers, decimals, cost)


@dataclass(frozen=True)
class _StackStep:
    model: Hybrid
    layers: tuple[SSM, ...]
    decimals: int | None
    cost: int  # what one call is charged to a budget

    def __call__(self, state: States | None, token: str) -> States:
        if token not in (alphabet := self.model.alphabet):
            raise UhatError(f"{brief(token)} is not in the alphabet {brief(list(alphabet))}")
        x, following = self.model.embedding[[alphabet.index(token)]], []
        for k, layer in enumerate(self.layers):
            with np.errstate(over="ignore", invalid="ignore"):
                x, h = layer.step(x, None if state is None else np.array([state[k]]))
                h = h if self.decimals is None else h.round(self.decimals)
            if not np.isfinite(h).all():
                raise UhatError("the SSM's state overflows: I − ΔA keeps enlarging it")
            following.append(tuple((h[0] + 0.0).tolist()))  # adding 0 turns −0 into 0
        return tuple(following)
