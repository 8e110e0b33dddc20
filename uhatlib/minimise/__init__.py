"""Short formulas for a language: the smallest, by search, or a small one, by any means.

A translation's formula measures the translation. To measure the language, try every formula in
order of size. Formulas are compared by their truth values on a few sample words, and whichever
fits the sample goes to the verifier, which proves it for every length or adds a word to the sample.
"""

# sample, goals       operators on truth vectors, forwards and backwards
# enumeration, index  one formula for each vector, and an index of the vectors
# search              every formula of one size; the lower bound rests on these five files
# teacher             sample words, and proofs
# shrinking           smaller formulas, with no promise of the smallest
# bounds              which of those works when

from functools import partial

from uhatlib._support.argument_checks import one_of
from uhatlib.budget import Budget, Meter
from uhatlib.engine.turns import turn
from uhatlib.errors import BudgetExceeded, UhatError, spell_count
from uhatlib.ltl import Formula, valuations
from uhatlib.minimise.bounds import ONE_WAY, Bounds
from uhatlib.model import Model, check_model
from uhatlib.translate.dispatch import as_ltl

__all__ = ["Unfinished", "simplify", "smallest_formula"]

_ENDS = {"past": ["last"], "future": ["first"], "all": ["last", "first"]}
_QUICK_SIZE, _QUICK_STEPS = 12, 1_500_000  # a search that is worth trying before anything else


class Unfinished(BudgetExceeded):
    """`smallest_formula` ran out of budget, and says what it knows."""

    lower_bound: int  #: proved: every allowed formula for the language has at least so many nodes
    best: Formula | None  #: the smallest allowed formula that it found, proved equal; or None


class _Meter(Meter):
    def rule_out(self, length: int) -> None:
        """A witness here refutes one of our own guesses, so an error should not mention it."""


def _check(model: Model) -> None:
    check_model(model)
    if valuations.is_wide(model) or (
        isinstance(model, Formula) and valuations.propositions_of(model.alphabet)
    ):
        raise UhatError(
            "this formula is over propositions, and the search counts tokens and strict operators, "
            "so its result could be longer in LTLf. For a formula whose tokens are the "
            "valuations, pass translate.to_dfa(formula)"
        )


def smallest_formula(
    model: Model, *, operators: str = "past", budget: Budget | None = None
) -> Formula:
    """Return a formula of least tree size for any model's language.

    It is proved to agree with the model on non-empty words of every length, and proved least among
    the formulas made of tokens, `true`, `false`, `!`, `&`, `|`, `->`, `<->` and the `operators`.
    Each of those counts as one node.

    ============  ================  ========================================
    `operators`   Temporal ones     The formula is read at
    ============  ================  ========================================
    `"past"`      `S P Y H`         the last position
    `"future"`    `U F X G`         the first position
    `"all"`       all eight         whichever end allows the smaller formula
    ============  ================  ========================================

    Each further node takes about three times as long. Past the budget this raises `Unfinished`, a
    BudgetExceeded with the `lower_bound` that it reached and the `best` formula known. Raises
    UhatError for a formula over propositions, as from `exchange.from_ltlf`; and, with the counting
    cycle, if no formula has the language.

    >>> minimise.smallest_formula(gallery.contains_ab().model)
    !H(a | H b)
    >>> try:
    ...     minimise.smallest_formula(gallery.dyck(2).model, budget=Budget(steps=100_000))
    ... except minimise.Unfinished as search:
    ...     print(search.lower_bound >= 10)
    True
    """
    _check(model)
    one_of(operators, tuple(_ENDS), "`operators`")
    meter = _Meter(budget)
    ends = sorted(_ENDS[operators], key=lambda at: at != model.at)
    bounds = Bounds(model, operators, ends, meter)
    try:
        bounds.read_language()
        quickly = partial(bounds.improve_lower, operators, _QUICK_SIZE)
        turn(quickly, min(_QUICK_STEPS, bounds.steps // 3), meter)
        if bounds.lower < bounds.upper:
            turn(bounds.improve_upper, min(2 * _QUICK_STEPS, bounds.steps // 3), meter)
            bounds.improve_lower(operators, float("inf"))
    except BudgetExceeded as cause:
        raise _unfinished(cause, bounds, operators) from None
    assert bounds.best is not None
    return bounds.best


def _unfinished(cause: BudgetExceeded, bounds: Bounds, operators: str) -> Unfinished:
    best, known = bounds.best, "none has been found"
    if best is not None:
        size = spell_count(best.size().tree)
        known = f"the best known has {size}, and is read at the {best.at} position: {best!r}"
    error = Unfinished(
        f"{cause} With {operators} operators, a formula for this language has at least "
        f"{bounds.lower} node{'s' * (bounds.lower > 1)}; {known}"
    )
    error.lower_bound, error.best, error.progress = bounds.lower, best, cause.progress
    return error


def simplify(model: Model, *, budget: Budget | None = None) -> Formula:
    """Return a small formula for any model's language, read at the model's own output position.

    It is proved to agree with the model on words of every length, but need not be the smallest. It
    is never larger, as a tree, than a formula given. When the budget runs out, the best so far is
    returned; BudgetExceeded is raised only if there is none yet. Raises UhatError for a
    formula over propositions; and, with the counting cycle, if no formula has the language.

    >>> minimise.simplify(ltl.parse("P P P a | P a", alphabet="ab", at="last"))
    P a
    >>> minimise.simplify(translate.to_dfa(gallery.kth_last(5).model))
    Y Y Y Y a
    """
    _check(model)
    meter = _Meter(budget)
    bounds = Bounds(model, "all", [model.at], meter)
    try:
        bounds.read_language()
        bounds.improve_upper()
        turn(partial(bounds.improve_lower, ONE_WAY[model.at], _QUICK_SIZE), _QUICK_STEPS, meter)
    except BudgetExceeded:
        if bounds.best is None:
            raise
    return as_ltl(model, meter) if bounds.best is None else bounds.best
