"""A parabola that finds a position, the check of a copy, and how far an ALiBi head can see."""

from fractions import Fraction

from uhatbook.figures.scene import (
    BAD,
    GOOD,
    GREY,
    KEY,
    QUERY,
    SMALL,
    VALUE,
    WIDTH,
    Scene,
    figure,
    signed,
    spread,
)
from uhatlib import decoder
from uhatlib.widgets.form import Form

WORD = "abb#abb"
REWARD = 2  # what the ALiBi head's dot product gives to a b
SLOPES = (Fraction(1), Fraction(1, 2), Fraction(1, 3), Fraction(1, 4))


@figure("a head fetches position t")
def fetching(form: Form) -> Scene:
    positions = range(1, len(WORD) + 1)
    t = positions[form.slider("t", "The target, t =", positions, default=2)]
    scene = Scene(height=330)
    xs = dict(zip(positions, spread(len(WORD), 76, gap=62), strict=True))

    def label(name: str, y: float, text: str) -> None:
        scene.text(("label", name), 2, y, text, align="start", muted=True)

    def plot(scores: dict[int, int]) -> None:
        low, high = min(scores.values()), max(scores.values())
        ys = {j: 186 - 124 * (score - low) / (high - low) for j, score in scores.items()}
        for j in positions:
            if j > 1:  # the curve stops short of the boxes, which are translucent
                scene.line(("curve", j), (xs[j - 1] + 22, ys[j - 1]), (xs[j] - 22, ys[j]))
            best = scores[j] == high
            colour = QUERY if best else GREY
            text = signed(scores[j])
            scene.box(("score", j), xs[j], ys[j], text, width=44, colour=colour, strong=best)

    for name, y in (("score", 124), ("key", 230), ("token", 272), ("position", 308)):
        label(name, y, name)
    for j, token in zip(positions, WORD, strict=True):
        scene.box(("token", j), xs[j], 272, token)
        scene.text(("position", j), xs[j], 308, j, bold=j == t)
        scene.box(("key", j), xs[j], 230, width=58, colour=None)
        scene.box(("score", j), xs[j], 124, width=44, colour=None)
    scene.text("rule", WIDTH / 2, 18, f"Which scores lead to position {t}?", bold=True)
    scene.step(f"The last position wants the token at position {t}, whatever that token is.")

    for j in positions:
        scene.box(("key", j), xs[j], 230, j, width=58, colour=KEY, size=SMALL)
    plot({j: 2 * t * j for j in positions})
    scene.text("rule", WIDTH / 2, 18, f"query {2 * t}, so the score is {2 * t}j", bold=True)
    scene.step(
        "With only j as the key, the scores lie on a straight line, so an end always wins.",
        printed=True,
    )

    for j in positions:
        scene.box(("key", j), xs[j], 230, f"{j},{j * j}", width=58, colour=KEY, size=SMALL)
    scene.step("We add j² to each key, as a second coordinate.")

    plot({j: 2 * t * j - j * j for j in positions})
    rule = f"query ({2 * t}, −1), so the score is {2 * t}j − j²"
    scene.text("rule", WIDTH / 2, 18, rule, bold=True)
    scene.step(f"Subtracting j² bends the line into a parabola, whose peak is at j = {t}.")

    scene.box(("token", t), xs[t], 272, WORD[t - 1], colour=VALUE, strong=True)
    scene.arrow("attends", (xs[t], 82), (xs[t], 210), colour=QUERY)
    scene.step(f"The head attends to position {t} and fetches `{WORD[t - 1]}`.", printed=True)
    return scene


