"""Generation, token by token: the parity decoder, and a decoder that runs a Turing machine."""

from itertools import islice

from uhatbook.chapters.chain_of_thought.example import PARITY, configurations, read_machine
from uhatbook.chapters.chain_of_thought.simulator import first_row, turing
from uhatbook.figures.scene import (
    BAD,
    GOOD,
    GREY,
    KEY,
    LARGE,
    QUERY,
    SMALL,
    VALUE,
    WIDTH,
    Scene,
    figure,
    spread,
)
from uhatlib import decoder
from uhatlib.errors import UhatError
from uhatlib.widgets.form import Form
from uhatlib.words import typed_word

_MOST_BITS, _MOST_CELLS, _ROWS, _STOPS = 5, 4, 5, 24


@figure("parity, one token at a time", word="1101")
def writing(form: Form) -> Scene:
    prompt = "".join(form.word(("0", "1"), "The bits before =", limit=_MOST_BITS)) + "="
    model = decoder.parity()
    text = prompt + "".join(model.generate(prompt))
    run, e = model.trace(text), len(prompt)
    xs = dict(enumerate(spread(len(text), 4, WIDTH - 4, gap=50), 1))
    row_y, sum_y = 108, 222
    scene = Scene(height=252)

    def tokens(known: int, colours: dict[int, str]) -> None:
        for j, x in xs.items():
            shown, colour = (text[j - 1], colours.get(j, GREY)) if j <= known else ("", None)
            scene.box(
                ("token", j),
                x,
                row_y,
                shown,
                height=42,
                colour=colour,
                strong=j in colours,
                size=LARGE,
            )

    def card(name: str, x: float, words: str, colour: str | None) -> None:
        scene.box(name, x, sum_y, words, width=140, height=50, colour=colour, code=False)

    def find(i: int) -> None:
        scene.text("first", 8, 14, f"head 1: e = {e}", align="start", bold=True)
        start, end = (xs[i] - 4, row_y - 24), (xs[e] + 4, row_y - 24)
        if i == e:
            start, end = (xs[i] + 14, row_y - 24), (xs[i] - 6, row_y - 24)
        scene.arrow("find", start, end, bend=18, colour=KEY)
        card("own", 80, f"own token\n{text[i - 1]}", QUERY)

    def read(i: int) -> int:
        [t] = run.heads["read"][i - 1].attended
        scene.text(
            "second", WIDTH - 8, 14, f"head 2: t = {i} − {e} + 1 = {t}", align="end", bold=True
        )
        scene.arrow(
            "read", (xs[i] + 10, row_y - 24), (xs[t] - 8, row_y - 24), bend=48, colour=VALUE
        )
        card("fetched", 260, f"fetched token\n{text[t - 1]}", VALUE)
        return t

    for j, x in xs.items():
        scene.text(("position", j), x, row_y + 35, j, size=SMALL, muted=True)
    scene.bracket("prompt", xs[1] - 19, xs[e] + 19, row_y + 54, "prompt")
    scene.bracket("written", xs[e + 1] - 19, xs[len(text)] + 19, row_y + 54, "the model writes")
    scene.text("plus", 170, sum_y, "and")
    scene.arrow("gives", (336, sum_y), (364, sum_y))
    tokens(e, {})
    for name, x, words in (("own", 80, "own"), ("fetched", 260, "fetched"), ("next", 440, "next")):
        card(name, x, f"{words} token", None)
    scene.text("question", WIDTH / 2, 44, "Is the number of 1s odd?", size=LARGE, bold=True)
    scene.step(f"The prompt is `{prompt}`, and the model will fill the dashed boxes one at a time.")

    scene.remove("question")
    tokens(e, {e: QUERY})
    find(e)
    scene.step(f"At the last position, {e}, head 1 looks for the `=`, and finds it right there.")
    tokens(e, {e: QUERY, read(e): VALUE})
    scene.step(f"Nothing has been written, so head 2 fetches the first bit, which is `{text[0]}`.")

    for i in range(e, len(text)):
        find(i)
        t = read(i)
        tokens(i + 1, {e: KEY, t: VALUE, i: QUERY, i + 1: GOOD})
        card("next", 440, f"next token\n{text[i]}", GOOD)
        before, effect = ("odd" if text[i - 1] == "O" else "even"), ("keeps", "flips")
        outcome = (
            "no bits are left, so the model answers"
            if t == e
            else f"the `{text[t - 1]}` at position {t} {effect[text[t - 1] == '1']} that, so the "
            "model writes"
        )
        scene.step(
            f"The parity so far is {before}, and {outcome} `{text[i]}`.",
            printed=i == e + 1 or i == e,
        )
    return scene


