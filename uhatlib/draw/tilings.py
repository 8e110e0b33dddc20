"""Tiles as squares of four labelled triangles. Colour 0 is left blank."""

import colorsys
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from uhatlib._support.argument_checks import whole_number
from uhatlib.draw.picture import BLUE, CHARACTER, INK, ORANGE, Canvas, Picture, Point, check_cells
from uhatlib.errors import UhatError, brief
from uhatlib.tiling.problem import Problem, RowsLike, as_rows, check_problem

Cell = tuple[int, int]

# The first four are from Okabe and Ito's colour-blind palette. The labels carry the meaning.
_FILLS = (
    *(BLUE, "#e69f00", "#009e73", "#cc79a7", "#7a1fd6", "#e6192b", "#888888", "#f0e020", "#20d8f0"),
    *("#7a4a1a", "#70e020", "#f020e0", "#1010c0", "#707800", "#800030", "#90f0c0", "#ffc0a0"),
    *("#c0b0ff", "#005060"),
)
# The counter's colours keep their fills at every n up to 5.
_RULER = [f"{stem}{k}" for k in range(1, 6) for stem in "hab"]
_RESERVED = dict(zip(["Z", "O", "c", "K", "Z*", "O*", *_RULER], _FILLS, strict=False))
_DIGITS = {"Z": "0", "O": "1", "Z*": "0*", "O*": "1*"}
_SIDES = {"left": (-1, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1)}


def _palette() -> Iterator[str]:
    """The chosen fills, and then hues a golden angle apart."""
    yield from _FILLS
    for k in itertools.count():
        parts = colorsys.hls_to_rgb(0.381966 * k % 1, (0.35, 0.5, 0.65)[k % 3], 0.7)
        yield "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def _fills(names: dict[int, str]) -> dict[int, str]:
    """A fill of its own for each colour, since sides that look alike should match."""
    fixed = {colour: _RESERVED[name] for colour, name in names.items() if name in _RESERVED}
    free = (fill for fill in _palette() if fill not in fixed.values())
    return {colour: fixed.get(colour) or next(free) for colour in names}


def _labels(names: dict[int, str]) -> dict[int, str]:
    """A counter's digits are written as digits, unless another colour is written as a number."""
    if _DIGITS.keys() <= set(names.values()) and not any(n[0].isdigit() for n in names.values()):
        return {0: "blank"} | {colour: _DIGITS.get(name, name) for colour, name in names.items()}
    return {0: "0"} | names


class Painter:
    """Draws tiles on a canvas, large enough for the colours' names on those in `shown`."""

    def __init__(self, problem: Problem, shown: Iterable[int], tokens: bool = False) -> None:
        self.problem, self.canvas = problem, Canvas()
        colours = sorted({colour for tile in problem.tiles for colour in tile} - {0})
        names = {colour: problem.colour_name(colour) for colour in colours}
        self.fill, self.name = _fills(names), _labels(names)
        used = {colour for k in shown for colour in problem.tiles[k]} - {0}
        self.size = max(44, 14 * max((len(self.name[c]) for c in used), default=0) + 12)
        self.letters = problem.n + 6  # the room under a tile, if it stands above its `tokens`
        if tokens:
            self.size = max(self.size, round(6.7 * self.letters) + 6)

    def tile(self, x: float, y: float, index: int) -> None:
        half = self.size / 2
        cx, cy = x + half, y + half
        for side, (dx, dy) in _SIDES.items():
            if colour := getattr(self.problem.tiles[index], side):
                corners = [(cx + half * (dx + s * dy), cy + half * (dy + s * dx)) for s in (-1, 1)]
                self.canvas.polygon((cx, cy), *corners, fill=self.fill[colour], opacity=0.45)
                anchor = {-1: "start", 0: None, 1: "end"}[dx]
                at = (cx + dx * (half - 2), cy + dy * (half - 8) - 1)
                self.canvas.text(*at, self.name[colour], font_size=11, text_anchor=anchor)
        self.canvas.outline(x, y, self.size, self.size, stroke_width=1, opacity=0.6)

    def arrow(self, *corners: Point, sideways: float = 0.45) -> None:
        """From the middle of one tile to the middle of another, given their top left corners."""
        (x0, y0), (x1, y1) = ((x + self.size / 2, y + self.size / 2) for x, y in corners)
        bend = ((x0 + x1) / 2 + sideways * (y1 - y0), (y0 + y1) / 2 + 0.45 * (x1 - x0))
        self.canvas.shape("circle", cx=x0, cy=y0, r=3.5)
        # Stop short of the centre, where the next arrow may start.
        tip = (x1 + 0.15 * (bend[0] - x1), y1 + 0.15 * (bend[1] - y1))
        self.canvas.arrow((x0, y0), bend, tip, colour=INK, stroke_width=2)