@figure("three heads check a copy", word=WORD)
def copying(form: Form) -> Scene:
    word = form.word(("a", "b", "#"), limit=11)
    model = decoder.copy()
    run = model.trace(word)
    xs = spread(len(word), 70, gap=58)
    rows = {"position": 84, "token": 116, "m": 160, "t = i − m": 200, "fetched": 240, "bad": 280}
    scene = Scene(height=350)
    after = [k for k in range(len(word)) if run["after"][k]]
    m, seen = int(run["m"][-1]), run["seen"][-1]

    def cell(row: str, k: int, text: object, colour: str | None, strong: bool = False) -> None:
        scene.box((row, k), xs[k], rows[row], text, width=36, colour=colour, strong=strong)

    def arc(source: int, target: int, colour: str) -> None:
        bend = min(52, 12 + 9 * (source - target))
        scene.arrow(("arc", source), (xs[source], 68), (xs[target], 68), bend=bend, colour=colour)

    def read(k: int) -> None:
        target = run.heads["read"][k].attended[0] - 1
        arc(k, target, VALUE)
        cell("fetched", k, word[target], VALUE)

    for row, y in rows.items():
        scene.text(("label", row), 2, y, row, align="start", muted=True, size=SMALL)
    for k, token in enumerate(word):
        scene.text(("position", k), xs[k], rows["position"], k + 1)
        cell("token", k, token, KEY if seen and k + 1 == m else GREY)
    for k in after:
        for row in list(rows)[2:]:
            cell(row, k, "", None)
    scene.box("verdict", WIDTH / 2, 328, "Is it a copy?", width=440, colour=None, code=False)
    scene.step(f"We have to decide whether `{''.join(word)}` has the form u#u.")

    for k in after:
        arc(k, m - 1, KEY)
        cell("m", k, m, KEY)
    scene.step(
        f"The first head finds the first `#`, and fetches its position, m = {m}."
        if seen
        else "The first head looks for a `#`, and there is none."
    )

    scene.remove("arc")
    for k in after:
        cell("t = i − m", k, run["t"][k], QUERY)
    scene.step(
        f"Each position after the `#` subtracts {m} from its own position, to get its target t."
        if after
        else "No position comes after a `#`, so there are no tokens to compare."
    )

    if after:
        for k in after:
            read(k)
        scene.step("The second head fetches the token at each target.", printed=True)
        for k in after:
            cell("bad", k, run["bad"][k], BAD if run["bad"][k] else GOOD)
        scene.step("A position is bad if it fetched a letter that differs from its own token.")

    errors = [k for k in after if run["bad"][k]]
    if errors:
        scene.remove("arc")
        cell("bad", errors[-1], 1, BAD, strong=True)
    found = f"position {errors[-1] + 1} is bad" if errors else "no position is bad"
    scene.box("verdict", WIDTH / 2, 328, found, width=440, code=False)
    scene.step(f"The third head searches for a bad position, and reports that {found}.")

    accepted = model.accepts(word)
    lengths = f"lengths {m - 1} and {len(word) - m}" if seen else "no #"
    verdict = "accept" if accepted else "reject"
    text, colour = f"{found}; {lengths}: {verdict}", GOOD if accepted else BAD
    scene.box("verdict", WIDTH / 2, 328, text, width=440, colour=colour, code=False, strong=True)
    scene.step(
        f"The last position also asks for a `#` with equally long sides, and it {verdict}s.",
        printed=True,
    )
    return scene


def alibi_scores(slope: Fraction, distance: int, reward: int = REWARD) -> dict[int, Fraction]:
    """The score at each distance back, when the only b is so far away."""
    return {d: reward * (d == distance) - slope * d for d in range(1, max(11, distance + 1))}


@figure("how far a hard ALiBi head can see")
def window(form: Form) -> Scene:
    slope = SLOPES[form.slider("slope", "The slope, s =", SLOPES, default=1)]
    xs = dict(zip(range(10, -1, -1), spread(11, 64, gap=42), strict=True))
    tie = int(1 + REWARD / slope)
    unit = 140 / (REWARD + 9 * float(slope))
    zero = round(26 + unit * REWARD)
    scene = Scene(height=290)
    for name, y in (("score", zero), ("token", 214), ("distance", 246)):
        scene.text(("label", name), 2, y, name, align="start", muted=True, size=SMALL)
    scene.line("zero", (64, zero), (xs[1] + 20, zero))
    for d, x in xs.items():
        scene.text(("distance", d), x, 246, d)
    scene.box("asks", xs[0], 214, "a", width=36, colour=QUERY, strong=True)

    def show(distance: int) -> None:
        scores = alibi_scores(slope, distance)
        best = max(scores, key=lambda d: (scores[d], -d))
        for d, score in scores.items():
            top, height = zero - unit * max(float(score), 0), max(2, unit * float(abs(score)))
            colour = KEY if d == distance else GREY
            scene.bar(("bar", d), xs[d] - 13, top, 26, height, colour)
            scene.box(("token", d), xs[d], 214, "ab"[d == distance], width=36, colour=colour)
        scene.arrow("attends", (xs[0], 260), (xs[best], 260), bend=-16, colour=QUERY)
        text = f"b scores {signed(scores[distance])}; the previous token scores {signed(-slope)}"
        scene.text("rule", WIDTH / 2, 12, text, bold=True)

    show(2)
    scene.step(f"A `b` earns {REWARD} points, and each step back costs {slope}, so this `b` wins.")
    if tie - 1 > 2:
        show(tie - 1)
        scene.step(f"At distance {tie - 1}, the `b` still just wins.", printed=True)
    show(tie)
    scene.step(
        f"At distance {tie} it ties with the previous token, and ties go to the right.",
        printed=True,
    )
    show(tie + 1)
    scene.step("One step farther back, it has a lower score than the previous token.")
    scene.fade(*((name, d) for name in ("bar", "token") for d in range(tie, 11)))
    scene.step(f"So this head never attends farther back than distance {tie - 1}.", printed=True)
    return scene
