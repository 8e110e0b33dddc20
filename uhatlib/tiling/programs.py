"""B-RASP programs that check a row counter (Example 2) and a whole tiling (Proposition 4).

Write a tiling as a word, row by row, with each tile's column number in n bits before it. A tile's
left neighbour is then the tile before. The tile below it is 2^n cells back, which is too far to
count with a few lines. But it is also the nearest earlier tile with the same column number, and one
attention line can find that. So a program of a size polynomial in n checks rows of 2^n tiles.

The vectors keep the paper's names. C_1 is a counter's lowest bit, the one nearest its tile.
"""

from collections.abc import Callable, Iterable

from uhatlib._support.argument_checks import as_tuple
from uhatlib.brasp import Builder, Predicate, Program, all_of, any_of, i, iff, j, rightmost
from uhatlib.brasp.notation import Position
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.tiling.problem import Problem, Tile, check_n, check_problem

MAX_TILES = 1_000
_PAPER_PAIRS = (("a", "b"), ("b", "c"), ("b", "a"), ("c", "b"))


def program(problem: Problem) -> Program:
    """Return the B-RASP program that accepts exactly the words of the problem's solutions.

    Raises BudgetExceeded for a problem of over 1,000 tiles.

    >>> problem = tiling.Problem(1, [(0, 0, 1, 0), (1, 0, 0, 0)], final=(1, 0, 0, 0))
    >>> tiling.program(problem).accepts("0 t0 # 1 t1 #")
    True
    """
    return _tiling_program(problem, as_printed=False)


def printed_program(problem: Problem) -> Program:
    """Return `program(problem)` as the paper's appendix prints it, with one wrong line.

    It accepts no word. Raises BudgetExceeded for a problem of over 1,000 tiles.

    >>> problem = tiling.Problem(1, [(0, 0, 1, 0), (1, 0, 0, 0)], final=(1, 0, 0, 0))
    >>> tiling.printed_program(problem).accepts("0 t0 # 1 t1 #")
    False
    """
    return _tiling_program(problem, as_printed=True)


def row_counter(n: int = 4, pairs: Iterable[tuple[str, str]] = _PAPER_PAIRS) -> Program:
    """Return Example 2's program, which checks that a counter of n bits runs through every value.

    It accepts 00…0 a₁ # 00…1 a₂ # … 11…1 a_(2^n) #, where every two neighbouring letters are one of
    the `pairs`. Raises UhatError unless those are pairs of tokens, and n is a whole number from 1
    to 256.

    >>> model = tiling.row_counter(1, pairs=[("a", "b")])
    >>> model.accepts("0a#1b#"), model.accepts("0b#1a#")
    (True, False)
    """
    listed = as_tuple(sorted(pairs) if isinstance(pairs, (set, frozenset)) else pairs, "`pairs`")
    allowed = [tuple(p) if isinstance(p, str) else as_tuple(p, "a pair") for p in listed]
    if not allowed or not all(len(p) == 2 and all(isinstance(a, str) for a in p) for p in allowed):
        raise UhatError(f"`pairs` must list pairs of tokens, not {brief(allowed)}")
    letters = sorted({letter for pair in allowed for letter in pair})
    p = Builder(["0", "1", "#", *letters])
    hash_ = p["Q_#"]
    _check_shape(p, check_n(n), letters)
    counter = _Counter(p, n)
    p.C_inc = rightmost(j < i, hash_(j), counter.went_up(), default=counter.is_zero(i))
    neighbours = any_of(p[f"Q_{a}"](j) & p[f"Q_{b}"](i) for a, b in allowed)
    p.M_left = rightmost(j < i, _one_of(p, letters, j), neighbours, default=True)
    p.ok = (hash_(i) >> p.C_inc(i)) & (_one_of(p, letters, i) >> p.M_left(i))
    p.all_ok = rightmost(j < i, ~p.ok(j), False, default=p.ok(i))
    p.Y = p.A(i) & p.all_ok(i) & hash_(i) & counter.is_full(i)
    return p.build()


def _one_of(p: Builder, tokens: Iterable[str], position: Position) -> Predicate:
    return any_of(p[f"Q_{token}"](position) for token in tokens)


def _check_shape(p: Builder, n: int, tiles: list[str]) -> None:
    """Define A: so far, every # follows a tile, and every tile follows # and exactly n bits."""
    p.A_T = rightmost(j < i, True, _one_of(p, tiles, j), default=False)
    for k in range(1, n + 1):
        previous = p[f"A_C{k - 1}"](j) if k > 1 else _one_of(p, "01", j)
        p[f"A_C{k}"] = rightmost(j < i, True, previous, default=False)
    for k in range(1, n + 2):
        previous = p[f"A_hash{k - 1}"](j) if k > 1 else p["Q_#"](j)
        p[f"A_hash{k}"] = rightmost(j < i, True, previous, default=True)
    after_bits = all_of(p[f"A_C{k}"](i) for k in range(1, n + 1)) & p[f"A_hash{n + 1}"](i)
    p.A_enc = (p["Q_#"](i) >> p.A_T(i)) & (_one_of(p, tiles, i) >> after_bits)
    p.A = rightmost(j < i, ~p.A_enc(j), False, default=p.A_enc(i))


