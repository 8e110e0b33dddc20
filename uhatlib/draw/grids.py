"""Matrices with named rows and columns: any table, a layer's weights or scores, a heat map."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from uhatlib._support.argument_checks import whole_number
from uhatlib.draw import picture
from uhatlib.draw.picture import BLUE, CHARACTER, INK, ORANGE, Canvas, Picture, check_cells
from uhatlib.errors import UhatError, brief
from uhatlib.masks import allowed
from uhatlib.uhat import UHAT, Attention
from uhatlib.words import WordLike, as_word

_HEIGHT, _FONT = 16, 11  # of a heat map's cells and labels
_CHARACTER = CHARACTER * _FONT / 13


def grid(
    values: Iterable[Iterable[object]],
    rows: Iterable[object],
    columns: Iterable[object],
    *,
    marked: Collection[tuple[int, int]] = (),
) -> Picture:
    """Return a picture of a table of `values`, with these labels on its rows and columns.

    None is left blank, and each (row, column) in `marked` is framed. Raises UhatError if the values
    do not fill the table, and BudgetExceeded for over 6,000 cells.

    >>> draw.grid([[1, None]], rows=["x"], columns=["a", "b"], marked=[(0, 0)]).alt
    "A table with rows ['x'] and 2 columns."
    """
    return _grid([list(row) for row in values], list(rows), list(columns), marked)


def _grid(
    values: Sequence[Sequence[object]],
    rows: Sequence[object],
    columns: Sequence[object],
    marked: Collection[tuple[int, int]] = (),
    rules_above: Collection[int] = (),
    rules_before: Collection[int] = (),
) -> Picture:
    if not rows or not columns or [len(row) for row in values] != [len(columns)] * len(rows):
        raise UhatError(f"the values must fill {len(rows)} rows of {len(columns)} columns")
    check_cells(len(rows) * len(columns), "draw a part of the table")
    width = picture.width_for(value for row in values for value in row)
    longest = CHARACTER * max(len(str(name)) for name in columns)
    slanted = longest > max(width, 4 * CHARACTER + 1)
    width = width if slanted else max(width, longest + 8)
    left, top = CHARACTER * max(len(str(name)) for name in rows) + 12, 22.0
    top += 0.8 * longest - 8 if slanted else 0
    right, bottom = left + width * len(columns), top + picture.CELL_HEIGHT * len(rows)

    canvas, overhang = Canvas(), right
    for c, name in enumerate(columns):
        x, y = left + width * (c + 0.5), top - 10
        if slanted:
            canvas.text(x - 4, y, name, text_anchor="start", transform=f"rotate(-50 {x:g} {y:g})")
            overhang = max(overhang, x + 0.66 * CHARACTER * len(str(name)) + 4)
        else:
            canvas.text(x, y, name)
    for r, name in enumerate(rows):
        y = top + picture.CELL_HEIGHT * r
        canvas.text(left - 8, y + picture.CELL_HEIGHT / 2, name, text_anchor="end")
        for c, value in enumerate(values[r]):
            picture.cell(canvas, left + width * c, y, width, value)
            canvas.cells[r, c] = (left + width * c, y, width, picture.CELL_HEIGHT)
            if (r, c) in marked:
                canvas.outline(left + width * c + 1, y + 1, width - 2, picture.CELL_HEIGHT - 2)
        if r in rules_above:
            canvas.rect(0, y - 0.5, right, 1, fill=INK)
    for c in rules_before:
        canvas.rect(left + width * c - 0.5, top, 1, bottom - top, fill=INK)
    alt = f"A table with rows {brief(list(map(str, rows)))} and {len(columns)} columns."
    return canvas.picture(overhang + 3, bottom + 3, alt)


def _attention_layer(model: UHAT, index: int) -> Attention:
    if not isinstance(model, UHAT):
        raise UhatError(f"expected a UHAT, not {brief(model)}")
    if whole_number(index, "the layer's index") >= len(model.layers):
        raise UhatError(f"there is no layers[{index}]: the model has {len(model.layers)} layers")
    if not isinstance(chosen := model.layers[index], Attention):
        raise UhatError(f"layers[{index}] is {chosen}, which has no weights or scores")
    return chosen


def layer(model: UHAT, index: int) -> Picture:
    """Return a picture of the weights of `model.layers[index]`, a UHAT's attention layer.

    It shows the rows of A and B that are not zero, then C's. Raises UhatError if there is no such
    attention layer, and BudgetExceeded if it is too wide to draw.

    >>> draw.layer(declared.transformer(1), 0).alt
    'The weights of layer 1, with mask j<i and rightmost ties.'
    """
    chosen = _attention_layer(model, index)
    inputs, outputs = model.coordinates[index : index + 2]
    check_cells(len(outputs) * 2 * len(inputs), "this layer is too wide to draw")
    blank = [None] * len(inputs)
    values: list[list[object]] = []
    labels, rules = [], []
    for name, affine in (("A: query", chosen.A), ("B: key", chosen.B)):
        for k, (row, bias) in enumerate(zip(affine.matrix, affine.bias, strict=True)):
            if any(row) or bias:
                values.append([*row, *blank, bias] if name[0] == "A" else [*blank, *row, bias])
                labels.append(f"{name} {k + 1}")
        rules.append(len(labels))
    values += [[*row, bias] for row, bias in zip(chosen.C.matrix, chosen.C.bias, strict=True)]
    labels += [f"C: {name or 'padding'}" for name in outputs]
    columns = [*(f"{name or 'padding'} at {side}" for side in "ij" for name in inputs), "bias"]
    picture = _grid(values, labels, columns, (), set(rules) - {0}, (len(inputs), 2 * len(inputs)))
    alt = f"The weights of layer {index + 1}, with mask {chosen.mask} and {chosen.tie} ties."
    return picture.captioned("", alt)


def scores(model: UHAT, index: int, word: WordLike) -> Picture:
    """Return a picture of the scores that `model.layers[index]` gives on a word.

    There is a row for each i and a column for each j, and the attended positions are framed. Raises
    UhatError if the UHAT has no such attention layer, and BudgetExceeded for over 6,000 cells.

    >>> draw.scores(declared.transformer(1), 0, "1#1").alt
    "The scores of layer 1 on '1#1'. It attends to none 1 2."
    """
    chosen, tokens = _attention_layer(model, index), as_word(word, model.alphabet)
    check_cells(len(tokens) ** 2, "take a shorter word")
    vectors, length = model.vectors(tokens)[index], len(tokens)
    seen = [allowed(chosen.mask, i, length) for i in range(length)]
    values = [
        [chosen.score(u, v) if j in seen[i] else None for j, v in enumerate(vectors)]
        for i, u in enumerate(vectors)
    ]
    attended = chosen.targets(vectors)
    marked = {(i, j) for i, j in enumerate(attended) if j is not None}
    rows = [f"i={i + 1} {token}" for i, token in enumerate(tokens)]
    listed = " ".join("none" if j is None else str(j + 1) for j in attended)
    alt = f"The scores of layer {index + 1} on {brief(str(tokens))}. It attends to {listed}."
    columns = [f"{j + 1}:{token}" for j, token in enumerate(tokens)]
    return _grid(values, rows, columns, marked).captioned("", alt)


def heat_map(
    values: ArrayLike,
    rows: Iterable[object],
    columns: Iterable[object],
    *,
    marked: Collection[tuple[int, int]] = (),
    focus: int | None = None,
    top: float | None = None,
) -> Picture:
    """Return a picture of a matrix as shades, with these labels on its rows and columns.

    Blue is positive, orange with a minus sign is negative, and NaN is left blank. A value of
    magnitude `top`, by default the largest, gets the full shade. The `marked` (row, column)s are
    framed, and so is the whole column `focus`. Raises UhatError if these or the labels do not fit
    the matrix, and BudgetExceeded for over 6,000 cells.

    >>> draw.heat_map([[0.5, -1.0]], rows=["x"], columns=["a", "b"]).svg[:4]
    '<svg'
    """
    matrix, names, heads = np.asarray(values, float), list(map(str, rows)), list(map(str, columns))
    if matrix.shape != (len(names), len(heads)) or not matrix.size:
        raise UhatError(f"the values must fill {len(names)} rows of {len(heads)} columns")
    check_cells(matrix.size, "draw a part of the matrix")
    top = top or float(np.abs(np.nan_to_num(matrix)).max()) or 1.0
    left = _CHARACTER * max(map(len, names)) + 8
    width = round(max(_HEIGHT, _CHARACTER * max(map(len, heads)) + 5))

    canvas = Canvas()
    for c, head in enumerate(heads):
        canvas.text(left + width * (c + 0.5), 9, head, font_size=_FONT)
    for r, (name, row) in enumerate(zip(names, matrix.tolist(), strict=True)):
        y = 18 + _HEIGHT * r
        canvas.text(left - 6, y + _HEIGHT / 2, name, font_size=_FONT, text_anchor="end")
        for c, value in enumerate(row):
            x = round(left) + width * c
            canvas.cells[r, c] = (x, y, width, _HEIGHT)
            if np.isnan(value):
                continue
            shade = round(min(1.0, abs(value) / top), 2)
            fill = INK if shade < 0.03 else BLUE if value > 0 else ORANGE
            opacity = 0.07 if fill == INK else 0.07 + 0.83 * shade
            canvas.rect(x, y, width - 1, _HEIGHT - 1, fill=fill, opacity=opacity)
            if fill == ORANGE:
                minus = (x + width // 2 - 3, y + _HEIGHT // 2 - 1, 6, 1.5)
                canvas.rect(*minus, opacity=0.3 + 0.6 * shade)
    bottom = 18 + _HEIGHT * len(names)
    try:
        for cell in marked:
            canvas.outline(*canvas.cells[cell])
        if focus is not None:
            edge = canvas.cells[0, focus][0]
            canvas.outline(edge - 0.5, 1, width, bottom - 1, stroke_dasharray="4 3", rx=3)
    except KeyError as stray:
        raise UhatError(f"`marked` or `focus` names {stray}, outside the matrix") from None
    alt = f"A heat map with rows {brief(names)} and columns {brief(' '.join(heads))}."
    return canvas.picture(left + width * len(heads) + 3, bottom + 3, alt)
