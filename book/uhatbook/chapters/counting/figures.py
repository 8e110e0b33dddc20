"""What training found, a head that averages, and the transformer that checks a run."""

from fractions import Fraction
from statistics import mean

from uhatbook.chapters.counting import machines, stored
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
    spread,
)
from uhatlib import decoder
from uhatlib.widgets.form import Form


def _signed(number: object, plus: bool = False) -> str:
    return ("+" if plus else "") + str(number) if str(number)[0] != "-" else f"−{str(number)[1:]}"


def _verdict(scene: Scene, y: float, text: str, accepted: bool) -> None:
    scene.box(
        "verdict",
        WIDTH / 2,
        y,
        f"{text}: {'accept' if accepted else 'reject'}",
        width=WIDTH - 20,
        colour=GOOD if accepted else BAD,
        strong=True,
        code=False,
    )


@figure("four tasks, on longer words")
def generalising(_: Form) -> Scene:
    scene, floor, tall = Scene(height=284), 204, 176
    centres = dict(zip(stored.NAMES, spread(4, gap=130), strict=True))

    def bars(task: str, *lengths: int) -> None:
        for n in lengths:
            x, score = (
                centres[task] + 38 * (stored.LENGTHS.index(n) - 1),
                mean(stored.scores(task, n)),
            )
            colour = GOOD if score > 0.9 else BAD
            scene.remove((task, n))
            scene.bar(("bar", task, n), x - 15, floor - tall * score, 30, tall * score, colour)
            scene.text(("score", task, n), x, floor - tall * score - 12, f"{100 * score:.0f}")

    for task, centre in centres.items():
        for k, n in enumerate(stored.LENGTHS):
            x = centre + 38 * (k - 1)
            scene.box((task, n), x, floor - tall / 2, width=30, height=tall, colour=None)
            scene.text(("length", task, n), x, floor + 14, n, size=SMALL, muted=True)
        scene.text(("name", task), centre, floor + 40, stored.NAMES[task], bold=True)
        can = "a UHAT can" if task == "last_bit" else "no UHAT can"
        scene.text(("can", task), centre, floor + 62, can)
        bars(task, 32)
    scene.step(
        "At the training length of 32, these are the accuracies in percent, over three seeds."
    )
    bars("majority", 128, 512)
    scene.step("Majority holds up at 128 and 512 tokens, though no UHAT computes it.", printed=True)
    bars("brackets", 128, 512)
    scene.step("The brackets task, which no UHAT computes either, also holds up well.")
    bars("last_bit", 128, 512)
    scene.step("The last bit needs just one hard head, and yet its accuracy falls with the length.")
    bars("parity", 128, 512)
    scene.step("Parity was never learned, and stays at the level of guessing.", printed=True)
    return scene


@figure("a head that averages", word="abaab")
def averaging(form: Form) -> Scene:
    word = form.word(("a", "b"), limit=8)
    n, xs = len(word), spread(len(word), 84, WIDTH, gap=72)
    run = decoder.majority().trace(word)
    votes, scene = run["vote"], Scene(height=290)

    def row(name: str, y: float, texts: list[str], colour: str | None) -> None:
        scene.text(("label", name), 4, y, name, align="start", muted=True)
        for k, text in enumerate(texts):
            scene.box((name, k), xs[k], y, text, width=48, colour=colour)

    row("token", 24, list(word), GREY)
    scene.box(("token", n - 1), xs[-1], 24, word[-1], width=48, colour=QUERY, strong=True)
    row("value", 66, [_signed(v, plus=True) for v in votes], VALUE)
    row("score", 108, [""] * n, None)
    row("weight", 150, [""] * n, None)
    middle = (xs[0] + xs[-1]) / 2
    scene.box("output", middle, 218, "output", width=120, colour=None, code=False)
    scene.step("Each `a` has the value +1 and each `b` the value −1, and the last position asks.")
    row("score", 108, ["0"] * n, KEY)
    scene.step("Its query is zero, so every position gets the score 0.")
    row("weight", 150, ["0"] * (n - 1) + ["1"], KEY)
    scene.arrow(("flow", n - 1), (xs[-1], 169), (middle + 7 * (n - 1), 198))
    scene.box("output", middle, 218, _signed(votes[-1], plus=True), width=120, colour=VALUE)
    scene.step(
        "A UHAT breaks the tie, here to the right, and so sees just one value.", printed=True
    )
    row("weight", 150, [str(Fraction(1, n))] * n, KEY)
    for k, x in enumerate(xs):
        scene.arrow(("flow", k), (x, 169), (middle + 14 * k - 7 * (n - 1), 198))
    output = _signed(run["mean"][-1])
    scene.box("output", middle, 218, output, width=120, colour=VALUE, strong=True)
    scene.step(f"An averaging head gives every position the same weight, and returns {output}.")
    tally = f"({word.count('a')} − {word.count('b')}) / {n} = {output}"
    _verdict(scene, 266, tally, run.acceptance[-1] > 0)
    scene.step("The output is positive exactly when the `a`s outnumber the `b`s.", printed=True)
    return scene


