"""Spoil a tiling. Which line of the program objects, at which cell, and where did it look?"""

import json
from functools import lru_cache

from uhatlib import draw, tiling
from uhatlib.brasp import Program
from uhatlib.draw.tilings import folded, spell
from uhatlib.errors import BudgetExceeded, UhatError
from uhatlib.tiling.problem import Problem, RowsLike, check_problem
from uhatlib.widgets import panels
from uhatlib.widgets.form import Form
from uhatlib.widgets.objections import objections
from uhatlib.widgets.panels import Shown
from uhatlib.widgets.widget import Widget
from uhatlib.words import Word

MAX_N, MAX_TILES, MAX_TOKENS, MAX_LISTED = 4, 60, 400, 8
_TILES_A_LINE = 5
_trace = lru_cache(maxsize=8)(Program.trace)


def tiling_editor(problem: Problem, rows: RowsLike) -> Widget:
    """Return a widget in which to change the tiling `rows` of a problem.

    It shows the lines of `tiling.program` that object, and where they looked. The problem may have
    n up to 4 and 60 tiles, and the tiling's word 400 tokens; more raises UhatError.

    >>> problem = tiling.counter(1)
    >>> widgets.tiling_editor(problem, tiling.solve(problem))
    <widget: a tiling to edit>
    """
    check_problem(problem)
    cells = _cells(Word(tiling.encode(problem, rows)))
    state = {"problem": _written(problem), "word": _spelt(cells, problem.width)}
    return Widget("tiling_editor", "a tiling to edit", state)


def view(form: Form) -> Shown:
    problem, program = _read_problem(form.setting("problem"))
    label = "Word, bottom row first"
    typed = form.word(problem.alphabet, label, limit=MAX_TOKENS, kind="lines", clears=["change"])
    cells = _cells(typed)
    places = [
        f"row {k // problem.width + 1}, column {k % problem.width + 1}" for k in range(len(cells))
    ]
    chosen = form.slider("cell", "Cell", places, default=-1, clears=["change"])
    changes = ["none", *(f"put t{k}" for k in range(len(problem.tiles)))]
    changes += [f"flip bit C_{k}" for k in range(1, problem.n + 1)]
    if change := form.choice("change", "Change there", changes):
        _change(cells[chosen], changes[change])
        form.on_change("cell", word=_spelt(cells, problem.width))  # the change stays behind

    run = _trace(program, Word(token for cell in cells for token in cell))
    cell_of = [k for k, cell in enumerate(cells) for _ in cell]
    found = objections(problem, run)
    objecting = [(o.line, places[cell_of[o.position]]) for o in found]
    named = [f"`{line}` in {place}" for line, place in objecting]
    if found:
        looks = [(o.position, o.target) for o in found]
        count = "one objection" if len(found) == 1 else f"{len(found)} objections. The first"
        summary = f"Rejected, with {count}: {named[0]}, where {found[0].reason}."
    else:
        end = sum(map(len, cells[: chosen + 1])) - 1
        matches = map(run.row, ("M_left", "M_down"))
        looks = [(end, row.targets[end]) for row in matches if row.targets]
        seen = ["no cell" if j is None else places[cell_of[j]] for _, j in looks]
        summary = (
            f"Accepted: no line objects. From {places[chosen]}, "
            f"`M_left` finds {seen[0]} and `M_down` finds {seen[1]}."
        )

    arrows = sorted({(cell_of[i], cell_of[j]) for i, j in looks if j is not None})
    grid = folded(problem, cells, chosen, sorted({cell_of[o.position] for o in found}), arrows)
    grid = panels.clickable(grid, lambda row, column: {"cell": row * problem.width + column})
    tiles = draw.tile_set(problem, per_row=_TILES_A_LINE)
    tiles = panels.clickable(tiles, lambda row, k: {"change": 1 + row * _TILES_A_LINE + k})
    looked = ("" if j is None else f"looks at {places[cell_of[j]]}: " for _, j in looks)
    reasons = [look + o.reason for look, o in zip(looked, found, strict=False)]
    listed = list(zip(named, reasons, strict=True))[:MAX_LISTED]
    checks = "The five checks: " + ", ".join(f"`{name}={run[name][-1]}`" for name in "ACFEM")
    checks += f". The first {MAX_LISTED} objections" if found[MAX_LISTED:] else ""
    return Shown(
        summary,
        [
            panels.picture(grid, "Click a cell"),
            panels.picture(tiles, "Click a tile to put it there"),
            panels.table(["Objection", "Why"], listed, checks) if found else panels.note(checks),
        ],
        {"objections": objecting},
    )


def _written(problem: Problem) -> str:
    """The problem as JSON, since a widget's state travels to a browser and back."""
    names = {colour: problem.colour_name(colour) for tile in problem.tiles for colour in tile}
    tiles = [[c if names[c] == str(c) else names[c] for c in tile] for tile in problem.tiles]
    return json.dumps([problem.n, tiles, tiles[problem.tiles.index(problem.final)]])


@lru_cache(maxsize=8)
def _read_problem(text: str) -> tuple[Problem, Program]:
    try:
        problem = Problem(*json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise UhatError("the editor's problem is not one that `tiling_editor` wrote") from None
    if problem.n > MAX_N or len(problem.tiles) > MAX_TILES:
        raise BudgetExceeded(f"the editor takes n up to {MAX_N}, and at most {MAX_TILES} tiles")
    return problem, tiling.program(problem)


def _cells(word: Word) -> list[list[str]]:
    """Cut after each `#`. Unlike `tiling.decode`, this must work on words that encode nothing."""
    ends = [i + 1 for i, token in enumerate(word[:-1]) if token == "#"]
    return [list(word[a:b]) for a, b in zip([0, *ends], [*ends, len(word)], strict=True)]


def _spelt(cells: list[list[str]], width: int) -> str:
    """A line for each row."""
    rows = (cells[start : start + width] for start in range(0, len(cells), width))
    return "\n".join(" ".join(map(spell, row)) for row in rows)


def _change(cell: list[str], change: str) -> None:
    """Change one token of the cell. One that the reader has deleted stays deleted."""
    tiles = [i for i, token in enumerate(cell) if token.startswith("t")]
    bits = [i for i, token in enumerate(cell) if token in ("0", "1")]
    if change.startswith("put") and tiles:
        cell[tiles[-1]] = change.removeprefix("put ")
    elif change.startswith("flip") and (k := int(change.partition("_")[2])) <= len(bits):
        cell[bits[-k]] = "1" if cell[bits[-k]] == "0" else "0"  # C_1 is the lowest bit
