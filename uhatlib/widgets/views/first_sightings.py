"""Which positions does a program ever attend to? And what is its verdict on those alone?"""

from collections.abc import Sequence
from dataclasses import replace

from uhatlib import brasp, draw
from uhatlib.errors import UhatError
from uhatlib.masks import TIES
from uhatlib.trace import Row, Trace
from uhatlib.widgets import panels
from uhatlib.widgets.form import Form
from uhatlib.widgets.panels import Shown
from uhatlib.widgets.views.program_trace import traced
from uhatlib.widgets.widget import Widget
from uhatlib.words import Alphabet, Word

_PROGRAM = """\
job(i) := leftmost [j<i, !Q_a(j)] Q_b(j) : 0
hit(i) := leftmost [j<i, Q_c(j)] job(j) : 0"""


def first_sightings(
    program: str | None = None, word: str = "aabacabccaba", alphabet: str = "abc"
) -> Widget:
    """Return a widget that shrinks a word to the positions that a program attends to.

    The program is B-RASP text, read at the last position; by default it is a two-line example.
    Raises UhatError unless every attention line starts with `leftmost [j<i,`.

    >>> widgets.first_sightings(word="abcab")
    <widget: a word shrunk to its attended positions>
    """
    program = _PROGRAM if program is None else program
    state = {"program": program, "word": word, "alphabet": alphabet}
    return Widget("first_sightings", "a word shrunk to its attended positions", state)


def view(form: Form) -> Shown:
    alphabet = form.alphabet()
    typed = form.word(alphabet)
    program = form.text("program", "Program", lambda text: _leftmost(text, alphabet), kind="lines")
    tie = TIES[form.choice("tie", "Tie-breaking", TIES)]
    keep = TIES[form.choice("keep", "Keep the positions attended under", TIES)]
    length = 1 + form.slider("length", "Tokens read", range(1, len(typed) + 1), default=-1)

    word, running = Word(typed[:length]), _with_tie(program, tie)
    attended = _attended(traced(_with_tie(program, keep), word))
    kept = sorted({*attended, length - 1})
    whole, shrunk = traced(running, word), traced(running, Word(word[i] for i in kept))
    before, after = (panels.verdict(run.accepted) for run in (whole, shrunk))
    changed = _changed(shrunk, whole, kept)
    values = "though some values change" if changed else "and no value changes"
    words = f"both words, {values}" if before == after else f"the word, but {after} the shrunk word"
    # No line can have this name, since it has a space.
    marks = Row("is kept", tuple("▼" if i in kept else "" for i in range(length)))
    marked, names = replace(whole, rows=(marks, *whole.rows)), [x.name for x in program.lines]
    facts = {"attended": attended, "shrunk": shrunk.word, "changed": changed}
    return Shown(
        f"With {keep} ties the program attends to {panels.positions(attended)}. "
        f"The last position is kept too, which leaves {len(kept)} of {length}: `{shrunk.word}`. "
        f"With {tie} ties it {before} {words}.",
        [
            _grid("The word", marked, [marks.name, *names], []),
            _grid("The shrunk word", shrunk, names, changed),
        ],
        facts | {"verdicts": (before, after)},
    )


def _leftmost(text: str, alphabet: Alphabet) -> brasp.Program:
    program = brasp.parse(text, alphabet)
    for line in program.lines:
        if isinstance(line, brasp.Attention) and (line.tie, line.mask) != ("leftmost", "j<i"):
            raise UhatError(
                f"the line for {line.name} has the mask {line.mask} and {line.tie} ties; write it "
                "with j<i and leftmost, and let the widget switch the tie-breaking"
            )
    if program.at != "last":
        raise UhatError("this widget reads a program at the last position: remove `# at: first`")
    return program


def _with_tie(program: brasp.Program, tie: str) -> brasp.Program:
    lines = (replace(x, tie=tie) if isinstance(x, brasp.Attention) else x for x in program.lines)
    return replace(program, lines=tuple(lines))


def _attended(run: Trace) -> list[int]:
    return sorted({j for row in run.rows for j in row.targets or () if j is not None})


def _changed(shrunk: Trace, whole: Trace, kept: Sequence[int]) -> list[tuple[str, int]]:
    """The cells of the shrunk word's trace that differ from those that they came from."""
    return [
        (row.name, k)
        for row, before in zip(shrunk.rows, whole.rows, strict=True)
        for k, i in enumerate(kept)
        if row.values[k] != before.values[i]
    ]


def _grid(title: str, run: Trace, names: list[str], changed: list[tuple[str, int]]) -> str:
    def panel() -> str:
        looking = [name for name in names if run.row(name).targets is not None]
        grid = draw.trace(run, names, arrows=looking, marked=changed)
        return panels.picture(grid, f"{title}: ringed values changed" if changed else title)

    return panels.if_small(title, panel)
