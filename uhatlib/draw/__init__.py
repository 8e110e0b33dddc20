"""Pictures of traces, automata, weights and tilings.

Each is SVG that takes the page's text colour, so it reads on light and dark pages. Only `axes`
and `chart` need matplotlib.
"""

from collections.abc import Callable
from typing import Any

from uhatlib.draw.automata import automaton
from uhatlib.draw.charts import axes, chart
from uhatlib.draw.diagrams import diagram
from uhatlib.draw.grids import grid, heat_map, layer, scores
from uhatlib.draw.listings import source
from uhatlib.draw.picture import Picture
from uhatlib.draw.tilings import tile_set, tiling
from uhatlib.draw.traces import trace
from uhatlib.errors import BudgetExceeded

__all__ = [
    "Picture",
    "automaton",
    "axes",
    "chart",
    "diagram",
    "grid",
    "heat_map",
    "layer",
    "scores",
    "source",
    "tile_set",
    "tiling",
    "trace",
]


def _html_if_small(drawer: Callable[[Any], Picture], subject: object) -> str | None:
    """For a notebook's display hook. On None, the notebook shows the subject's text summary."""
    try:
        return drawer(subject)._repr_html_()
    except BudgetExceeded:
        return None
