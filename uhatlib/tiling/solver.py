"""Finding a lowest tiling, by breadth-first search over the colours along the top of a row."""

from collections import defaultdict

from uhatlib.budget import Budget, Meter, Tally
from uhatlib.dfa.tables import path_to
from uhatlib.tiling.problem import Problem, Rows, check_problem

Colours = tuple[int, ...]
Row = tuple[int, ...]

_DOING = "searching for a tiling"


def solve(problem: Problem, *, budget: Budget | None = None) -> Rows | None:
    """Return a solution with the fewest rows, or None, which proves that no height has one.

    The rows run from the bottom, each as indices into `problem.tiles`. Raises BudgetExceeded if the
    search is too large.

    >>> tiling.solve(tiling.Problem(1, [(0, 0, 1, 0), (1, 0, 0, 0)], final=(1, 0, 0, 0)))
    ((0, 1),)
    """
    check_problem(problem)
    meter = Meter(budget)
    meter.spend(problem.width, "laying out one row")
    row_bytes, tally = 250 + 16 * problem.width, Tally(meter, _DOING)
    tally.add(row_bytes)
    fitting: dict[tuple[int, int], list[int]] = defaultdict(list)
    for k, tile in enumerate(problem.tiles):
        fitting[tile.left, tile.down].append(k)

    border = (0,) * problem.width
    came_from: dict[Colours, tuple[Colours, Row] | None] = {border: None}
    queue = [border]
    for below in queue:
        for row in meter.timed(_rows_on(below, problem, fitting, meter), _DOING):
            top = tuple(problem.tiles[k].up for k in row)
            if top == border and problem.tiles[row[-1]] == problem.final:
                return (*path_to(below, came_from), row)
            if top not in came_from:
                tally.add(row_bytes)
                came_from[top] = (below, row)
                queue.append(top)
    return None


def _rows_on(
    below: Colours, problem: Problem, fitting: dict[tuple[int, int], list[int]], meter: Meter
) -> list[Row]:
    """The rows that fit on these colours. Of those that look alike from outside, one is enough."""
    # (colours along the top, colour on the right, whether the last tile is final) -> tiles so far
    partial: dict[tuple[Colours, int, bool], Row] = {((), 0, False): ()}
    for column, down in enumerate(below):
        longer: dict[tuple[Colours, int, bool], Row] = {}
        for (top, left, _), row in partial.items():
            if len(longer) > 100:  # one column can multiply the rows by the number of tiles
                meter.hold(0, (len(partial) + len(longer)) * (300 + 16 * column), _DOING)
            for k in fitting[left, down]:
                tile = problem.tiles[k]
                longer.setdefault(((*top, tile.up), tile.right, tile == problem.final), (*row, k))
        meter.spend(1 + len(longer) * (1 + column // 16), _DOING)
        partial = longer
    return [row for (_, right, _), row in partial.items() if right == 0]
