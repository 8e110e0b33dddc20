"""The engine's input. A signal has an integer at each position of a word.

Signals are shared expression nodes, built from functions of the token, arithmetic, attention to one
side, and the runs of automata. Formulas, programs and weights all come down to these.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.engine.scores import Score, dot

SOURCES = ("constant", "token", "run")


class HeadSpec(NamedTuple):
    """A head's mask, tie-breaking and score. Its node takes queries, keys, then values."""

    backwards: bool  # the mask is j<i, or else j>i
    near: bool  # ties go to the position nearest to i, or else to the farthest
    score: Score
    queries: int
    keys: int

    def split(self, args: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any], Sequence[Any]]:
        middle = self.queries + self.keys
        return args[: self.queries], args[self.queries : middle], args[middle:]


class Verdict(NamedTuple):
    """A signal of 0s and 1s, and where it is read: at the "first" position, or the "last".

    A search for a word may also ask for a 1 at "any" position.
    """

    signal: Node
    at: str


def constant(value: int) -> Node:
    return Node("constant", label=value)


ZERO, ONE = constant(0), constant(1)


def of_token(values: Iterable[int]) -> Node:
    """The signal that has `values[k]` wherever the alphabet's token k stands."""
    listed = tuple(values)
    return constant(listed[0]) if len(set(listed)) == 1 else Node("token", label=listed)


def attend(spec: HeadSpec, *args: Node) -> Node:
    """The last argument at the attended position, or 0 if there is none."""
    return ZERO if args[-1] is ZERO else Node("attend", *args, label=spec)


_TO_FIRST = HeadSpec(backwards=True, near=False, score=dot, queries=0, keys=0)
HAS_PREVIOUS = attend(_TO_FIRST, ONE)


def has_fixed_query(node: Node) -> bool:
    """Whether it is a head whose query is the same at every position."""
    return node.op == "attend" and all(a.op == "constant" for a in node.args[: node.label.queries])


def has_tables(*roots: Node) -> bool:
    """Whether some head's query varies, so that it has to remember an answer for each."""
    return any(node.op == "attend" and not has_fixed_query(node) for node in postorder(*roots))


def operation(op: str, label: Any) -> Callable[..., Any]:
    """What a position-wise operator does, to integers or to arrays of them."""
    operations: dict[str, Callable[..., Any]] = {
        "&": operator.and_,
        "|": operator.or_,
        "^": operator.xor,
        "*": operator.mul,
        "+": lambda x, y: label[0] * x + label[1] * y,
        "affine": lambda x: label[0] * x + label[1],
        "relu": lambda x: x * (x > 0),
        "positive": lambda x: 0 * x + (x > 0),
    }
    return operations[op]


def apply(op: str, *args: Node, label: Any = None) -> Node:
    """A position-wise operator, worked out at once where its arguments allow."""
    if all(arg.op in ("constant", "token") for arg in args):
        size = max(len(arg.label) if arg.op == "token" else 1 for arg in args)
        columns = (arg.label if arg.op == "token" else [arg.label] * size for arg in args)
        return of_token(map(operation(op, label), *columns))
    if op in ("&", "|", "^", "*"):
        neutral, absorbing = units(op)
        if neutral in args:
            return args[args[0] is neutral]
        if absorbing is not None and absorbing in args:
            return absorbing
        if op == "^" and args[0] is args[1]:
            return ZERO
    if op == "*" and args[0].op == "constant":
        op, args, label = "affine", args[1:], (args[0].label, 0)
    if op == "affine" and args[0].op == "affine":
        (outer, shift), (inner, offset) = label, args[0].label
        args, label = args[0].args, (outer * inner, outer * offset + shift)
    return args[0] if op == "affine" and label == (1, 0) else Node(op, *args, label=label)


def units(op: str) -> tuple[Node | None, Node | None]:
    """The constant that changes nothing under an operator, and the one that decides it."""
    known = {"&": (ONE, ZERO), "*": (ONE, ZERO), "|": (ZERO, ONE), "^": (ZERO, None)}
    return known.get(op, (None, None))


def negate(bit: Node) -> Node:
    return apply("affine", bit, label=(-1, 1))