@figure("two heads check a run", word="pqrsrsrst")
def checking(form: Form) -> Scene:
    word = form.word(tuple(machines.EXAMPLE), limit=9)
    run = machines.transformer(machines.EXAMPLE).trace(word)
    n, xs = len(word), spread(len(word) + 1, 76, WIDTH, gap=60)
    states, scene = ["A", "B", "C", "D", "halt"], Scene(height=394)
    ys = {"token": 16, "x": 196, "y": 223, "divide by": 256, "penalty": 289}
    ys |= {state: 52 + 27 * k for k, state in enumerate(states)}

    def cell(name: str, i: int, text: object, colour: str | None, strong: bool = False) -> None:
        scene.box(
            (name, i),
            xs[i],
            ys[name],
            text,
            width=41,
            height=24,
            colour=colour,
            strong=strong,
            size=SMALL,
            code=name == "token",
        )

    def total(name: str, i: int) -> int:
        return int(run[name][i] * (i + 1))

    def totals(names: list[str]) -> None:
        for name in names:
            for i in range(n + 1):
                count = total(f"mean_{name}", i)
                cell(name, i, _signed(count), VALUE if count else GREY, bool(count))

    for name, y in ys.items():
        scene.text(("label", name), 2, y, name, align="start", size=SMALL)
    for i, token in enumerate(run.tokens):
        cell("token", i, token, GREY, True)
        for name in [*states, "x", "y"]:
            change = run[name][i]
            tested = name == "x" and run["test_x"][i]
            text = _signed(change, plus=True) if change else "test" if tested else ""
            cell(name, i, text, VALUE if text else GREY)
        cell("divide by", i, "", None)
        cell("penalty", i, "", None)
    scene.box(
        "verdict", WIDTH / 2, 374, "Is this a halting run?", width=500, colour=None, code=False
    )
    scene.step("Each column is an embedding: what that token adds to each count.", printed=True)
    totals(states)
    scene.step("We add up from the left; in a legal run, a single 1 marks the current state.")
    totals(["x", "y"])
    scene.step("The same running totals give the two counters.")
    for i in range(n + 1):
        cell("divide by", i, i + 1, VALUE)
    scene.step("The first head returns these totals divided by i + 1, which keeps their signs.")
    for i, penalty in enumerate(run["penalty"]):
        shown = f"{total('penalty', i)}/{i + 1}" if penalty else 0
        cell("penalty", i, shown, BAD if penalty else KEY, bool(penalty))
        for name in [*states, "x", "y"]:
            if run[f"negative_{name}"][i] or (name == "x" and run["nonzero_x"][i]):
                cell(name, i, _signed(total(f"mean_{name}", i)), BAD, True)
    fault = machines.first_illegal(machines.EXAMPLE, word)
    scene.step(
        f"ReLUs penalise every broken rule, first at position {fault[0]}, where {fault[1]}."
        if fault
        else "No total is negative and no zero test fails, so the ReLUs give no penalty."
    )
    worst, best = run["worst"][-1], run.heads["search"][-1].attended
    cell("token", n, word[-1], QUERY, True)
    scene.box("worst", xs[n] - 36, 335, f"worst {worst}", width=112, height=26, colour=QUERY)
    for i in best:
        scene.line(
            ("fetch", i), (xs[i], 302), (xs[i], 311), (xs[n], 311), (xs[n], 321), colour=QUERY
        )
    scene.step(f"From the last position, the second head fetches the largest penalty, {worst}.")
    running, unit = run["running"][-1], run["unit"][-1]
    sums = f"unit {unit} − worst {worst} − running {running} = {_signed(run.acceptance[-1])}"
    _verdict(scene, 374, sums, run.acceptance[-1] > 0)
    scene.step(
        "Any penalty is at least one unit, so the result cannot be positive."
        if fault
        else "Every move is legal, but the machine has not halted, which costs the whole unit."
        if running
        else "Every move is legal and the machine has halted, so the unit is left over.",
        printed=True,
    )
    return scene
