"""A small DFA as a diagram, laid out left to right by distance from the start."""

import math
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import State
from uhatlib.draw.picture import BLUE, CHARACTER, INK, Canvas, Picture, Point
from uhatlib.errors import BudgetExceeded, UhatError, brief

MAX_STATES = 32
_BENDS = (0, 22, -22, 44, -44, 70, -70, 100, -100, 140, -140)
_LABEL_STOPS = (0.5, 0.35, 0.65, 0.2, 0.8)  # shares of the way along an arrow

Edge = tuple[State, State]


def automaton(dfa: DFA, *, marked: Collection[State] = (), sink: bool = True) -> Picture:
    """Return a picture of a DFA, with the `marked` states filled.

    `sink=False` leaves out a rejecting sink. Raises UhatError for another kind of model or an
    unknown state, and BudgetExceeded for over 32 states.

    >>> draw.automaton(gallery.parity().model, marked=["odd"]).svg[:4]
    '<svg'
    """
    if not isinstance(dfa, DFA):
        raise UhatError(f"expected a DFA, as from translate.to_dfa, not {brief(dfa)}")
    if dfa.num_states > MAX_STATES:
        raise BudgetExceeded(f"diagrams are limited to {MAX_STATES} states, not {dfa.num_states:,}")
    if unknown := [state for state in marked if state not in dfa.states]:
        raise UhatError(f"the DFA has no state {brief(unknown[0])}")
    moves = dfa.transitions
    sinks = [s for s in dfa.states[1:] if set(moves[s].values()) == {s} and s not in dfa.accepting]
    tokens: dict[Edge, list[str]] = defaultdict(list)
    for state, row in moves.items():
        for token, target in row.items():
            if sink or target not in sinks:
                tokens[state, target].append(token)
    radius = max(16, CHARACTER * max(len(str(state)) for state in dfa.states) / 2 + 8)
    place = _layout(dfa, sinks, 2 * radius + 58)
    place = {state: point for state, point in place.items() if sink or state not in sinks}

    curves: dict[Edge, list[Point]] = {}
    for source, target in tokens:
        if source != target:
            others = [point for state, point in place.items() if state not in (source, target)]
            two_way = (target, source) in tokens
            curves[source, target] = _curve(place[source], place[target], radius, others, two_way)
    taken = [(-radius - 20, 0), *(_along(c, t / 10) for c in curves.values() for t in range(11))]
    for state in place:
        if (state, state) in tokens:
            curves[state, state] = _loop(place[state], radius, taken)
    texts = {edge: ",".join(read) for edge, read in tokens.items()}
    labels = _place_labels(curves, texts, place, radius)

    # Everything so far is placed round the origin; shift it on to the canvas.
    extent = [(x + d, y + d) for x, y in place.values() for d in (-radius - 3, radius + 3)]
    for edge, (x, y) in labels.items():
        half = CHARACTER * len(texts[edge]) / 2 + 3
        extent += [(x - half, y - 10), (x + half, y + 10)]
    xs, ys = zip(*extent, (-radius - 26, 0), strict=True)

    def shifted(point: Point) -> Point:
        return point[0] - min(xs), point[1] - min(ys)

    canvas = Canvas()
    canvas.arrow(shifted((-radius - 24, 0)), shifted((-radius, 0)))
    for edge, curve in curves.items():
        faint = {"opacity": 0.55, "stroke_dasharray": "4 3"} if edge[1] in sinks else {}
        canvas.arrow(*map(shifted, curve), colour=INK, **faint)
        canvas.text(*shifted(labels[edge]), texts[edge])
    for state, point in place.items():
        x, y = shifted(point)
        fill, width = (BLUE, 3) if state in marked else ("none", 1.4)
        rim = {"cx": x, "cy": y, "stroke": INK}
        canvas.shape("circle", r=radius, fill=fill, fill_opacity=0.45, stroke_width=width, **rim)
        if state in dfa.accepting:
            canvas.shape("circle", r=radius - 4, fill="none", **rim)
        canvas.text(x, y, state)
    steps = "; ".join(f"{s} to {t} on {', '.join(read)}" for (s, t), read in tokens.items())
    accepting = ", ".join(map(str, dfa.accepting)) or "none"
    alt = f"A DFA that starts in {dfa.start}. Accepting: {accepting}. Moves: {steps}."
    return canvas.picture(max(xs) - min(xs), max(ys) - min(ys), alt)


