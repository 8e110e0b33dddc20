"""Figures that a reader steps through.

A `Scene` holds named shapes. Drawing under a name that is in use replaces that shape, and `step`
takes a snapshot with its sentence. So a figure's code reads as its story does:

    @figure("one dot product", word="abb")
    def dot_product(form: Form) -> Scene:
        word = form.word(("a", "b"), limit=8)
        scene = Scene(height=120)
        for k, token in enumerate(word):
            scene.box(("token", k), 60 + 50 * k, 60, token)
        scene.step("Here is the word.")
        scene.box(("token", 0), 60, 60, word[0], colour=KEY)
        scene.step("Its first token is the key.")
        return scene

A shape that keeps its name and changes its place glides there, and a new shape fades in.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from html import escape

from uhatlib.draw.picture import BLUE, INK, ORANGE, Canvas, Picture, Point
from uhatlib.widgets import Widget
from uhatlib.widgets.form import Form
from uhatlib.widgets.panels import Shown, prose

#: A scene is shown at about 1.3 times this in the column, and at 0.7 times on a phone.
WIDTH = 520
SMALL, NORMAL, LARGE = 14, 16, 22  # type sizes; nothing smaller can be read on a phone

# Each has a contrast of 3:1 on light and on dark pages. That suits lines and tints, so text is ink.
QUERY, KEY, VALUE = ORANGE, BLUE, "#9467c9"
GOOD, BAD, GREY = "#12916a", "#d9455f", "#85888f"

_SANS = "'Source Sans 3',system-ui,sans-serif"
_MONO = "'Source Code Pro',ui-monospace,Menlo,Consolas,monospace"
_FADED = 0.3


@dataclass(frozen=True)
class Step:
    """One picture of a figure that the reader steps through, and the sentence that explains it."""

    picture: Picture
    sentence: str
    printed: bool = False  #: whether paper shows it; if no step says so, it shows the last


def stepped(steps: Sequence[Step]) -> str:
    """Every step, so that stepping needs no Python. Without a script, the printed ones show."""
    printed = [step for step in steps if step.printed] or steps[-1:]
    figures = (
        f'<figure class="uhat-step"{" data-printed" if step in printed else " hidden"} '
        f'style="margin:0">{step.picture.svg}<figcaption>{prose(step.sentence)}</figcaption></figure>'
        for step in steps
    )
    return f'<div class="uhat-steps">{"".join(figures)}</div>'


class Scene:
    """The origin is at the top left, and `x` and `y` are usually a shape's centre."""

    def __init__(self, height: float) -> None:
        self.height = height
        self.steps: list[Step] = []
        self._shapes: dict[Hashable, tuple[float, float, str]] = {}
        self._faded: set[Hashable] = set()

    def step(self, sentence: str, *, printed: bool = False) -> None:
        """Take a snapshot. `Backticks` mark code, and paper gets the `printed` steps."""
        self.steps.append(Step(self.picture(sentence.replace("`", "")), sentence, printed))

    def picture(self, alt: str) -> Picture:
        """The scene as it stands. By itself, this is a figure without steps."""
        groups = (
            f'<g data-name="{escape(str(name))}" style="transform:translate({x:.1f}px,{y:.1f}px)'
            f'{f";opacity:{_FADED}" if name in self._faded else ""}">{body}</g>'
            for name, (x, y, body) in self._shapes.items()
        )
        return Picture("".join(groups), WIDTH, self.height, alt, _fills_the_column=True)

    def draw(self, name: Hashable, x: float, y: float, canvas: Canvas) -> None:
        """Any shapes at all, drawn round the canvas's origin."""
        self._shapes[name] = (x, y, canvas.picture(0, 0, "")._body)
        self._faded.discard(name)

    def move(self, name: Hashable, x: float, y: float) -> None:
        self._shapes[name] = (x, y, self._shapes[name][2])

    def remove(self, *names: Hashable) -> None:
        """The name "score" also stands for ("score", 0), ("score", 1) and so on."""
        for name in self._matching(names):
            del self._shapes[name]

    def fade(self, *names: Hashable) -> None:
        """Push these into the background, and bring any others back."""
        self._faded = set(self._matching(names))

    def _matching(self, names: Sequence[Hashable]) -> list[Hashable]:
        return [n for n in self._shapes if n in names or (isinstance(n, tuple) and n[0] in names)]

    def text(
        self,
        name: Hashable,
        x: float,
        y: float,
        text: object,
        *,
        size: float = NORMAL,
        align: str = "middle",
        bold: bool = False,
        code: bool = False,
        muted: bool = False,
    ) -> None:
        """`align` says whether x is the "start", "middle" or "end". Lines go down from y."""
        canvas = Canvas()
        for k, line in enumerate(str(text).split("\n")):
            style = _type(size, bold, code) | {"fill_opacity": 0.72 if muted else None}
            canvas.text(0, 1.25 * size * k, line, text_anchor=align, **style)
        self.draw(name, x, y, canvas)

    def box(
        self,
        name: Hashable,
        x: float,
        y: float,
        text: object = "",
        *,
        width: float = 38,
        height: float = 34,
        colour: str | None = GREY,
        strong: bool = False,
        size: float = NORMAL,
        code: bool = True,
        radius: float = 6,
    ) -> None:
        """A token, a number or a region. `strong` picks it out; with no colour it is dashed.

        For a circle, such as an automaton's state, give a radius of half the width and height.
        """
        canvas = Canvas()
        tint = 0 if colour is None else 0.34 if strong else 0.1 if colour == GREY else 0.16
        canvas.rect(
            *(-width / 2, -height / 2, width, height),
            rx=radius,
            fill=colour or GREY,
            fill_opacity=tint,
            stroke_width=2.2 if strong else 1,
            stroke=colour or GREY,
            stroke_dasharray=None if colour else "4 3",
        )
        lines = str(text).splitlines()
        for k, line in enumerate(lines):
            canvas.text(
                0, 1.2 * size * (k - (len(lines) - 1) / 2), line, **_type(size, strong, code)
            )
        self.draw(name, x, y, canvas)

    def bar(
        self, name: Hashable, x: float, y: float, width: float, height: float, colour: str
    ) -> None:
        """A solid rectangle, with its top left corner at x and y."""
        canvas = Canvas()
        canvas.rect(0, 0, width, height, fill=colour, rx=min(2, width / 2, height / 2))
        self.draw(name, x, y, canvas)

    def line(
        self, name: Hashable, *points: Point, colour: str = GREY, dashed: bool = False
    ) -> None:
        canvas = Canvas()
        canvas.shape(
            "polyline",
            points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points),
            fill="none",
            stroke=colour,
            stroke_width=1 if colour == GREY else 2,
            stroke_dasharray="5 4" if dashed else None,
        )
        self.draw(name, 0, 0, canvas)

    def arrow(
        self, name: Hashable, start: Point, end: Point, *, bend: float = 0, colour: str = INK
    ) -> None:
        """Its middle bows out by `bend`: upwards if that is positive, or else to the right."""
        (x0, y0), (x1, y1) = start, end
        length = math.dist(start, end) or 1
        across = (y1 - y0) / length, (x0 - x1) / length
        side = -1 if across[1] > 0 or (across[1] == 0 and across[0] < 0) else 1
        control = (
            (x0 + x1) / 2 + 2 * bend * side * across[0],
            (y0 + y1) / 2 + 2 * bend * side * across[1],
        )
        canvas = Canvas()
        canvas.arrow(start, control, end, colour=colour, stroke_width=1.8)
        self.draw(name, 0, 0, canvas)

    def bracket(
        self, name: Hashable, left: float, right: float, y: float, text: str, colour: str = GREY
    ) -> None:
        """A bracket that lies under a stretch of the picture, with its label beneath."""
        canvas, half = Canvas(), (right - left) / 2
        path = f"M{-half:.1f},-6 V0 H{half:.1f} V-6"
        canvas.shape("path", d=path, fill="none", stroke=colour, stroke_width=1.6)
        canvas.text(0, 14, text, **_type(SMALL, False, False))
        self.draw(name, left + half, y, canvas)


