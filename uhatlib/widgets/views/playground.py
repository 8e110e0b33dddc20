"""What does a formula, a program or a pattern look like in every other form? Do two agree?"""

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from uhatlib import brasp, draw, ltl, minimise, regex, translate, uhat, verify
from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.draw.picture import check_cells
from uhatlib.errors import BudgetExceeded, ParseError, UhatError, spell_count
from uhatlib.widgets import panels
from uhatlib.widgets.form import BUDGET, Form
from uhatlib.widgets.panels import Outcome, Shown
from uhatlib.widgets.typed import MAX_ALPHABET, Typed, compiled, minimal, parse
from uhatlib.widgets.views.program_trace import traced
from uhatlib.widgets.widget import Widget
from uhatlib.words import Alphabet, Word

Entered = Typed | DFA

_MAX_PRINTED_NODES = 3_000
_FORMS = ("trace", "weights", "formula", "minimal DFA", "simplified formula", "smallest formula")
_OPERATORS = ("past", "future", "all")
_SLASHES = "a regular expression stands between two slashes, as in /(ab)+/"
_START = {  # (ab)⁺, twice
    "alphabet": "ab",
    "word": "abab",
    "first": "a & G(a <-> X b)",
    "second": "after_a(i) := rightmost [j<i, 1] Q_a(j) : 0\n"
    "bad(i) := Q_a(i) <-> after_a(i)\n"
    "ok(i) := rightmost [j<i, bad(j)] 0 : Q_b(i) & !bad(i)",
}


def playground() -> Widget:
    """Return a widget in which to type a model, and compare it with another.

    A model is LTL, B-RASP, or a regular expression between slashes. It shows the trace, the
    weights, the DFA, and the formula: translated, simplified, or the smallest.

    >>> widgets.playground()
    <widget: the playground>
    """
    return Widget("playground", "the playground", _START)


def view(form: Form) -> Shown:
    alphabet = form.alphabet(limit=MAX_ALPHABET)
    word = form.word(alphabet)
    read = partial(_read, alphabet)

    def read_if_any(text: str) -> Entered | None:
        return read(text) if text.strip() else None

    first = form.text("first", "First model: LTL, B-RASP or /pattern/", read, kind="lines")
    second = form.text("second", "Second model, or nothing", read_if_any, kind="lines")
    models = {"first": _placed(form, "first", first)}
    if second is not None:
        models["second"] = _placed(form, "second", second)
    first = models["first"]

    chosen = _FORMS[form.choice("show", "Show", _FORMS)]
    try:
        if chosen == "trace":
            shown = [panels.if_small("", partial(_trace, *each, word)) for each in models.items()]
        elif chosen == "weights":
            shown = _weights(form, first, word)
        elif chosen == "minimal DFA":
            shown = [_automaton(first, word)]
        elif chosen == "smallest formula":
            shown = _smallest(first, _OPERATORS[form.choice("operators", "Operators", _OPERATORS)])
        elif chosen == "simplified formula":
            shown = [_simplified(first)]
        else:
            shown = [_formula(translate.to_ltl(first, budget=BUDGET), "The first model in LTL")]
    except BudgetExceeded as refusal:
        shown = [panels.note(f"Too large to show here: {panels.cause(refusal)}.")]
    except UhatError as refusal:  # a pattern may count, as no formula or transformer can
        shown = [panels.note(f"There is none to show: {refusal}")]

    if second is None:
        verdict = _verdict(first, word)
        summary = f"Read at the {first.at} position, the {_kind(first)} {verdict} `{word}`."
        return Shown(summary, shown, {"at": first.at, "kind": _kind(first), "verdict": verdict})
    outcome, summary, facts = _compare(first, models["second"])
    words = [word] if facts.get("witness", word) == word else [word, facts["witness"]]
    rows = [
        [name, f"{m.at} position", *(_verdict(m, w) for w in words)] for name, m in models.items()
    ]
    header = ["Model", "Read at", *(f"`{w}`" for w in words)]
    return Shown(summary, [*shown, panels.table(header, rows, "Verdicts")], facts, outcome=outcome)


def _read(alphabet: Alphabet, text: str) -> Entered:
    """No formula or program starts with a slash, unless with the two of a comment."""
    if not re.match(r"\s*/(?!/)", text):
        try:
            return parse(alphabet, text)
        except ParseError:
            if _is_pattern(alphabet, text.strip()):
                raise UhatError(_SLASHES) from None
            raise
    if not (found := re.fullmatch(r"/(.+)/", text.strip(), re.DOTALL)):
        raise UhatError(_SLASHES)
    return regex.parse(found[1], alphabet, budget=BUDGET)


def _is_pattern(alphabet: Alphabet, text: str) -> bool:
    """Whether a text that is no formula and no program was meant as a regular expression."""
    if not re.search(r"[*+?\[{]|\w\w", text):  # `a|` is more likely an unfinished formula
        return False
    try:
        regex.parse(text, alphabet, budget=BUDGET)
    except UhatError:
        return False
    return True


