"""Change one weight. On which word does it first show, and would random tests find one?"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from uhatlib import draw, translate, verify
from uhatlib.errors import BudgetExceeded, spell_count
from uhatlib.model import Model
from uhatlib.uhat import UHAT, Affine, Attention
from uhatlib.widgets import panels
from uhatlib.widgets.form import BUDGET, Form
from uhatlib.widgets.panels import Shown
from uhatlib.widgets.typed import MAX_ALPHABET, Typed, compiled, minimal, parse
from uhatlib.widgets.widget import Widget
from uhatlib.words import Alphabet, Word

Place = tuple[str, tuple[int, ...]]  # a key of `UHAT.dense`, and an index into its array

_MAX_WEIGHTS, _MAX_DRAWN_TOKENS, _TESTS = 1_000, 40, 1_000
_LENGTHS = (10, 30, 100)
_CHANGES = {"add 1": 1, "subtract 1": -1}
_START = {
    "alphabet": "xyXY",
    "specification": "H((x -> P 'X') & (y -> P 'Y'))",
    "model": "is_x(i) := Q_x(i) | Q_X(i)\n"
    "capital(i) := Q_X(i) | Q_Y(i)\n"
    "fine(i) := rightmost [j<i, capital(j) & (is_x(i) <-> is_x(j))] 1 : capital(i)\n"
    "all_fine(i) := rightmost [j<i, !fine(j)] 0 : fine(i)",
}


def shortest_difference() -> Widget:
    """Return a widget in which to change one of a model's weights.

    It holds the result against a specification, and against random tests.

    >>> widgets.shortest_difference()
    <widget: two models and their shortest difference>
    """
    return Widget("shortest_difference", "two models and their shortest difference", _START)


def view(form: Form) -> Shown:
    alphabet = form.alphabet(limit=MAX_ALPHABET, clears=["weight"])
    wanted = form.text("specification", "Specification", partial(parse, alphabet), kind="lines")
    label, compile_small = "Model, compiled to weights", partial(_small_uhat, alphabet)
    weights = form.text("model", label, compile_small, kind="lines", clears=["weight"])
    places = _places(weights)
    stops = ["none", *(f"{k} of {len(places)}" for k in range(1, len(places) + 1))]
    k = form.slider("weight", "Changed weight", stops)
    amount = list(_CHANGES.values())[form.choice("change", "Change", _CHANGES)]
    if k:
        shown = [panels.note(_describe(weights, places[k - 1], amount))]
        weights = _changed(weights, places[k - 1], amount)
    else:
        moves = "raise" if amount > 0 else "lower"
        shown = [panels.note(f"No weight is changed. Slide to {moves} one of them by 1.")]

    try:
        word = verify.counterexample(wanted, weights, outputs=(), budget=BUDGET, progress=False)
    except BudgetExceeded as refusal:
        summary = f"Undecided, so they may or may not differ: {panels.cause(refusal)}."
        return Shown(summary, shown, outcome="undecided")
    if word is None:
        summary = "Proved equal: the weights meet the specification at every length."
        return Shown(summary, shown, {"proved": True}, outcome="equal")
    does, should = ("accept", "rejects") if weights.accepts(word) else ("reject", "accepts")
    return Shown(
        f"The weights {does} `{word}`, which the specification {should}. "
        "They agree on every shorter word.",
        [
            *shown,
            panels.if_small("Random tests", partial(_tests, wanted, weights, len(word))),
            panels.if_small("Verdicts", partial(_verdicts, wanted, weights, word)),
        ],
        {"word": word, "verdict": does},
        outcome="different",
    )


def _small_uhat(alphabet: Alphabet, text: str) -> UHAT:
    weights = compiled(parse(alphabet, text))
    if (count := weights.size().weights) > _MAX_WEIGHTS:
        raise BudgetExceeded(f"this compiles to {count:,} weights; the limit is {_MAX_WEIGHTS:,}")
    return weights


@lru_cache(maxsize=8)
def _places(model: UHAT) -> list[Place]:
    """Where the non-zero weights are, from the embedding to the acceptance vector."""
    arrays = {key: a for key, a in model.dense().items() if not key.startswith("outputs.")}
    return [(key, tuple(at)) for key in arrays for at in np.argwhere(arrays[key]).tolist()]


def _changed(model: UHAT, place: Place, amount: int) -> UHAT:
    arrays, layers = model.dense(), list(model.layers)
    arrays[place[0]][place[1]] += amount
    for k, layer in enumerate(layers):
        if isinstance(layer, Attention) and place[0].startswith(f"layers.{k}."):
            maps = (f"layers.{k}.{name}" for name in "ABC")
            A, B, C = (Affine(arrays[f"{m}.matrix"], arrays[f"{m}.bias"]) for m in maps)
            layers[k] = replace(layer, A=A, B=B, C=C)
    embedding = dict(zip(model.alphabet, arrays["embedding"], strict=True))
    return UHAT(embedding, layers, arrays["accept"], model.at, model.names)


def _describe(model: UHAT, place: Place, amount: int) -> str:
    key, at = place
    if key == "embedding":
        where = f"the embedding of `{model.alphabet[at[0]]}`, `{model.coordinates[0][at[1]]}`"
    elif key == "accept":
        where = f"the acceptance vector, `{model.coordinates[-1][at[0]]}`"
    else:
        _, layer, name, part = key.split(".")
        k, inputs = int(layer), model.coordinates[int(layer)]
        row = f"`{model.coordinates[k + 1][at[0]]}`" if name == "C" else f"row {at[0] + 1}"
        entry = "the bias"
        if part == "matrix":
            position = "j" if name == "B" or at[1] >= len(inputs) else "i"
            entry = f"the weight of `{inputs[at[1] % len(inputs)]}` at {position}"
        where = f"{name} of layer {k + 1}, {entry} for {row}"
    old = model.dense()[key][at]
    return f"In {where} goes from {old} to {old + amount}."


def _shares(one: Model, other: Model, lengths: Iterable[int]) -> list[Fraction]:
    """For each length, the share of all words on which the two differ."""
    theirs = translate.to_dfa(other, budget=BUDGET)
    differ = minimal(one).product(theirs, lambda x, y: x != y, budget=BUDGET).minimise()
    return [Fraction(differ.count(n, budget=BUDGET), len(one.alphabet) ** n) for n in lengths]


def _tests(wanted: Typed, weights: UHAT, shortest: int) -> str:
    lengths = [shortest, *(length for length in _LENGTHS if length > shortest)]
    shares = zip(lengths, _shares(wanted, weights, lengths), strict=True)
    rows = [[n, _share(share), _chance_of_missing(share)] for n, share in shares]
    header = ["Length", "Words that differ", f"{_TESTS:,} tests all pass"]
    return panels.table(header, rows, "Random tests, with every word of one length equally likely")


def _share(share: Fraction) -> str:
    if share in (0, 1):
        return "all" if share else "none"
    return _percent(float(share)) if share >= 0.01 else f"1 in {spell_count(round(1 / share))}"


def _chance_of_missing(share: Fraction) -> str:
    if share in (0, 1):
        return "never" if share else "always"
    return _percent(float(1 - share) ** _TESTS)


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _verdicts(wanted: Typed, weights: UHAT, word: Word) -> str:
    if len(word) > _MAX_DRAWN_TOKENS:
        raise BudgetExceeded(f"the word has more than {_MAX_DRAWN_TOKENS} tokens")
    ends = range(1, len(word) + 1)
    rows = [[int(model.accepts(word[:end])) for end in ends] for model in (wanted, weights)]
    last = [(0, len(word) - 1), (1, len(word) - 1)]
    grid = draw.grid(rows, ["specification", "weights"], word, marked=last)
    return panels.picture(grid, "The verdicts on each prefix of that word")
