"""What a view shows. All HTML is made here or by `draw`, and all text in it is escaped."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Literal

from uhatlib.draw.picture import Canvas, Picture
from uhatlib.errors import BudgetExceeded

Outcome = Literal["equal", "different", "undecided"]


@dataclass(frozen=True)
class Shown:
    """One or two sentences that answer the widget's question, and panels of HTML under them."""

    summary: str
    panels: Sequence[str]
    #: the values that the summary is written from, for tests; no frame holds them
    facts: Mapping[str, object] = field(default_factory=dict)
    outcome: Outcome | None = None  #: of a comparison; the summary then stands out as a banner


def prose(text: str) -> str:
    """Text as HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def banner(outcome: Outcome | None, text: str) -> str:
    """Prose, marked as the outcome of a comparison if it is one. The style sheet adds a sign."""
    if outcome is None:
        return prose(text)
    return f'<span class="uhat-banner" data-outcome="{outcome}">{prose(text)}</span>'


def verdict(accepted: bool) -> str:
    return "accepts" if accepted else "rejects"


def series(items: Sequence[object]) -> str:
    """One item or more, as in "1, 2 and 3"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def positions(places: Sequence[int]) -> str:
    """Indices from 0, as a reader counts them: "positions 1, 2 and 3"."""
    numbers = [i + 1 for i in places]
    return f"position{'s' if numbers[1:] else ''} {series(numbers)}" if numbers else "no position"


def _panel(title: str, body: str, width: float | None = None) -> str:
    """Panels stand side by side where their widths allow. One with no width takes a whole row."""
    basis = "100%" if width is None else f"{round(width)}px"
    heading = f'<div class="uhat-title">{prose(title)}</div>' if title else ""
    return f'<div class="uhat-panel" style="flex-basis:{basis}">{heading}{body}</div>'


def picture(drawing: Picture, title: str = "") -> str:
    return _panel(title, drawing._repr_html_(), max(220, 0.85 * drawing._width))


def note(text: str, title: str = "") -> str:
    return _panel(title, f"<p>{prose(text)}</p>")


def code(text: str, title: str = "") -> str:
    return _panel(title, f"<pre>{escape(text)}</pre>")


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", marked: int = -1
) -> str:
    """Cells are prose. The row of index `marked` is picked out."""
    head = "".join(f"<th>{prose(cell)}</th>" for cell in header)
    body = "".join(
        ('<tr class="uhat-marked">' if k == marked else "<tr>")
        + "".join(f"<td>{prose(str(cell))}</td>" for cell in row)
        + "</tr>"
        for k, row in enumerate(rows)
    )
    return _panel(title, f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>", 300)


def if_small(title: str, make: Callable[[], str]) -> str:
    """A panel, or in its place a note that it is too large. The rest of the view still shows."""
    try:
        return make()
    except BudgetExceeded as refusal:
        return note(f"Too large to show here: {cause(refusal)}.", title)


def cause(refusal: Exception) -> str:
    """The message without its advice to pass a budget, which a widget's reader cannot follow."""
    return str(refusal).partition(". Pass budget=")[0].rstrip(".")


def clickable(drawing: Picture, sets: Callable[[int, int], Mapping[str, int]]) -> Picture:
    """A click on the cell at (row, column) sets these sliders and choices."""
    canvas = Canvas()
    for (row, column), box in drawing._cells:
        canvas.rect(*box, fill="transparent", data_set=json.dumps(sets(row, column)))
    return replace(drawing, _body=drawing._body + canvas.picture(0, 0, "")._body)
