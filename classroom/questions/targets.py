"""Stating a language without giving away how to write it, and judging an answer under limits."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import same_language
from uhatlib import verify
from uhatlib.budget import SOME_SECONDS, Budget
from uhatlib.dfa import DFA, tables
from uhatlib.errors import BudgetExceeded, brief, spell_count
from uhatlib.model import Model
from uhatlib.words import WordLike, as_alphabet

State = TypeVar("State", bound=Hashable)

_MEASURES = {
    "tree": "tree size",
    "temporal": "number of temporal subformulas",
    "attention": "number of attention lines",
    "layers": "number of layers",
    "heads": "number of heads",
    "width": "width",
}
_GLANCE = Budget(steps=300_000)
_LONGEST_SHOWN = 100  # tokens


def automaton(
    alphabet: WordLike,
    start: State,
    step: Callable[[State, str], State | None],
    accepts: Callable[[State], bool],
) -> DFA:
    """The DFA of the states that `step` reaches. It returns None to reject for good."""
    tokens = as_alphabet(alphabet)

    def successors(state: State | None) -> list[State | None]:
        return [None if state is None else step(state, token) for token in tokens]

    states, table = tables.explore(cast(State | None, start), successors)
    moves = {k: dict(zip(tokens, row, strict=True)) for k, row in enumerate(table)}
    final = [k for k, state in enumerate(states) if state is not None and accepts(state)]
    return DFA(tokens, moves, 0, final).minimise()


def excess(answer: Model, **limits: int) -> str:
    """A sentence for each measure of `answer.size()` that passes its limit."""
    size: Any = answer.size()
    return " ".join(
        f"Its {_MEASURES[name]} is {spell_count(getattr(size, name))}, and the limit is {limit}."
        for name, limit in limits.items()
        if getattr(size, name) > limit
    )


def same_within(answer: Model, target: Model, **limits: int) -> str:
    """As `same_language`, for an answer whose size must keep to the limits."""
    if too_large := excess(answer, **limits):
        raise Wrong(f"{too_large} {_at_a_glance(answer, target)}".strip())
    return same_language(answer, target)


def first_accepts_at(length: int, answer: Model) -> str:
    """Prove that the answer's shortest word has this length."""
    word = verify.shortest_word(answer, budget=SOME_SECONDS, progress=False)
    if word is None:
        raise Wrong("It accepts no word at all. Remember that it is read at the last position.")
    if len(word) != length:
        raise Wrong(
            f"Its shortest word has length {len(word):,}, not {length}: {brief(str(word))}.",
            answer.trace(word) if len(word) <= 2 * length else None,
        )
    return f"It accepts {str(word)!r}, and it is proved to reject every shorter word."


def _at_a_glance(answer: Model, target: Model) -> str:
    """Whether an answer is worth shrinking. It is wrong already, so this may give up early."""
    if set(answer.alphabet) != set(target.alphabet):
        return ""
    try:
        witness = verify.counterexample(answer, target, outputs=(), budget=_GLANCE, progress=False)
    except BudgetExceeded:
        return ""
    if witness is None:
        return "Its language is right."
    shown = repr(str(witness)) if len(witness) <= _LONGEST_SHOWN else "a long word"
    return f"It is also wrong on {shown}."