def _layout(dfa: DFA, sinks: list[State], gap: float) -> dict[State, Point]:
    moves, depth = dfa.transitions, {dfa.start: 0}
    queue = [dfa.start]
    for state in queue:
        for target in moves[state].values():
            if target not in depth and target not in sinks:
                depth[target] = depth[state] + 1
                queue.append(target)
    unreached = [state for state in dfa.states if state not in depth and state not in sinks]
    depth |= dict.fromkeys(unreached, max(depth.values()) + 1)
    place: dict[State, Point] = {}
    for level in range(max(depth.values()) + 1):
        column = [state for state in depth if depth[state] == level]
        for k, state in enumerate(column):
            place[state] = (level * gap, (k - (len(column) - 1) / 2) * gap)
    right = max(depth.values()) * gap
    if any(y for _, y in place.values()):
        return place | {state: (right + gap, k * gap) for k, state in enumerate(sinks)}
    return place | {state: (right / 2 + k * gap, gap) for k, state in enumerate(sinks)}


def _loop(centre: Point, radius: float, taken: list[Point]) -> list[Point]:
    """A loop on the side of the state that has most room; with room all round, on top."""

    def at(degrees: float, distance: float) -> Point:
        angle = math.radians(degrees)
        return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)

    def room(degrees: float) -> float:
        return min([30, *(math.dist(at(degrees, radius + 22), point) for point in taken)])

    side, far = max((-90, 90, 0, -45, 45, -135, 135, 180), key=room), radius + 34
    return [at(side - 30, radius), at(side - 24, far), at(side + 24, far), at(side + 30, radius)]


def _curve(start: Point, end: Point, r: float, others: list[Point], two_way: bool) -> list[Point]:
    """The straightest arc that keeps clear of the other states, which have the radius r."""
    length = math.dist(start, end)
    normal = ((end[1] - start[1]) / length, (start[0] - end[0]) / length)

    def arc(bend: float) -> list[Point]:
        x, y = ((start[k] + end[k]) / 2 + bend * normal[k] for k in (0, 1))
        tail, tip = (_between(p, (x, y), r / math.dist(p, (x, y))) for p in (start, end))
        return [tail, (x, y), tip]

    def clearance(curve: list[Point]) -> float:
        points = [_along(curve, t / 20) for t in range(21)]
        return min([r + 12, *(math.dist(point, other) for point in points for other in others)])

    # Two opposite arrows each keep to their own side.
    return max((arc(bend) for bend in _BENDS if bend > 0 or not two_way), key=clearance)


def _between(p: Point, q: Point, share: float) -> Point:
    return p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])


def _along(curve: list[Point], t: float) -> Point:
    while len(curve) > 1:
        curve = [_between(p, q, t) for p, q in pairwise(curve)]
    return curve[0]


def _place_labels(
    curves: dict[Edge, list[Point]], texts: dict[Edge, str], states: dict[State, Point], r: float
) -> dict[Edge, Point]:
    """Each label at the middle of its arrow, or along it if something else is there."""
    # Obstacles are boxes: a centre, half the width and height, and what it costs to cover one.
    dots = [(*_along(c, t / 16), 1, 1, 1) for c in curves.values() for t in range(17)]
    boxes = np.array([*dots, *((x, y, r, r, 20) for x, y in states.values())], float)
    labels = {}
    for edge, curve in curves.items():
        half = np.array([CHARACTER * len(texts[edge]) / 2, 6])
        stops = _LABEL_STOPS if edge[0] != edge[1] else _LABEL_STOPS[:1]
        points = [_label_point(curve, texts[edge], stop) for stop in stops]
        covered = [(abs(boxes[:, :2] - p) < boxes[:, 2:4] + half).all(1) for p in points]
        labels[edge] = points[int(np.argmin([boxes[hit, 4].sum() for hit in covered]))]
        boxes = np.vstack([boxes, [*labels[edge], *(half + 2), 100]])
    return labels


def _label_point(curve: list[Point], label: str, stop: float) -> Point:
    """Beside a point of the curve, on its outer side."""
    (x0, y0), (x1, y1), (x, y) = curve[0], curve[-1], _along(curve, stop)
    length = math.dist(curve[0], curve[-1])
    nx, ny = (y1 - y0) / length, (x0 - x1) / length
    side = -1 if nx * (x - (x0 + x1) / 2) + ny * (y - (y0 + y1) / 2) < -0.01 else 1
    return x + side * nx * (CHARACTER * len(label) / 2 + 5), y + side * ny * 10
