"""Formulas over propositions, whose tokens are sets of them: {}, {p}, {q}, {p,q}.

With the propositions sorted, proposition k holds in token number t when bit k of t is 1.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, TypeGuard
from urllib.parse import quote, unquote

import numpy as np

from uhatlib._support.argument_checks import set_fields
from uhatlib.boolean.nodes import Node, atom, fold
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.ltl import fast
from uhatlib.ltl.formula import Formula
from uhatlib.ltl.operators import expand_all
from uhatlib.words import Alphabet, WordLike, tokens_of

MOST_LISTED = 12  # propositions


class OverPropositions(Formula):
    """A formula that keeps its `graph` over `propositions`, and lists their valuations on demand.

    If it `is_wide` they are too many, and whatever needs its alphabet is refused.
    """

    graph: Node
    propositions: tuple[str, ...]

    def __init__(self, graph: Node, propositions: Collection[str]) -> None:
        set_fields(self, graph=graph, propositions=tuple(sorted(propositions)), at="first")

    @property
    def is_wide(self) -> bool:
        return len(self.propositions) > MOST_LISTED

    @cached_property
    def alphabet(self) -> Alphabet:  # type: ignore[override]
        if self.is_wide:
            raise BudgetExceeded(
                f"there are {len(self.propositions):,} propositions, and this would list their "
                f"valuations, for which the limit is {MOST_LISTED}. `accepts`, `to_ltlf`, and "
                "`verify` on formulas from `from_ltlf` take any number"
            )
        return alphabet_of(self.propositions)

    @cached_property
    def _root(self) -> Node:
        def step(node: Node, args: list[Node]) -> Node:
            if node.op == "atom":
                return _holds(self.propositions.index(node.label), alphabet)
            return Node(node.op, *args)

        alphabet = self.alphabet
        return fold(self.graph, step)

    def accepts(self, word: WordLike) -> bool:
        if not self.is_wide:
            return super().accepts(word)
        tokens = tokens_of(word)
        true_in = {token: self._true_in(token) for token in dict.fromkeys(tokens)}
        return bool(tokens) and fast.accepts(
            expand_all(self.graph),
            lambda name: np.array([name in true_in[token] for token in tokens]),
            len(tokens),
            self.at,
        )

    def _true_in(self, token: object) -> set[str]:
        names = _names_in(token) if isinstance(token, str) else []
        if token != token_of(sorted(set(names).intersection(self.propositions))):
            raise UhatError(
                f"{brief(token)} is no valuation: list some of {brief(list(self.propositions))} "
                "in that order, with commas and between braces"
            )
        return set(names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and _content(self) == _content(other)

    def __hash__(self) -> int:
        return hash(_content(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return OverPropositions, (self.graph, self.propositions)

    def __repr__(self) -> str:
        wide = f"<formula over {len(self.propositions):,} propositions>"
        return wide if self.is_wide else super().__repr__()

    def _repr_latex_(self) -> str | None:
        return None if self.is_wide else super()._repr_latex_()


def _content(formula: Formula) -> tuple[object, ...]:
    if is_wide(formula):
        return formula.graph, formula.propositions
    return formula._root, formula.alphabet, formula.at


def is_wide(model: object) -> TypeGuard[OverPropositions]:
    return isinstance(model, OverPropositions) and model.is_wide


def token_of(names: Sequence[str]) -> str:
    return "{" + ",".join(map(_spelt, names)) + "}"


def _spelt(name: str) -> str:
    return re.sub(r"[\s,{}%]", lambda match: quote(match[0]), name)


def _names_in(token: str) -> list[str]:
    return [unquote(name) for name in token[1:-1].split(",") if name]


def alphabet_of(propositions: Sequence[str]) -> Alphabet:
    valuations: list[list[str]] = [[]]
    for spelt in map(_spelt, propositions):
        valuations += [[*names, spelt] for names in valuations]
    return tuple("{" + ",".join(names) + "}" for names in valuations)


def propositions_of(alphabet: Alphabet) -> list[str] | None:
    """The propositions whose valuations the tokens are, in any order; None for other tokens."""
    names = _names_in(max(alphabet, key=len))
    if len(alphabet) == 2 ** len(names) and set(alphabet) == set(alphabet_of(names)):
        return names
    return None


def _holds(k: int, alphabet: Alphabet) -> Node:
    """Proposition k as a disjunction of tokens. Joined in pairs, propositions share parts."""
    parts = [atom(token) for number, token in enumerate(alphabet) if number >> k & 1]
    while len(parts) > 1:
        parts = [Node("|", *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]
