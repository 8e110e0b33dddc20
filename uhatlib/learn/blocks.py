"""The residual blocks of an everyday transformer, with exact weights, as layers of a UHAT.

The residual stream x stays in the first coordinates. A block works in further coordinates, then
adds its result to x and drops them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from uhatlib.affine import Affine, Number
from uhatlib.uhat import Attention, ReLU, position_wise
from uhatlib.uhat.layers import Layer

Row = dict[int, Number]  # a weight for each coordinate


class SelfAttention(NamedTuple):
    projection: Affine  # from x to the queries, the keys and the values, each as wide as x
    heads: int
    output: Affine


class FeedForward(NamedTuple):
    steps: list[Affine | None]  # None is a ReLU on every coordinate


Block = SelfAttention | FeedForward


def to_layers(blocks: Sequence[Block], width: int, mask: str, tie: str, at: str) -> list[Layer]:
    """Layers that leave the blocks' residual stream at the output position."""
    attending = [n for n, block in enumerate(blocks) if isinstance(block, SelfAttention)]
    output_sees_all = (mask, at) in (("j<=i", "last"), ("j>=i", "first"))
    layers: list[Layer] = []
    for n, block in enumerate(blocks):
        if isinstance(block, FeedForward):
            layers += _feed_forward(block, width)
        else:
            # After the last attention, only the output position matters.
            unmasked = output_sees_all and n == attending[-1]
            layers += _self_attention(block, "all" if unmasked else mask, tie)
    return layers


def _names(width: int, *groups: str) -> list[str]:
    return [f"{group}{k}" for group in groups for k in range(width)]


def _shifted(affine: Affine, start: int) -> list[Row]:
    return [{start + k: weight for k, weight in row} for row in affine.rows]


def _beside_stream(width: int, affine: Affine, start: int, names: list[str]) -> Attention:
    """Keeps x, and follows it by a map of the coordinates from `start` on."""
    rows = [*_shifted(Affine.identity(width), 0), *_shifted(affine, start)]
    joined = Affine.sparse(rows, start + affine.inputs, (0,) * width + affine.bias)
    return position_wise(joined, _names(width, "x") + names)


def _added_to_stream(affine: Affine, start: int) -> Attention:
    """Adds to x a map of the coordinates from `start` on."""
    rows = [row | {k: 1} for k, row in enumerate(_shifted(affine, start))]
    total = Affine.sparse(rows, start + affine.inputs, affine.bias)
    return position_wise(total, _names(affine.outputs, "x"))


def _feed_forward(block: FeedForward, width: int) -> list[Layer]:
    steps, identity = block.steps, Affine.identity(width)
    # The first map leaves x and the last returns to it, so the identity fills in for either.
    first, rest = (steps[0], steps[1:]) if steps[0] else (identity, steps)
    middle, last = (rest[:-1], rest[-1]) if rest and rest[-1] else (rest, identity)
    layers: list[Layer] = [_beside_stream(width, first, 0, _names(first.outputs, "hidden"))]
    hidden = first.outputs
    for step in middle:
        if step:
            hidden = step.outputs
            layers.append(_beside_stream(width, step, width, _names(hidden, "hidden")))
        else:
            layers += map(ReLU, range(width, width + hidden))
    return [*layers, _added_to_stream(last, width)]


def _self_attention(block: SelfAttention, mask: str, tie: str) -> list[Layer]:
    # Values get coordinates of their own, so the zero vector of an empty mask hides their bias too.
    width = block.output.outputs
    layers: list[Layer] = [_beside_stream(width, block.projection, 0, _names(width, *"qkv"))]
    q, k, v = (range(n * width, (n + 1) * width) for n in (1, 2, 3))
    if "=" in mask:
        layers += _heads_that_see_themselves(block.heads, q, k, v, mask, tie)
    else:
        layers += _heads(4 * width, block.heads, q, k, v, mask, tie)
    return [*layers, _added_to_stream(block.output, v.start)]


def _heads(size: int, heads: int, q: range, k: range, v: range, mask: str, tie: str) -> list[Layer]:
    """Each head replaces its slice of v by that of the attended position."""
    share = len(q) // heads
    parts = (slice(n * share, (n + 1) * share) for n in range(heads))
    return [_fetch(size, v[part], mask, tie, q[part], k[part]) for part in parts]


def _fetch(
    size: int, wanted: range, mask: str, tie: str, q: Sequence[int] = (), k: Sequence[int] = ()
) -> Attention:
    """Replaces the wanted coordinates by the attended ones. With no q and k, all scores tie."""
    A, B = (
        Affine.sparse([{c: 1} for c in side] + [{}] * (size - len(side)), size) for side in (q, k)
    )
    C = Affine.sparse([{c + size * (c in wanted): 1} for c in range(size)], 2 * size)
    return Attention(A, B, C, mask, tie)


def _heads_that_see_themselves(
    heads: int, q: range, k: range, v: range, mask: str, tie: str
) -> list[Layer]:
    """Heads under j<=i, from a UHAT's masks alone. For j>=i, swap left and right.

    Under j<i, position i+1 sees just what i should see. So it borrows i's query, finds the answer
    and hands it back. The last position has nobody to ask, but it sees the whole word, so an
    unmasked head finds its answer u. All positions find u, by borrowing the last query. Then each
    takes u + (its right neighbour's answer − u), and with no neighbour the bracket is zero.
    """
    behind, ahead = ("j<i", "j>i") if mask == "j<=i" else ("j>i", "j<i")
    start, end = ("leftmost", "rightmost") if mask == "j<=i" else ("rightmost", "leftmost")
    width, size = len(q), 6 * len(q)
    end_q, u = range(4 * width, 5 * width), range(5 * width, size)
    names = _names(width, "x", "q", "k", "v", "end q", "end v")
    copied = Affine.sparse([{c: 1} for c in (*range(v.stop), *q, *v)], v.stop)
    rows: list[Row] = [{c: 1} for c in range(v.start)]
    rows += [{c: 1, size + answer: 1, size + c: -1} for answer, c in zip(v, u, strict=True)]
    zero, handed_back = Affine.zero(size), Affine.sparse(rows, 2 * size)
    return [
        position_wise(copied, names),
        _fetch(size, end_q, "all", end),
        *_heads(size, heads, end_q, k, u, "all", tie),
        _fetch(size, q, behind, end),
        *_heads(size, heads, q, k, v, behind, tie),
        Attention(zero, zero, handed_back, ahead, start, tuple(names[: v.stop])),
    ]
