"""A run as a grid with a row for each name: a whole trace, or the vectors around one layer."""

import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence

from uhatlib._support.argument_checks import as_tuple
from uhatlib.draw import picture
from uhatlib.draw.picture import CHARACTER, ORANGE, Canvas, Picture, check_cells
from uhatlib.errors import UhatError, brief
from uhatlib.trace import Row, Trace
from uhatlib.words import Word

_LABEL_WIDTH, _LINE = 26, 15
_HEADER, _ARROW_ROOM = 40, 26
_NAME_WIDTH, _HEADINGS, _CELL, _GAP = 22, 36.0, 40, 34  # of `residual`

Named = Mapping[str, object]  # a vector, by its coordinates' names


def trace(
    run: Trace,
    rows: Iterable[str] | None = None,
    *,
    arrows: Iterable[str] | None = None,
    focus: int | None = None,
    span: range | None = None,
    marked: Collection[tuple[str, int]] = (),
) -> Picture:
    """Return a picture of a trace: the named `rows`, or all, at the positions in `span`, or all.

    An arrow leads from a position to the one that it looked at. `arrows` names the rows that get
    them; by default all do, in a small picture. With `focus`, only that position's arrows show.
    Each (name, position) in `marked` is ringed. Positions count from 0. Raises UhatError for an
    unknown row or position, and BudgetExceeded for over 6,000 cells.

    >>> run = ltl.parse("X b", alphabet="ab").trace("abb")
    >>> draw.trace(run, ["b", "X b"], focus=0).svg[:4]
    '<svg'
    """
    if not isinstance(run, Trace):
        raise UhatError(f"expected a trace, as from model.trace(word), not {brief(run)}")
    shown = run.rows if rows is None else tuple(map(run.row, as_tuple(rows, "`rows`")))
    marked = {(run.row(name).name, i) for name, i in marked}
    last = len(run.word) - 1
    span = range(len(run.word)) if span is None else span
    if span.step != 1 or span.start < 0 or span.stop > len(run.word):
        raise UhatError(f"{span} is not a stretch of the word's positions, 0 to {last}")
    if focus is not None and focus not in span:
        raise UhatError(f"the focus {brief(focus)} is not among the positions shown, {span}")
    check_cells(len(shown) * len(span), "choose `rows` or a `span`")
    # The rows that one layer writes share its arrows, so the first of them shows them for all.
    first_of_head = {row.layer or row.name: row for row in shown[::-1] if row.targets is not None}
    looking = list(first_of_head.values())
    if arrows is not None:
        looking = list(map(run.row, as_tuple(arrows, "`arrows`")))
    elif focus is None and (len(looking) > 6 or len(span) > 40):
        looking = []

    word = Word(run.word[span.start : span.stop])
    labels = [textwrap.wrap(row.name, _LABEL_WIDTH) or [""] for row in shown]
    tagged = rows is None and any(row.layer is not None for row in shown)
    left = CHARACTER * max((len(line) for lines in labels for line in lines), default=0)
    left += 12 + (52 if tagged else 0)
    width = picture.width_for([*word, *(row.values[i] for row in shown for i in span)])
    width = max(width, 6.2 * len(str(span.stop)) + 5)
    x_of = {i: left + width * k for k, i in enumerate(span)}

    canvas, y = Canvas(), float(_HEADER)
    for i in span:
        canvas.text(x_of[i] + width / 2, 8, i + 1, font_size=10, opacity=0.7)
        canvas.text(x_of[i] + width / 2, 26, run.word[i], font_weight="bold")
    for index, (row, lines) in enumerate(zip(shown, labels, strict=True)):
        if row.targets is not None and row in looking:
            y += _ARROW_ROOM
            _arrows(canvas, row, span if focus is None else [focus], x_of, width, y)
        middle = y + picture.CELL_HEIGHT / 2
        for k, line in enumerate(lines):
            canvas.text(left - 8, middle + k * _LINE, line, text_anchor="end")
        if tagged and row.layer is not None and (not index or shown[index - 1].layer != row.layer):
            tag = f"layer {row.layer}" if row.layer else "input"
            canvas.text(0, middle, tag, text_anchor="start", font_size=10, opacity=0.7)
        for i in span:
            picture.cell(canvas, x_of[i], y, width, row.values[i])
            box = canvas.cells[index, i] = (x_of[i], y, width, picture.CELL_HEIGHT)
            if (row.name, i) in marked:
                canvas.outline(*box, stroke=ORANGE, stroke_width=3, rx=6)
        read_at = 0 if run.at == "first" else last
        if row is run.rows[-1] and read_at in span:
            canvas.outline(x_of[read_at] + 1, y + 1, width - 2, picture.CELL_HEIGHT - 2)
        y += max(picture.CELL_HEIGHT, len(lines) * _LINE + 4)
    if focus is not None:
        canvas.outline(x_of[focus], 1, width, y, stroke=ORANGE, stroke_dasharray="4 3", rx=3)

    right = left + width * len(span)
    verdict = "accepted" if run.accepted else "rejected"
    if any(row is run.rows[-1] for row in shown):
        x, anchor = (left, "start") if run.at == "first" else (max(right, 66), "end")
        canvas.text(x, y + 12, verdict, text_anchor=anchor, font_weight="bold")
        y, right = y + 20, max(right, x + 66 * (run.at == "first"))
    alt = f"A grid of {len(shown)} rows on {brief(str(word))}, which is {verdict}."
    if shown and len(span) <= 40:
        alt += f" Row {shown[-1].name} reads {' '.join(str(shown[-1].values[i]) for i in span)}."
    return canvas.picture(right + 3, y + 4, alt)


def _arrows(
    canvas: Canvas, row: Row, sources: Iterable[int], x_of: dict[int, float], width: float, y: float
) -> None:
    assert row.targets is not None
    first, last = min(x_of), max(x_of)
    for i in sources:
        if (j := row.targets[i]) is None:
            continue
        lean = 4 if j > i else -4
        start = x_of[i] + width / 2 + lean
        end = x_of[min(max(j, first), last)] + width / 2 - lean
        top = y - min(_ARROW_ROOM * 1.2, 14 + 0.12 * abs(end - start))
        if j in x_of:
            canvas.arrow((start, y), (start, top), (end, top), (end, y), colour=ORANGE)
        else:  # the target lies outside the span: leave by the side
            edge = x_of[first] - 4 if j < first else x_of[last] + width
            canvas.arrow((start, y), (start, y - 16), (edge, y - 16), colour=ORANGE)


def residual(
    columns: Sequence[tuple[str, str, Named]], written: str, read: Sequence[tuple[int, str]]
) -> Picture:
    """A column for each vector, under two lines of heading. The last column is the output.

    Its coordinate `written` is ringed. So is each (column, name) in `read`, with an arrow from it.
    A vector that lacks a coordinate is blank there.
    """
    names = list(dict.fromkeys(name for *_, vector in columns for name in vector if name))
    check_cells(len(names) * len(columns), "these vectors are too long to draw")
    labels = {name: textwrap.wrap(name, _NAME_WIDTH) for name in names}
    left = CHARACTER * max(len(line) for lines in labels.values() for line in lines) + 14
    x_of = [left + c * (_CELL + _GAP) for c in range(len(columns))]

    canvas, y_of, y = Canvas(), {}, _HEADINGS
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
        box = (x_of[c], y_of[name], _CELL, picture.CELL_HEIGHT)
        canvas.outline(*box, stroke=ORANGE, stroke_width=3, rx=6)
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
