"""A finished picture, and the canvas on which the others are drawn."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from html import escape

from uhatlib.errors import BudgetExceeded

# Both have a contrast of 3:1 or more on white and on near-black, and differ for colour-blind eyes.
BLUE, ORANGE = "#2f7fc1", "#d2690f"
INK = "currentColor"
FONT_SIZE = 13
_FAMILY = "'Source Code Pro',ui-monospace,Menlo,Consolas,monospace"
CHARACTER = 0.61 * FONT_SIZE  # the width of one, in a monospaced font

MAX_CELLS = 6_000
CELL_HEIGHT = 22
_SMALLEST_SCALE = 0.75  # on a narrow screen, a picture shrinks this far and then scrolls
_LARGEST_SCALE = 1.4

Point = tuple[float, float]
Box = tuple[float, float, float, float]


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG picture that shows itself in a notebook. `alt` describes it for screen readers."""

    _body: str
    _width: float
    _height: float
    alt: str
    caption: str = ""
    _cells: tuple[tuple[tuple[int, int], Box], ...] = ()  # where each (row, column) lies
    _fills_the_column: bool = False

    def captioned(self, caption: str, alt: str | None = None) -> "Picture":
        """Return the same picture with a caption in plain text. `alt` replaces its description.

        >>> picture = draw.grid([[1]], ["x"], ["y"]).captioned("One cell is enough.")
        >>> picture.caption
        'One cell is enough.'
        """
        return replace(self, caption=caption, alt=alt or self.alt)

    @property
    def svg(self) -> str:
        """The picture alone, as the text of an SVG file."""
        width, height = math.ceil(self._width), math.ceil(self._height)
        limits = (
            f"max-width:{width * _LARGEST_SCALE:.0f}px;min-width:{width * _SMALLEST_SCALE:.0f}px"
        )
        if self._fills_the_column:
            limits = "max-width:760px"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(self.alt)}" '
            f'viewBox="0 0 {width} {height}" style="display:block;margin:auto;width:100%;'
            f'{limits}" fill="{INK}" '
            f'font-family="{_FAMILY}" font-size="{FONT_SIZE}" '
            f'text-anchor="middle">{self._body}</svg>'
        )

    def _repr_html_(self) -> str:
        caption = f"<figcaption>{escape(self.caption)}</figcaption>" if self.caption else ""
        return (
            '<figure class="uhat-figure tex2jax_ignore mathjax_ignore" style="margin:0.5em 0">'
            f'<div style="overflow-x:auto" tabindex="0">{self.svg}</div>{caption}</figure>'
        )

    def __repr__(self) -> str:
        return f"<picture: {self.alt}>" + (f"\n{self.caption}" if self.caption else "")


class Canvas:
    """Collects SVG shapes. Keyword arguments become attributes: `fill_opacity` is fill-opacity."""

    def __init__(self) -> None:
        self._shapes: list[str] = []
        self.cells: dict[tuple[int, int], Box] = {}

    def shape(self, tag: str, content: str = "", /, **attributes: object) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{escape(_short(value))}"'
            for name, value in attributes.items()
            if value is not None
        )
        self._shapes.append(f"<{tag}{written}>{escape(content, quote=False)}</{tag}>")

    def text(self, x: float, y: float, text: object, **style: object) -> None:
        """Text centred on y, and on x unless `text_anchor` says otherwise."""
        size = style.get("font_size", FONT_SIZE)
        assert isinstance(size, (int, float))
        self.shape("text", str(text), x=x, y=y + 0.35 * size, **style)

    def rect(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        self.shape("rect", x=x, y=y, width=width, height=height, **style)

    def outline(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        self.rect(x, y, width, height, fill="none", **({"stroke": INK, "stroke_width": 2} | style))

    def polygon(self, *points: Point, **style: object) -> None:
        self.shape("polygon", points=" ".join(map(_point, points)), **style)

    def arrow(self, *points: Point, colour: str = INK, **style: object) -> None:
        """A line (2 points) or a Bézier curve (3 or 4), with its head at the last point."""
        command = {2: "L", 3: "Q", 4: "C"}[len(points)]
        path = f"M{_point(points[0])} {command}{' '.join(map(_point, points[1:]))}"
        self.shape("path", d=path, fill="none", stroke=colour, **({"stroke_width": 1.4} | style))
        (x0, y0), (x, y) = points[-2:]
        angle = math.atan2(y - y0, x - x0)
        wings = [(x - 8 * math.cos(angle + t), y - 8 * math.sin(angle + t)) for t in (-0.4, 0.4)]
        self.polygon((x, y), *wings, fill=colour, opacity=style.get("opacity"))

    def picture(self, width: float, height: float, alt: str) -> Picture:
        return Picture("".join(self._shapes), width, height, alt, _cells=tuple(self.cells.items()))


def check_cells(cells: int, advice: str) -> None:
    if cells > MAX_CELLS:
        raise BudgetExceeded(
            f"a picture is limited to {MAX_CELLS:,} cells, not {cells:,}: {advice}"
        )


def _short(value: object) -> str:
    return f"{round(value, 2) + 0.0:g}" if isinstance(value, float) else str(value)


def _point(point: Point) -> str:
    return ",".join(_short(round(float(part), 1)) for part in point)


def width_for(values: Iterable[object]) -> float:
    longest = max((len(str(value)) for value in values if value is not None), default=0)
    return max(24, CHARACTER * longest + 8)


def cell(canvas: Canvas, x: float, y: float, width: float, value: object) -> None:
    """A value in a box: blue is positive, orange negative, 0 faint, and None blank."""
    if value is None:
        return
    signed = isinstance(value, (int, float, Fraction)) and value != 0
    fill = (BLUE if value > 0 else ORANGE) if signed else INK  # type: ignore[operator]
    opacity = 0.45 if signed else 0.07
    canvas.rect(x + 1, y + 1, width - 2, CELL_HEIGHT - 2, fill=fill, opacity=opacity)
    canvas.text(x + width / 2, y + CELL_HEIGHT / 2, value, opacity=0.6 if value == 0 else None)