@figure("five heads run a Turing machine", rules=PARITY, tape="1101")
def simulating(form: Form) -> Scene:
    machine = form.text("rules", "Rules", read_machine, kind="lines")

    def read_tape(typed: str) -> str:
        tape = "".join(typed_word(typed, machine.symbols, _MOST_CELLS))
        if len(list(islice(configurations(machine, tape), 2))) < 2:
            raise UhatError("on this tape the machine rejects at once, so there is no row to show")
        return tape

    prompt = first_row(machine, form.text("tape", "Input", read_tape))
    model, text = turing(machine), list(prompt)
    for token in model.stream(prompt):
        if text.count("|") == _ROWS + 2 and token not in ("YES", "NO"):
            break
        text.append(token)
    verdict = text.pop() if text[-1] != "|" else ""
    stops = range(len(prompt) + 1, len(text) + 1)[:_STOPS]
    new = stops[form.slider("new", "Position to write", stops, default=8)]
    heads = model.trace(text[: new - 1]).heads
    b, before, left, t, right = (looks[-1].attended[0] for looks in heads.values())
    p = heads["last bar"][before - 1].attended[0]

    places, row, column = {}, 0, 0
    for j, token in enumerate(text, 1):
        places[j] = (25 + 47 * column, 28 + 46 * row)
        row, column = (row + 1, 1) if token == "|" and j > 1 else (row, column + 1)
    foot = 28 + 46 * row
    scene = Scene(height=foot + 60 + 30 * ((len(machine.rules) - 1) // 4))

    def tokens(known: int, colours: dict[int, str]) -> None:
        for j, (x, y) in places.items():
            shown, colour = (text[j - 1], colours.get(j, GREY)) if j <= known else ("", None)
            strong = j in colours or ":" in shown
            scene.box(("token", j), x, y, shown, width=42, height=26, colour=colour, strong=strong)

    def number(*positions: int) -> None:
        for j in positions:
            scene.text(("at", j), places[j][0], places[j][1] - 21, j, size=SMALL, muted=True)

    def rules(applied: str) -> None:
        for k, (reads, does) in enumerate(machine.rules):
            lit = ":".join(reads) == applied
            scene.box(
                ("rule", k),
                *(68 + 128 * (k % 4), foot + 40 + 30 * (k // 4)),
                f"{' '.join(reads)} → {' '.join(does)}",
                width=120,
                height=25,
                colour=GOOD if lit else GREY,
                strong=lit,
                size=SMALL,
            )

    def say(words: str) -> None:
        scene.text("foot", WIDTH / 2, foot + 2, words, bold=True)

    colours = {new - 1: QUERY}
    tokens(new - 1, colours)
    rules("")
    number(new)
    say(f"Which token goes at position {new}?")
    scene.step(
        f"The text has {new - 1} tokens, drawn with a new line after each configuration, and the "
        "last of them, in orange, must choose the next."
    )

    colours[b] = KEY
    tokens(new - 1, colours)
    number(b)
    say(f"b = {b}")
    scene.step(f"Head 1 finds the last bar, at position b = {b}.")

    colours[p] = KEY
    tokens(new - 1, colours)
    number(p)
    say(f"b − p = {b} − {p} = {b - p}")
    scene.step(
        f"Head 2 learns that the bar before it is at p = {p}, so going up one row means going back "
        f"{b - p} positions."
    )

    colours |= dict.fromkeys((left, t, right), VALUE)
    tokens(new - 1, colours)
    number(left, t, right)
    say(f"t = {new} − {b - p} = {t}")
    seen = [text[j - 1] for j in (left, t, right)]
    scene.step(
        f"Heads 3, 4 and 5 fetch position {t} and its neighbours, which hold `{' '.join(seen)}`.",
        printed=True,
    )

    token = text[new - 1]
    old = next(cell for cell in text[p:b] if ":" in cell)  # the tape head, in the row above
    if token == "|":
        reason = "The row is now one cell longer than the row above"
    elif ":" in token:
        reason = f"The rule for `{old}` puts the tape head on this cell"
    elif ":" in seen[1]:
        reason = f"The rule for `{old}` gives this cell its symbol and moves the tape head away"
    elif seen[1] == "|":
        reason = "A bar above stands for a blank"
    else:
        reason = "The tape head neither leaves this cell nor arrives at it"
    tokens(new, colours | {new: GOOD})
    rules(old if "rule" in reason else "")
    say(f"write {token}")
    scene.step(f"{reason}, so the model writes `{token}`.")

    scene.remove("at", "foot")
    tokens(len(text), {})
    rules("")
    colour = {"YES": GOOD, "NO": BAD}.get(verdict)
    scene.box("verdict", 72, foot, verdict or "…", width=42, height=26, colour=colour, strong=True)
    scene.step(
        f"The same heads write all the other tokens, until the model answers `{verdict}`."
        if verdict
        else f"The same heads write the rest; after {_ROWS} steps the machine is still running.",
        printed=True,
    )
    return scene