def _type(size: float, bold: bool, code: bool) -> dict[str, object]:
    family = _MONO if code else _SANS
    return {"font_size": size, "font_family": family, "font_weight": 600 if bold else None}


def signed(number: object) -> str:
    """With a true minus sign, which is easier to see than a hyphen."""
    return str(number).replace("-", "−")


def spread(count: int, left: float = 0, right: float = WIDTH, gap: float = 48) -> list[float]:
    """The centres of so many things in a row: `gap` apart if there is room, and centred."""
    gap = min(gap, (right - left) / max(count, 1))
    return [(left + right) / 2 + gap * (k - (count - 1) / 2) for k in range(count)]


@dataclass(frozen=True)
class Figure:
    """Call it to end a cell. Keyword arguments replace the texts that its boxes start with."""

    story: Callable[[Form], Scene]
    title: str
    texts: dict[str, str]

    def view(self, form: Form) -> Shown:
        return Shown("", [stepped(self.story(form).steps)])

    def __call__(self, **texts: str) -> Widget:
        name = f"{self.story.__module__}:{self.story.__name__}.view"
        return Widget(name, self.title, self.texts | texts)


def figure(title: str, **texts: str) -> Callable[[Callable[[Form], Scene]], Figure]:
    """Make a stepped figure of a function. `texts` fill the boxes that it asks its form for."""
    return lambda story: Figure(story, title, texts)
