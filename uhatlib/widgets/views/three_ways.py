"""How does the compiled UHAT get one subformula right at one position?"""

from collections.abc import Sequence
from functools import lru_cache

from uhatlib import draw, ltl
from uhatlib.affine import Number, Vector
from uhatlib.draw.traces import residual
from uhatlib.errors import BudgetExceeded
from uhatlib.ltl.operators import TEMPORAL
from uhatlib.masks import allowed
from uhatlib.trace import Row, Trace
from uhatlib.uhat import UHAT, Attention, ReLU
from uhatlib.widgets import panels
from uhatlib.widgets.form import Form
from uhatlib.widgets.panels import Shown
from uhatlib.widgets.typed import compiled
from uhatlib.widgets.widget import Widget
from uhatlib.words import Alphabet, Word

# Each is a coordinate, which every layer may have to copy at every position.
_MAX_ALPHABET, _MAX_SUBFORMULAS = 26, 40


def three_ways(formula: str, word: str, alphabet: str) -> Widget:
    """Return a widget that shows one position of a word in three ways.

    They are a subformula's truth, a row of scores, and the vector of the formula's UHAT. Raises
    UhatError if the formula or the word is malformed.

    >>> widgets.three_ways("a S b", "baa", alphabet="ab")
    <widget: one position, three ways>
    """
    state = {"formula": formula, "word": word, "alphabet": alphabet}
    return Widget("three_ways", "one position, three ways", state)


def view(form: Form) -> Shown:
    alphabet = form.alphabet(limit=_MAX_ALPHABET)
    formula = form.text("formula", "Formula", lambda text: _formula(text, alphabet), clears=["row"])
    word = form.word(alphabet)
    truth, parts = formula.trace(word), formula.subformulas()
    temporal = [k for k, part in enumerate(parts) if part.operator in TEMPORAL]
    k = form.choice("row", "Subformula", truth.names, default=temporal[0] if temporal else -1)
    i = form.position(word, default=len(word) // 2)

    name = truth.names[k]
    grid = _rows(word, truth.rows, i, [], [(name, i)])
    grid = panels.clickable(grid, lambda row, position: {"row": row, "position": position})
    value, how = truth[name][i], _in_the_uhat(formula, word, name, i, k in temporal)
    return Shown(
        f"`{name}` is {'true' if value else 'false'} at position {i + 1}. {how.summary}.",
        [panels.picture(grid, "As a formula: click a cell"), *how.panels],
        {"value": value, **how.facts},
    )


def _formula(text: str, alphabet: Alphabet) -> ltl.Formula:
    if (formula := ltl.parse(text, alphabet)).size().graph > _MAX_SUBFORMULAS:
        raise BudgetExceeded(f"this widget takes at most {_MAX_SUBFORMULAS} distinct subformulas")
    return formula


@lru_cache(maxsize=8)
def _run(formula: ltl.Formula, word: Word) -> tuple[UHAT, list[list[Vector]]]:
    model = compiled(formula)
    return model, model.vectors(word)


def _in_the_uhat(formula: ltl.Formula, word: Word, name: str, i: int, temporal: bool) -> Shown:
    """A sentence and panels on the layer that writes the coordinate of this name."""
    model, vectors = _run(formula, word)
    first = next((n for n, names in enumerate(model.coordinates) if name in names), None)
    if first is None:
        return Shown("A constant needs no coordinate and no head", [])

    def named(n: int, position: int | None) -> dict[str, Number]:
        """The vector after layer n. The zero vector stands in where there is no position."""
        names = enumerate(model.coordinates[n])
        return {c: 0 if position is None else vectors[n][position][k] for k, c in names}

    here = f"at {i + 1}"
    if first == 0:
        drawing = residual([("input", here, named(0, i))], name, [])
        how = f"The embedding of `{word[i]}` sets its coordinate, before any head"
        return Shown(how, [panels.picture(drawing, "As a vector: the embedding")])

    # A coordinate may be a sum until the ReLUs that follow its layer have clipped it.
    layer, last = model.layers[first - 1], first
    assert isinstance(layer, Attention)
    while last < len(model.layers) and isinstance(model.layers[last], ReLU):
        last += 1
    layers = f"layer {first}" if last == first else f"layers {first} to {last}"
    # C has a column for each coordinate at i (side 0), then for each at the attended j (side 1).
    inputs, weights = model.coordinates[first - 1], layer.C.rows
    sources = [divmod(c, len(inputs)) for c, _ in weights[model.coordinates[first].index(name)]]
    read = [(side, inputs[c]) for side, c in sources]
    columns = [("before", here, named(first - 1, i)), ("after", here, named(last, i))]

    how, shown = f"It needs no head: its coordinate is worked out on the spot, in {layers}", []
    facts: dict[str, object] = {}
    if fetched := [coordinate for side, coordinate in read if side]:
        j = layer.targets(vectors[first - 1])[i]
        there = named(first - 1, j)
        columns.insert(1, ("before", "nowhere" if j is None else f"at {j + 1}", there))
        scores = _scores(layer, vectors[first - 1], i)
        values = [Row(c, tuple(v[inputs.index(c)] for v in vectors[first - 1])) for c in fetched]
        rows = _rows(word, [scores, *values], i, [scores.name], [(c, j) for c in fetched])
        rows = panels.clickable(rows, lambda _, position: {"position": position})
        shown.append(panels.picture(rows, f"As scores: mask `{layer.mask}`, {layer.tie} ties"))
        whose = f"Its head, layer {first}," if temporal else f"It shares layer {first}, whose head"
        news = " and ".join(f"{there[c]} from coordinate `{c}`" for c in fetched)
        # The compiler leaves out a score that would be 1 everywhere.
        scored = any(layer.A.bias)
        settles = j is not None and (not scored or bool(scores.values[j]))
        how = f"{whose} {_choice(j, scored, settles)}, and fetches {news}"
        facts = {"attended": j, "settles": settles}
    shown.append(panels.picture(residual(columns, name, read), f"As a vector: {layers}"))
    return Shown(how, shown, facts)


def _scores(head: Attention, vectors: Sequence[Vector], i: int) -> Row:
    """Position i's scores, with a cross where the mask hides a position."""
    seen = allowed(head.mask, i, len(vectors))
    scores = (head.score(vectors[i], v) if j in seen else "×" for j, v in enumerate(vectors))
    return Row(f"scores from {i + 1}", tuple(scores), head.targets(vectors))


def _choice(j: int | None, scored: bool, settles: bool) -> str:
    if j is None:
        return "has an empty mask, so gets the zero vector"
    if not scored:
        return (
            f"needs no scores, as every position settles it: tie-breaking chooses position {j + 1}"
        )
    if settles:
        return f"attends to position {j + 1}, the nearest that settles it"
    return f"sees no position that settles it, so tie-breaking chooses position {j + 1}"


def _rows(
    word: Word,
    rows: Sequence[Row],
    i: int,
    arrows: Sequence[str],
    marked: Sequence[tuple[str, int | None]],
) -> draw.Picture:
    """These rows with no verdict: `draw.trace` gives one only with a run's last row."""
    run = Trace(word, (*rows, Row("", (0,) * len(word))), "last")
    rings = [(name, j) for name, j in marked if j is not None]
    drawing = draw.trace(run, run.names[:-1], arrows=arrows, focus=i, marked=rings)
    alt = " ".join(f"Row {row.name} reads {' '.join(map(str, row.values))}." for row in rows)
    return drawing.captioned("", alt)