def tile_set(problem: Problem, tiles: Iterable[int] | None = None, *, per_row: int = 6) -> Picture:
    """Return a picture of the problem's tiles, or of those whose indices are in `tiles`.

    Each stands above its token, `per_row` to a row. Raises BudgetExceeded for over 600 tiles.

    >>> draw.tile_set(tiling.Problem(1, [(1, 2, 3, 4)], final=(1, 2, 3, 4))).alt
    'Tiles, by their left, up, right and down colours. t0 final: 1, 2, 3, 4.'
    """
    check_problem(problem)
    shown = list(range(len(problem.tiles)) if tiles is None else tiles)
    check_cells(10 * len(shown), "choose some `tiles`")
    whole_number(per_row, "`per_row`", least=1)
    if strays := [k for k in shown if k not in range(-len(problem.tiles), len(problem.tiles))]:
        raise UhatError(f"there is no tile {brief(strays[0])} among the {len(problem.tiles)}")
    painter = Painter(problem, shown)
    step, described = painter.size + 22, []
    for k, index in enumerate(shown):
        row, column = divmod(k, per_row)
        x, y = 11 + column * step, 2 + row * (step + 6)
        painter.tile(x, y, index)
        painter.canvas.cells[row, column] = (x, y, painter.size, painter.size)
        token = f"t{index}" + (" final" if problem.tiles[index] == problem.final else "")
        painter.canvas.text(x + painter.size / 2, y + painter.size + 11, token, font_size=11)
        described.append(f"{token}: {', '.join(painter.name[c] for c in problem.tiles[index])}")
    height = -(-len(shown) // per_row) * (step + 6)
    alt = f"Tiles, by their left, up, right and down colours. {'; '.join(described)}."
    return painter.canvas.picture(min(len(shown), per_row) * step, height, alt)


def tiling(
    problem: Problem,
    rows: RowsLike,
    *,
    first_row: int = 0,
    marked: Collection[Cell] = (),
    arrows: Iterable[tuple[Cell, Cell]] = (),
    tokens: bool = False,
) -> Picture:
    """Return a picture of rows of a tiling, with row `first_row` at the bottom.

    Cells are (row, column), from 0. `marked` cells are framed, and each arrow leads from one cell
    to another. With `tokens`, each tile stands above its part of the word. Raises UhatError for
    rows that do not fit the problem, and BudgetExceeded for over 1,500 tiles.

    >>> problem = tiling.counter(1)
    >>> draw.tiling(problem, tiling.solve(problem), marked=[(0, 1)]).svg[:4]
    '<svg'
    """
    grid = as_rows(problem, rows)
    check_cells(4 * len(grid) * problem.width, "draw a few rows, and give `first_row`")
    painter = Painter(problem, {k for row in grid for k in row}, tokens)
    size, canvas = painter.size, painter.canvas
    step = size + (18 if tokens else 0)
    left = CHARACTER * len(f"{first_row + len(grid):,}") + 14

    def corner(cell: Cell) -> Point:
        return left + cell[1] * size, 3 + (first_row + len(grid) - 1 - cell[0]) * step

    for row, tiles in enumerate(grid, start=first_row):
        label_y = corner((row, 0))[1] + size / 2
        canvas.text(left - 8, label_y, f"{row + 1:,}", text_anchor="end", opacity=0.7)
        for column, index in enumerate(tiles):
            x, y = corner((row, column))
            painter.tile(x, y, index)
            canvas.cells[row, column] = (x, y, size, size)
            if tokens:
                text = f"{column:0{problem.n}b} t{index} #"
                canvas.text(x + size / 2, y + size + 9, text, font_size=11)
    for cell in marked:
        canvas.outline(*corner(cell), size, size, stroke=ORANGE, stroke_width=4)
    for cells in arrows:
        # From one row to the next, swing out to the tile's edge and pass between the tokens.
        crosses_tokens = tokens and abs(cells[0][0] - cells[1][0]) == 1
        painter.arrow(*map(corner, cells), sideways=size / step if crosses_tokens else 0.45)
    alt = f"Rows {first_row + 1:,} to {first_row + len(grid):,} of a tiling, {problem.width} wide."
    return canvas.picture(left + problem.width * size + 4, len(grid) * step + 6, alt)


def spell(tokens: Iterable[str]) -> str:
    """Tokens with spaces between them, except within a counter: `01 t2 #`."""
    return re.sub(r"(?<=\b[01]) (?=[01])", "", " ".join(tokens))


def folded(
    problem: Problem,
    cells: Sequence[Sequence[str]],
    chosen: int,
    marked: Collection[int],
    arrows: Iterable[tuple[int, int]],
) -> Picture:
    """Any word, a tiling's or not, folded into the corridor. Cells are given by their index."""
    check_cells(4 * len(cells), "use a shorter word")
    tiles = [[int(token[1:]) for token in cell if token.startswith("t")] for cell in cells]
    painter = Painter(problem, {k for found in tiles for k in found}, tokens=True)
    size, letters = painter.size, painter.letters
    canvas, left, top, step = painter.canvas, 28, 20, size + 20
    height = -(-len(cells) // problem.width)

    def corner(k: int) -> Point:
        row, column = divmod(k, problem.width)
        return left + column * size, top + (height - 1 - row) * step

    for column in range(problem.width):
        canvas.text(left + (column + 0.5) * size, 8, column + 1, opacity=0.7)
    for k, cell in enumerate(cells):
        (x, y), (row, column) = corner(k), divmod(k, problem.width)
        if column == 0:
            canvas.text(x - 8, y + size / 2, row + 1, text_anchor="end", opacity=0.7)
        if tiles[k]:
            painter.tile(x, y, tiles[k][-1])
        else:
            canvas.text(x + size / 2, y + size / 2, "no tile", font_size=11)
        text = spell(cell)
        text = text if len(text) <= letters else "…" + text[1 - letters :]
        weight = "bold" if k == chosen else None
        canvas.text(x + size / 2, y + size + 10, text, font_size=11, font_weight=weight)
        canvas.cells[row, column] = (x, y, size, step)
    for k in marked:
        canvas.outline(*corner(k), size, size, stroke=ORANGE, stroke_width=4)
    x, y = corner(chosen)
    canvas.outline(x - 1, y - 1, size + 2, step - 1, stroke_dasharray="5 3")
    for asker, target in arrows:
        painter.arrow(corner(asker), corner(target))
    alt = f"The word's {len(cells)} cells in rows of {problem.width}; {len(marked)} are framed."
    return canvas.picture(left + problem.width * size + 4, top + height * step + 2, alt)
