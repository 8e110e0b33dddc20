"""Vectors before and after a layer, side by side, with arrows into one coordinate."""

import textwrap
from collections.abc import Mapping, Sequence

from uhatlib.draw import picture
from uhatlib.draw.picture import CHARACTER, ORANGE, Canvas, Picture, check_cells

Named = Mapping[str, object]  # a vector, by its coordinates' names

_LABEL_WIDTH, _LINE, _HEADER = 22, 15, 36
_CELL, _GAP = 40, 34


def residual(
    columns: Sequence[tuple[str, str, Named]], written: str, read: Sequence[tuple[int, str]]
) -> Picture:
    """A column for each vector, under two lines of heading. The last column is the output.

    Its coordinate `written` is ringed. So is each (column, name) in `read`, with an arrow from it.
    A vector that lacks a coordinate is blank there.
    """
    names = list(dict.fromkeys(name for *_, vector in columns for name in vector if name))
    check_cells(len(names) * len(columns), "these vectors are too long to draw")
    labels = {name: textwrap.wrap(name, _LABEL_WIDTH) for name in names}
    left = CHARACTER * max(len(line) for lines in labels.values() for line in lines) + 14
    x_of = [left + c * (_CELL + _GAP) for c in range(len(columns))]

    canvas, y_of, y = Canvas(), {}, float(_HEADER)
    for x, (when, where, _) in zip(x_of, columns, strict=True):
        canvas.text(x + _CELL / 2, 8, when, font_size=11, opacity=0.7)
        canvas.text(x + _CELL / 2, 24, where, font_weight="bold")
    for name, lines in labels.items():
        y_of[name] = y
        for k, line in enumerate(lines):
            canvas.text(left - 8, y + picture.CELL_HEIGHT / 2 + k * _LINE, line, text_anchor="end")
        for x, (*_, vector) in zip(x_of, columns, strict=True):
            picture.cell(canvas, x, y, _CELL, vector.get(name))
        y += max(picture.CELL_HEIGHT, len(lines) * _LINE + 4)

    for c, name in (*read, (-1, written)):
        canvas.outline(
            x_of[c], y_of[name], _CELL, picture.CELL_HEIGHT, stroke=ORANGE, stroke_width=3, rx=6
        )
    end = (x_of[-1] - 2, y_of[written] + picture.CELL_HEIGHT / 2)
    for c, name in read:
        # Bend towards the written row, which is blank in the columns that the arrow passes.
        x, start = x_of[c] + _CELL, y_of[name] + picture.CELL_HEIGHT / 2
        canvas.arrow((x, start), (x + _GAP, start), (x - 4, end[1]), end, colour=ORANGE)
    described = (
        f"{when} {where}: " + ", ".join(f"{name} is {value}" for name, value in vector.items())
        for when, where, vector in columns
    )
    return canvas.picture(x_of[-1] + _CELL + 14, y + 4, f"Vectors. {'; '.join(described)}.")
