"""The two kinds of line in a program, and how they are written."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from uhatlib._support.argument_checks import one_of, set_fields
from uhatlib.boolean.logic import CONNECTIVES, check_operators
from uhatlib.boolean.nodes import Node
from uhatlib.boolean.printing import spell
from uhatlib.brasp.predicates import LATEX, NAME, Predicate, as_node
from uhatlib.errors import UhatError, brief, suggestion
from uhatlib.masks import BRASP_MASKS, TIES

_LATEX_TIES = {"leftmost": r"\blacktriangleleft", "rightmost": r"\blacktriangleright"}
_LATEX_MASKS = {"j<i": "j < i", "j>i": "j > i", "j<=i": r"j \le i", "j>=i": r"j \ge i", "all": "1"}


class _Line:
    name: str
    value: Predicate

    # A predicate's own `==` builds an equivalence, so lines compare the graphs inside.
    def _key(self) -> tuple[object, ...]:
        return tuple((vars(self) | parts_of(self)).values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Line) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return _text(self, repr)

    def __str__(self) -> str:
        return _text(self, str)


@dataclass(frozen=True, eq=False, repr=False)
class PositionWise(_Line):
    """The line `name(i) := value`, where the value reads position i alone.

    Raises UhatError unless `value` is a predicate, True or False.

    >>> p = brasp.Builder("ab")
    >>> brasp.PositionWise("P", ~p.Q_a(brasp.i))
    P(i) := !Q_a(i)
    """

    name: str
    value: Predicate

    def __post_init__(self) -> None:
        set_fields(self, value=Predicate(as_node(self.value)))


@dataclass(frozen=True, eq=False, repr=False)
class Attention(_Line):
    """The line `name(i) := tie [mask, score] value : default`.

    Of the positions j that pass the mask and the score, it attends to the one that `tie` names,
    "leftmost" or "rightmost", and gives `value` there. If none passes, it gives `default`. The mask
    is "j<i", "j<=i", "j>i", "j>=i" or "all". The other three parts are predicates, True or False.
    Raises UhatError for anything else.

    >>> p = brasp.Builder("ab")
    >>> brasp.Attention("P", "rightmost", "j<i", True, p.Q_a(brasp.j), False)
    P(i) := rightmost [j<i, 1] Q_a(j) : 0
    """

    name: str
    tie: str
    mask: str
    score: Predicate
    value: Predicate
    default: Predicate

    def __post_init__(self) -> None:
        one_of(self.tie, TIES, "the tie")
        one_of(self.mask, BRASP_MASKS, "the mask")
        for part in ("score", "value", "default"):
            set_fields(self, **{part: Predicate(as_node(getattr(self, part)))})


Line = PositionWise | Attention


def parts_of(line: _Line) -> dict[str, Node]:
    """The graphs of the line's predicates, by the names of their fields."""
    return {k: v._root for k, v in vars(line).items() if isinstance(v, Predicate)}


def _text(line: _Line, show: Callable[[Predicate], str]) -> str:
    body = show(line.value)
    if isinstance(line, Attention):
        body = f"{line.tie} [{line.mask}, {show(line.score)}] {body} : {show(line.default)}"
    return f"{line.name}(i) := {body}"


def as_latex(line: Line) -> str:
    """The line in the paper's notation, as a row of `aligned`."""
    part = {name: spell(root, LATEX) for name, root in parts_of(line).items()}
    body = part["value"]
    if isinstance(line, Attention):
        look = rf"\;{_LATEX_TIES[line.tie]}_j [{_LATEX_MASKS[line.mask]},\; {part['score']}]"
        body = rf"{look}\; {body} : {part['default']}"
    return f"{LATEX.atom((line.name, 'i'))} &:= {body}"


def name_fault(name: object, defined: Collection[str]) -> str | None:
    """Why a new line may not have this name, if it may not."""
    if not isinstance(name, str) or not NAME.fullmatch(name):
        return f"a vector's name is made of letters, digits, _ and ?, unlike {brief(name)}"
    if name in defined:
        return f"{name} is already defined"
    if name in (*TIES, "0", "1", "true", "false"):
        return f"`{name}` is part of the notation, and cannot name a vector"
    return None


def atom_fault(label: tuple[str, str], defined: Collection[str], no_j: str | None) -> str | None:
    """Why an atom may not be read, if it may not. `no_j` names a part that has no j."""
    name, position = label
    if name not in defined:
        if name.startswith("Q_"):
            return f"{name} is not defined: {brief(name[2:])} is not in the alphabet"
        hint = f"; the vector of a token is written Q_{name}" if f"Q_{name}" in defined else ""
        hint = hint or suggestion(name, sorted(defined))
        return f"{name} is not defined by an earlier line{hint}"
    if position == "j" and no_j:
        return f"{no_j} cannot read {name}(j): no position j has been found there"
    return None


def check_line(line: object, defined: Collection[str]) -> None:
    """Refuse a line that does not fit after the vectors defined so far."""
    if not isinstance(line, (PositionWise, Attention)):
        raise UhatError(f"expected a line of a program, not {brief(line)}")
    if fault := name_fault(line.name, defined):
        raise UhatError(fault)
    for part, root in parts_of(line).items():
        no_j = "a default" if part == "default" else None
        if isinstance(line, PositionWise):
            no_j = "a position-wise line"
        for node in check_operators(root, CONNECTIVES, "a predicate"):
            if node.op == "atom" and (fault := atom_fault(node.label, defined, no_j)):
                raise UhatError(f"in the line for {line.name}: {fault}")
