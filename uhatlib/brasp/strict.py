"""Every mask in terms of the strict ones, "j<i" and "j>i".

The mask "j<=i" allows the positions to the left, and i itself. Looking at oneself needs no
attention, so we can test i separately: first if it would win the tie, and otherwise as the default.
In the same way "all" is three stretches: the left, i itself, and the right. So a translation need
only handle the strict masks.
"""

from collections.abc import Callable

from uhatlib.boolean.logic import choose
from uhatlib.boolean.nodes import Node
from uhatlib.brasp.lines import Attention
from uhatlib.brasp.sides import read_at
from uhatlib.masks import prefers_near

# Given a strict mask and a default, what the line would give with these in place of its own.
StrictLine = Callable[[str, Node], Node]


def through_strict_masks(line: Attention, strict: StrictLine) -> Node:
    """The line's vector as a predicate of i: try each stretch of the mask in tie-breaking order."""
    score, value = read_at("i", line.score._root), read_at("i", line.value._root)
    default, mask = line.default._root, line.mask.replace("=", "")
    if line.mask == "all":
        first, last = ("j<i", "j>i") if line.tie == "leftmost" else ("j>i", "j<i")
        return strict(first, choose(score, value, strict(last, default)))
    if line.mask == mask:
        return strict(mask, default)
    if prefers_near(mask, line.tie):
        return choose(score, value, strict(mask, default))
    return strict(mask, choose(score, value, default))