def _placed(form: Form, name: str, model: Entered) -> Entered:
    if isinstance(model, DFA):
        return model
    return replace(model, at=form.at(model.at, f"{name}_at", f"{name.capitalize()} is read at"))


def _kind(model: Entered) -> str:
    if isinstance(model, DFA):
        return "pattern's DFA"
    return "program" if isinstance(model, brasp.Program) else "formula"


def _verdict(model: Entered, word: Word) -> str:
    return panels.verdict(model.accepts(word))


@lru_cache(maxsize=8)
def _compare(first: Entered, second: Entered) -> tuple[Outcome, str, dict[str, Any]]:
    try:
        witness = verify.counterexample(first, second, outputs=(), budget=BUDGET)
    except BudgetExceeded as refusal:
        summary = f"Undecided, so they may or may not differ: {panels.cause(refusal)}."
        return "undecided", summary, {}
    if witness is None:
        summary = "Proved equal: the two models agree on words of every length."
        return "equal", summary, {"proved": True}
    one, other = _verdict(first, witness), _verdict(second, witness)
    summary = f"They differ on `{witness}`, and on no shorter word: the first model {one}"
    summary += f", the second {other}."
    return "different", summary, {"witness": witness, "verdicts": (one, other)}


def _trace(name: str, model: Entered, word: Word) -> str:
    if isinstance(model, ltl.Formula):  # refuse before the work, not after it
        check_cells(model.size().graph * len(word), "take a shorter word")
    run = traced(model, word) if isinstance(model, brasp.Program) else model.trace(word)
    return panels.picture(draw.trace(run), f"The {name} model, a {_kind(model)}")


def _formula(formula: ltl.Formula, title: str) -> str:
    if (nodes := formula.size().tree) > _MAX_PRINTED_NODES:
        raise BudgetExceeded(f"written out, the formula has {spell_count(nodes)} nodes")
    return panels.code(
        str(formula), f"{title}, of size {nodes:,}, read at the {formula.at} position"
    )


@lru_cache(maxsize=8)
def _simplified(model: Entered) -> str:
    return _formula(minimise.simplify(model, budget=BUDGET), "An equal formula")


@lru_cache(maxsize=8)
def _smallest(model: Entered, operators: str) -> list[str]:
    try:
        formula = minimise.smallest_formula(model, operators=operators, budget=BUDGET)
    except minimise.Unfinished as search:
        proved = f"with {operators} operators, no formula has a size below {search.lower_bound}"
        shown = [panels.note(f"The search ran out of steps. It proved that {proved}.")]
        if search.best is not None:
            shown.append(panels.if_small("", partial(_formula, search.best, "The best found")))
        return shown
    return [_formula(formula, f"Proved smallest with {operators} operators")]


def _automaton(model: Entered, word: Word) -> str:
    dfa = minimal(model)
    state = int(dfa.trace(word)["state"][-1])
    title = f"The first model's minimal DFA, in state {state} after `{word}`"
    return panels.picture(draw.automaton(dfa, marked=[state]), title)


def _weights(form: Form, model: Entered, word: Word) -> list[str]:
    """The slider runs from the embedding, through the layers, to the acceptance vector."""
    weights = compiled(model)
    layers = [f"{k} of {len(weights.layers)}" for k in range(1, len(weights.layers) + 1)]
    k = form.slider("layer", "Layer", ["embedding", *layers, "acceptance"], default=1)
    return [
        panels.if_small("The weights", lambda: _layer(weights, k)),
        panels.if_small("The vectors", lambda: _vectors(weights, min(k, len(layers)), word)),
    ]


def _names(weights: uhat.UHAT, k: int) -> list[str]:
    return [name or "padding" for name in weights.coordinates[k]]


def _layer(weights: uhat.UHAT, k: int) -> str:
    if k == 0:
        columns = zip(*weights.embedding.values(), strict=True)
        grid = draw.grid(columns, _names(weights, 0), weights.alphabet)
        return panels.picture(grid, "The first model's embedding: a column for each token")
    if k > len(weights.layers):
        grid = draw.grid([[x] for x in weights.accept], _names(weights, -1), ["t"])
        return panels.picture(grid, f"Accept if ⟨t, v⟩ > 0 at the {weights.at} position")
    layer, title = weights.layers[k - 1], f"The first model's layer {k}"
    if isinstance(layer, uhat.ReLU):
        name = _names(weights, k)[layer.coordinate]
        return panels.note(f"Sets `{name}` to 0 where it is negative.", f"{title}: ReLU")
    kind = f"attention, `{layer.mask}`, {layer.tie}" if layer.looks else "position-wise"
    return panels.picture(draw.layer(weights, k - 1), f"{title}: {kind}")


def _vectors(weights: uhat.UHAT, k: int, word: Word) -> str:
    Meter(BUDGET).spend(3 * len(word) * sum(map(len, weights.coordinates)), "running the layers")
    rows = zip(*weights.vectors(word)[k], strict=True)
    title = f"The word's vectors after {f'layer {k}' if k else 'the embedding'}"
    return panels.picture(draw.grid(rows, _names(weights, k), word), title)