def connect(op: str, bits: Sequence[Node]) -> Node:
    """A connective of LTL or B-RASP."""
    match op:
        case "!":
            return negate(bits[0])
        case "->":
            return apply("|", negate(bits[0]), bits[1])
        case "<->":
            return negate(apply("^", *bits))
        case "true" | "false":
            return ONE if op == "true" else ZERO
    return apply(op, *bits)


def dot_product(one: Iterable[Node], other: Iterable[Node]) -> Node:
    products = (apply("*", x, y) for x, y in zip(one, other, strict=True))
    terms = [term for term in products if term is not ZERO]
    return reduce(partial(apply, "+", label=(1, 1)), terms or [ZERO])


def choose(bit: Node, then: Node, otherwise: Node) -> Node:
    change = apply("*", bit, apply("+", then, otherwise, label=(1, -1)))
    return apply("+", otherwise, change, label=(1, 1))


def directions(signal: Node) -> set[bool]:
    """True if the signal looks backwards anywhere, False if forwards; both, or neither."""
    nodes = (node for node in postorder(signal) if node.op in ("attend", "run"))
    return {node.op == "run" or node.label.backwards for node in nodes}


def simplify_at_output(verdict: Verdict) -> Verdict:
    """Use what is known at the output position: nothing lies beyond it."""
    new: dict[Node, Node] = {}
    for node in postorder(verdict.signal, is_leaf=lambda node: node.op == "attend"):
        if node.op == "attend":
            new[node] = ZERO if node.label.backwards == (verdict.at == "first") else node
        else:
            args = (new[arg] for arg in node.args)
            new[node] = node if node.op in SOURCES else apply(node.op, *args, label=node.label)
    return Verdict(new[verdict.signal], verdict.at)


def at_last(verdict: Verdict) -> Node:
    """A signal that has the verdict at the last position."""
    if verdict.at == "last":
        return verdict.signal
    own = apply("&", negate(HAS_PREVIOUS), verdict.signal)
    return apply("|", attend(_TO_FIRST, verdict.signal), own)


def at_an_end(verdict: Verdict) -> Verdict:
    """A verdict with the same shortest words. In those, nothing lies where a signal never looks."""
    signal, sides = verdict.signal, directions(verdict.signal)
    if verdict.at != "any":
        return verdict
    if len(sides) < 2:
        return Verdict(signal, "first" if False in sides else "last")
    earlier = attend(HeadSpec(True, True, dot, 1, 1), ONE, signal, signal)
    return Verdict(apply("|", signal, earlier), "last")


def mirror(verdict: Verdict) -> Verdict:
    """The same verdict on the word read backwards. The signal holds no run."""
    new: dict[Node, Node] = {}
    for node in postorder(verdict.signal):
        label = node.label
        if node.op == "attend":
            label = label._replace(backwards=not label.backwards)
        new[node] = Node(node.op, *(new[arg] for arg in node.args), label=label)
    return Verdict(new[verdict.signal], "first" if verdict.at == "last" else "last")


def depths(signal: Node) -> dict[Node, int]:
    """For each node, in postorder, how deeply attention is nested in it."""
    depth: dict[Node, int] = {}
    for node in postorder(signal):
        depth[node] = max((depth[arg] for arg in node.args), default=0) + (node.op == "attend")
    return depth


def fuse(signal: Node) -> Node:
    """Join the "attend" nodes of one head into a "fused" node, whose values "part" nodes read.

    Then values that travel together, such as the bits of a counter, are remembered together.
    Nodes of one depth cannot depend on each other, so those are the ones to gather.
    """
    depth = depths(signal)
    groups: dict[object, list[Node]] = defaultdict(list)
    for node in depth:
        if node.op == "attend":
            groups[node.label, node.args[:-1], depth[node]].append(node)
    new: dict[Node, Node] = {}
    for node in sorted(depth, key=depth.__getitem__):
        if node.op != "attend":
            new[node] = Node(node.op, *(new[arg] for arg in node.args), label=node.label)
        elif node not in new:
            group = groups[node.label, node.args[:-1], depth[node]]
            args = [*node.args[:-1], *(member.args[-1] for member in group)]
            spec = Node("fused", *(new[arg] for arg in args), label=node.label)
            new |= {member: Node("part", spec, label=k) for k, member in enumerate(group)}
    return new[signal]
