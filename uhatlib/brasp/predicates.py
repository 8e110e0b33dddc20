"""Boolean combinations of vectors at the positions i and j.

An atom's label is (vector name, "i" or "j"). The vector of token a is named Q_a.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NoReturn

from uhatlib.boolean.latex_names import latex_name, latex_token
from uhatlib.boolean.nodes import FALSE, TRUE, Node, tree_size
from uhatlib.boolean.printing import LATEX_OPERATORS, TEXT_OPERATORS, Spelling, quote, spell
from uhatlib.errors import UhatError, brief, spell_count

NAME = re.compile(r"[\w?]+")


def token_vector(token: str) -> str:
    return f"Q_{token}"


def _spell_atom(label: tuple[str, str]) -> str:
    name, position = label
    plain = NAME.fullmatch(name) or name == "Q_#"
    return f"{name if plain else token_vector(quote(name[2:]))}({position})"


def _latex_atom(label: tuple[str, str]) -> str:
    name, position = label
    return f"{latex_token(name[2:]) if name.startswith('Q_') else latex_name(name)}({position})"


TEXT = Spelling(TEXT_OPERATORS | {"true": "1", "false": "0"}, _spell_atom)
LATEX = Spelling(LATEX_OPERATORS | {"true": "1", "false": "0"}, _latex_atom)


@dataclass(frozen=True, eq=False, repr=False)
class Predicate:
    """An expression such as `a(i) & ~b(j)`. Combine them with `&`, `|`, `~`, `>>` and `iff`.

    Get one by reading a vector of a `Builder` at i or at j. Python's `and`, `or` and `not` raise
    UhatError.

    >>> p = brasp.Builder("ab")
    >>> p.Q_a(brasp.i) & ~p.Q_b(brasp.j)
    Q_a(i) & !Q_b(j)
    """

    _root: Node

    def __and__(self, other: Predicate | bool) -> Predicate:
        return combine("&", self, other)

    def __rand__(self, other: bool) -> Predicate:
        return combine("&", other, self)

    def __or__(self, other: Predicate | bool) -> Predicate:
        return combine("|", self, other)

    def __ror__(self, other: bool) -> Predicate:
        return combine("|", other, self)

    def __rshift__(self, other: Predicate | bool) -> Predicate:
        return combine("->", self, other)

    def __rrshift__(self, other: bool) -> Predicate:
        return combine("->", other, self)

    def __invert__(self) -> Predicate:
        return combine("!", self)

    # Left to Python, `p.x(i) == p.x(j)` would quietly become the constant False.
    def __eq__(self, other: Predicate | bool) -> Predicate:  # type: ignore[override]
        return combine("<->", self, other)

    def __ne__(self, other: Predicate | bool) -> Predicate:  # type: ignore[override]
        return ~combine("<->", self, other)

    def __bool__(self) -> NoReturn:
        raise UhatError("a predicate has no truth value of its own: for and, or, not write &, |, ~")

    def __str__(self) -> str:
        return spell(self._root, TEXT)

    def __repr__(self) -> str:
        size = tree_size(self._root)
        return str(self) if size <= 2000 else f"<predicate of {spell_count(size)} nodes>"


def as_node(value: object) -> Node:
    if isinstance(value, Predicate):
        return value._root
    if isinstance(value, int) and value in (0, 1):
        return TRUE if value else FALSE
    hint = "; say where to read it, as in `P(i)` or `P(j)`" if callable(value) else ""
    raise UhatError(f"expected a predicate, True or False, not {brief(value)}{hint}")


def combine(op: str, *args: Predicate | bool) -> Predicate:
    return Predicate(Node(op, *map(as_node, args)))