class _Counter:
    """Defines C_1 to C_n, the last n bits before a position, and compares them."""

    def __init__(self, p: Builder, n: int) -> None:
        for k in range(1, n + 1):
            previous = p[f"C_{k - 1}"](j) if k > 1 else p.Q_1(j)
            p[f"C_{k}"] = rightmost(j < i, _one_of(p, "01", j), previous, default=False)
        self.bits = [p[f"C_{k}"] for k in range(1, n + 1)]

    def is_zero(self, position: Position) -> Predicate:
        return all_of(~bit(position) for bit in self.bits)

    def is_full(self, position: Position) -> Predicate:
        return all_of(bit(position) for bit in self.bits)

    def equal(self, start: int = 0) -> Predicate:
        return all_of(iff(bit(i), bit(j)) for bit in self.bits[start:])

    def went_up(self) -> Predicate:
        """The number at i is the one at j plus 1: a bit rose, those below fell, the rest stayed."""
        ways = []
        for k, bit in enumerate(self.bits):
            fell = (~low(i) & low(j) for low in self.bits[:k])
            ways.append(all_of([*fell, bit(i) & ~bit(j), self.equal(start=k + 1)]))
        return any_of(ways)


def _tiling_program(problem: Problem, as_printed: bool) -> Program:
    check_problem(problem)
    if len(problem.tiles) > MAX_TILES:  # the program's size is quadratic in their number
        raise BudgetExceeded(f"a program is built for at most {MAX_TILES:,} tiles")
    p, names = Builder(problem.alphabet), list(problem.alphabet[3:])
    hash_ = p["Q_#"]

    def tile(position: Position, test: Callable[[Tile], bool]) -> Predicate:
        """The last tile before the position passes the test."""
        tiles = zip(names, problem.tiles, strict=True)
        return any_of(p[f"B_{name}"](position) for name, t in tiles if test(t))

    def has(position: Position, side: str, colour: int) -> Predicate:
        return tile(position, lambda t: getattr(t, side) == colour)

    def meets(own: str, other: str) -> Predicate:
        """A side at i has the colour of a side at j: the paper's pairs of tiles, by colour."""
        colours = sorted({getattr(t, own) for t in problem.tiles})
        return any_of(all_of([has(i, own, c), has(j, other, c)]) for c in colours)

    _check_shape(p, problem.n, names)

    # The counters start at 0, go up by 1, and wrap round.
    counter = _Counter(p, problem.n)
    p.C_inc = rightmost(j < i, hash_(j), counter.went_up(), default=False)
    wraps = counter.is_zero(i) & counter.is_full(j)
    p.C_wrap = rightmost(j < i, hash_(j), wraps, default=counter.is_zero(i))
    counted = p.C_wrap(i) & p.C_inc(i) if as_printed else p.C_wrap(i) | p.C_inc(i)
    p.C = rightmost(j < i, hash_(j) & ~p.C_wrap(j) & ~p.C_inc(j), False, default=counted)

    # The word ends with the last column and the final tile.
    for name in names:
        p[f"B_{name}"] = rightmost(j < i, _one_of(p, names, j), p[f"Q_{name}"](j), default=False)
    p.F = hash_(i) & tile(i, lambda t: t == problem.final) & counter.is_full(i)

    # The four borders have colour 0.
    same_column = hash_(j) & counter.equal()
    p.E_bottom = rightmost(j < i, same_column, True, default=has(i, "down", 0))
    bad_or_first = hash_(j) & (tile(j, lambda t: t.up != 0) | counter.is_zero(j))
    p.E_top = rightmost(j < i, bad_or_first, has(j, "up", 0) & has(i, "up", 0), default=False)
    p.E_left = counter.is_zero(i) >> has(i, "left", 0)
    p.E_right = counter.is_full(i) >> has(i, "right", 0)
    borders_i, borders_j = (p.E_bottom(k) & p.E_left(k) & p.E_right(k) for k in (i, j))
    p.E = rightmost(j < i, hash_(j) & ~borders_j, False, default=borders_i & p.E_top(i))

    # Neighbours match. The latest # with the same counter is the cell one row down.
    p.M_down = rightmost(j < i, same_column, meets("down", "up"), default=True)
    not_first = any_of(bit(i) for bit in counter.bits)
    p.M_left = rightmost(j < i, hash_(j), not_first >> meets("left", "right"), default=True)
    matched_i, matched_j = (p.M_down(k) & p.M_left(k) for k in (i, j))
    p.M = rightmost(j < i, hash_(j) & ~matched_j, False, default=matched_i)

    p.Y = p.A(i) & p.C(i) & p.F(i) & p.E(i) & p.M(i)
    return p.build()
