"""Tiles that measure the corridor, so that nothing narrower than 2^n can hide inside it.

Row k keeps every second mark of the row below, so its marks are 2^k columns apart. Row n has a
single mark, in the last column.
"""

from collections.abc import Iterator

from uhatlib.tiling.problem import Colour

NamedTile = tuple[Colour, Colour, Colour, Colour]


def tiles(n: int, plain: Colour, mark: Colour) -> Iterator[NamedTile]:
    """4n − 2 tiles, for n rows whose top reads `plain`, ..., `plain`, `mark`."""
    a: list[Colour] = [0, *(f"a{k}" for k in range(1, n)), plain]
    b: list[Colour] = [0, *(f"b{k}" for k in range(1, n)), mark]
    for k in range(1, n + 1):
        link = f"h{k}"
        yield 0, a[k], link, b[k - 1]  # a mark below opens a link,
        yield link, b[k], 0, b[k - 1]  # and the next one closes it
        if k > 1:
            yield 0, a[k], 0, a[k - 1]  # outside a link
            yield link, a[k], link, a[k - 1]  # inside one


def tile_at(row: int, column: int) -> int:
    """Which of those tiles alone fits there. All three count from 0."""
    half, place = 1 << row, column % (2 << row) + 1
    choice = 0 if place == half else 1 if place == 2 * half else 2 if place < half else 3
    return max(0, 4 * row - 2) + choice
