"""Expression nodes. Equal expressions are one object, so a formula is a graph, not a tree.

A node is an atom, or an operator with other nodes as its arguments. Asking for a node that exists
already returns that node. So in `(a & b) | X(a & b)` the part `a & b` is stored once, and a formula
that would take a billion symbols to write out may need only a hundred nodes.

To keep that saving, work on a formula with `postorder` or `fold`. Nothing here recurses, and every
walk visits a shared node once.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
Table = list[tuple[str, Any, list[int]]]


class Node:
    """An operator with its arguments, or an atom with its label."""

    __slots__ = ("__weakref__", "args", "label", "op")
    op: str
    args: tuple[Node, ...]
    label: Any

    def __new__(cls, op: str, *args: Node, label: Hashable = None) -> Node:
        while _ORPHANS:
            _ORPHANS.pop()
        key = (op, label, *map(id, args))  # by id, so that the table keeps no argument alive
        node = _EXISTING.get(key)
        if node is None:
            node = _EXISTING[key] = object.__new__(cls)
            object.__setattr__(node, "op", op)
            object.__setattr__(node, "args", args)
            object.__setattr__(node, "label", label)
        return node

    if sys.platform == "emscripten":
        # Python frees a chain by recursion, and a browser's stack ends a thousand nodes down. So
        # a node leaves its arguments for `__new__` to free, one level at a time.
        def __del__(self) -> None:
            _ORPHANS.append(self.args)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("expressions are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return _last_of_table, (to_table(self),)

    def __repr__(self) -> str:
        return f"<node {self.label if self.op == 'atom' else self.op}>"


_EXISTING: WeakValueDictionary[tuple[Hashable, ...], Node] = WeakValueDictionary()
_ORPHANS: list[tuple[Node, ...]] = []
TRUE, FALSE = Node("true"), Node("false")


def node_count() -> int:
    """How many nodes exist, in all expressions together."""
    return len(_EXISTING)


def atom(label: Hashable) -> Node:
    return Node("atom", label=label)


def postorder(*roots: Node, is_leaf: Callable[[Node], bool] | None = None) -> list[Node]:
    """Each node once, after its arguments. The walk does not look below an `is_leaf` node."""
    order: list[Node] = []
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, ready = stack.pop()
        if ready:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            if is_leaf is None or not is_leaf(node):
                stack += [(arg, False) for arg in reversed(node.args)]
    return order


def fold(root: Node, step: Callable[[Node, list[T]], T]) -> T:
    """Compute `step(node, results for its arguments)` from the atoms up to the root."""
    order = postorder(root)
    uses = Counter(arg for node in order for arg in node.args)
    results: dict[Node, T] = {}
    for node in order:
        results[node] = step(node, [results[arg] for arg in node.args])
        for arg in node.args:
            uses[arg] -= 1
            if not uses[arg]:
                del results[arg]  # a result may be a row of millions of bits
    return results[root]


def atoms_of(*roots: Node) -> list[Node]:
    return [node for node in postorder(*roots) if node.op == "atom"]


def tree_size(root: Node) -> int:
    """The number of nodes if every shared one were written out at each use."""
    return fold(root, lambda _, sizes: 1 + sum(sizes))


def to_table(*roots: Node) -> Table:
    """The nodes in postorder, each naming its arguments by their places in the list."""
    place = {node: k for k, node in enumerate(postorder(*roots))}
    return [(node.op, node.label, [place[arg] for arg in node.args]) for node in place]


def from_table(table: Sequence[tuple[str, Any, Sequence[int]]]) -> list[Node]:
    nodes: list[Node] = []
    for op, label, places in table:
        nodes.append(Node(op, *(nodes[k] for k in places), label=label))
    return nodes


def _last_of_table(table: Table) -> Node:
    return from_table(table)[-1]
