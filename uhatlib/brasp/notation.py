"""Writing a program in Python, in nearly the paper's notation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partialmethod

from uhatlib.boolean import logic
from uhatlib.boolean.nodes import atom
from uhatlib.brasp.lines import Attention, Line, PositionWise, atom_fault, check_line
from uhatlib.brasp.predicates import Predicate, as_node, combine, token_vector
from uhatlib.brasp.program import Program
from uhatlib.errors import UhatError, brief
from uhatlib.words import WordLike, as_alphabet, one_form

Condition = Predicate | bool


@dataclass(frozen=True, repr=False)
class Position:
    """The name i or j. Comparing the two gives a mask."""

    name: str

    def _mask(self, other: object, if_j: str, if_i: str) -> str:
        if not isinstance(other, Position) or other == self:
            raise UhatError("a mask compares j with i, as in j < i")
        return if_j if self.name == "j" else if_i

    __lt__ = partialmethod(_mask, if_j="j<i", if_i="j>i")
    __le__ = partialmethod(_mask, if_j="j<=i", if_i="j>=i")
    __gt__ = partialmethod(_mask, if_j="j>i", if_i="j<i")
    __ge__ = partialmethod(_mask, if_j="j>=i", if_i="j<=i")

    def __repr__(self) -> str:
        return self.name


i = Position("i")  #: the position that is being computed
j = Position("j")  #: the position that it looks at


@dataclass(frozen=True)
class Vector:
    """A defined vector, waiting to be read at i or at j."""

    name: str

    def __call__(self, position: Position) -> Predicate:
        if not isinstance(position, Position):
            raise UhatError(f"read {self.name} at brasp.i or brasp.j, not at {brief(position)}")
        return Predicate(atom((self.name, position.name)))


class _Undefined(UhatError, AttributeError):
    """Also an AttributeError, which `hasattr` and notebooks expect of a missing attribute."""


class Builder:
    """Writes a program over an alphabet in Python, one line at a time.

    `p.name = ...` defines a line, and `p.name(i)` or `p.Q_a(j)` reads a vector. Use `p["Q_#"]` and
    `p[f"C_{k}"]` for names that are computed or are no Python identifiers. Raises UhatError if a
    name is defined twice, or is read before it is defined.

    >>> from uhatlib.brasp import i, j
    >>> p = brasp.Builder("ab")
    >>> p.after_a = brasp.rightmost(j < i, True, value=p.Q_a(j), default=False)
    >>> p.ends_in_ab = p.after_a(i) & p.Q_b(i)
    >>> p.build().accepts("bab")
    True
    """

    def __init__(self, alphabet: WordLike) -> None:
        tokens = as_alphabet(alphabet)
        vars(self).update(_alphabet=tokens, _lines=[], _defined=set(map(token_vector, tokens)))

    _alphabet: tuple[str, ...]
    _lines: list[Line]
    _defined: set[str]

    def __getitem__(self, name: str) -> Vector:
        name = one_form(name)
        if fault := atom_fault((str(name), "i"), vars(self).get("_defined", ()), None):
            raise _Undefined(fault)
        return Vector(name)

    def __setitem__(self, name: str, operation: Attention | Condition) -> None:
        line: Line
        if isinstance(operation, Attention):
            line = replace(operation, name=name)
        else:
            line = PositionWise(name, Predicate(as_node(operation)))
        check_line(line, self._defined)
        self._lines.append(line)
        self._defined.add(name)

    def __getattr__(self, name: str) -> Vector:
        return self[name]

    def __setattr__(self, name: str, operation: Attention | Condition) -> None:
        if name in vars(self) or hasattr(Builder, name):
            raise UhatError(f"the builder uses `{name}` itself; write p[{name!r}] instead")
        self[name] = operation

    def __repr__(self) -> str:
        return "<unfinished program: call its .build()>"

    def build(self, at: str | None = None, outputs: Iterable[str] = ()) -> Program:
        """Return the program so far, whose last line is the output, read at the position `at`.

        That is "first" or "last"; by default the last, unless the output only looks forward.
        `outputs` and the errors are those of `Program`.

        >>> p = brasp.Builder("ab")
        >>> p.is_a = p.Q_a(brasp.i)
        >>> p.build(at="first").accepts("ab")
        True
        """
        return Program(tuple(self._lines), self._alphabet, at, outputs)


def leftmost(mask: str | bool, score: Condition, value: Condition, default: Condition) -> Attention:
    """Return a line for a `Builder`: attend to the leftmost j that passes the mask and score.

    The line gives `value` at that j, or `default` if there is none. The mask is a comparison such
    as `j < i`, or True for none. Raises UhatError for another mask, or for a part that is not a
    predicate, True or False.

    >>> from uhatlib.brasp import i, j
    >>> p = brasp.Builder("ab")
    >>> p.began_with_a = brasp.leftmost(j < i, True, value=p.Q_a(j), default=False)
    >>> p.build().trace("abba").output
    (0, 1, 1, 1)
    """
    return _attention("leftmost", mask, score, value, default)


def rightmost(
    mask: str | bool, score: Condition, value: Condition, default: Condition
) -> Attention:
    """Return a line that attends to the rightmost j that passes the mask and the score.

    The arguments and errors are those of `leftmost`.

    >>> from uhatlib.brasp import i, j
    >>> p = brasp.Builder("ab")
    >>> p.after_a = brasp.rightmost(j < i, True, value=p.Q_a(j), default=False)
    >>> p.build().trace("abba").output
    (0, 1, 0, 0)
    """
    return _attention("rightmost", mask, score, value, default)


def _attention(tie: str, mask: str | bool, *parts: Condition) -> Attention:
    score, value, default = (Predicate(as_node(part)) for part in parts)
    return Attention("unnamed", tie, "all" if mask is True else str(mask), score, value, default)


def iff(one: Condition, other: Condition) -> Predicate:
    """Return the predicate `one <-> other`, which holds where the two agree.

    Raises UhatError unless each is a predicate, True or False.

    >>> p = brasp.Builder("ab")
    >>> brasp.iff(p.Q_a(brasp.i), p.Q_a(brasp.j))
    Q_a(i) <-> Q_a(j)
    """
    return combine("<->", one, other)


def all_of(predicates: Iterable[Condition]) -> Predicate:
    """Return a predicate that holds where all of these do. Given none, it is always true.

    Raises UhatError unless each is a predicate, True or False.

    >>> p = brasp.Builder("ab")
    >>> brasp.all_of([p.Q_a(brasp.i), p.Q_b(brasp.j)])
    Q_a(i) & Q_b(j)
    """
    return Predicate(logic.all_of(map(as_node, predicates)))


def any_of(predicates: Iterable[Condition]) -> Predicate:
    """Return a predicate that holds where any of these does. Given none, it is always false.

    Raises UhatError unless each is a predicate, True or False.

    >>> p = brasp.Builder("abc")
    >>> brasp.any_of(p[f"Q_{token}"](brasp.i) for token in "ab")
    Q_a(i) | Q_b(i)
    """
    return Predicate(logic.any_of(map(as_node, predicates)))
