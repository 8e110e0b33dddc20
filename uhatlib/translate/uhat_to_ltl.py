"""A UHAT to LTL (Proposition 8).

A formula cannot do arithmetic, and it need not. The embedding gives finitely many vectors, and a
layer makes each new vector from two old ones. So every layer gives finitely many, however long the
word. For each vector that a layer can produce, a formula holds exactly where it does. Scores and
sums are worked out here, so the formulas only say which vectors lie where. Where the paper ranges
over all vectors of bounded precision, we range over those that the previous layer's list can give,
and treat as one the vectors that a query cannot tell apart.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, product
from typing import NamedTuple, TypeVar

from uhatlib.affine import Number, Vector, dot
from uhatlib.boolean.logic import all_of, any_of, both, either, negate
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom
from uhatlib.budget import Meter
from uhatlib.ltl import Formula
from uhatlib.ltl.operators import look, sometime
from uhatlib.masks import prefers_near
from uhatlib.translate.layer_costs import LayerCosts
from uhatlib.uhat import UHAT, Attention, ReLU

Key = TypeVar("Key")
Formulas = dict[Vector, Node]
Cases = Iterator[tuple[Key, Node]]  # outcomes, each with a formula that says where it happens


def translate(model: UHAT, meter: Meter) -> Formula:
    *_, last = layer_by_layer(model, meter)
    outputs = meter.timed(last, "listing the accepted vectors")
    accepted = (last[vector] for vector in outputs if dot(model.accept, vector) > 0)
    return Formula(any_of(accepted), model.alphabet, model.at)


def layer_by_layer(model: UHAT, meter: Meter) -> Iterator[Formulas]:
    formulas = _gather((vector, atom(token)) for token, vector in model.embedding.items())
    yield formulas
    for number, layer in enumerate(model.layers, start=1):
        costs = LayerCosts(layer, number, formulas, meter)
        formulas = _gather(costs.timed(_cases(layer, formulas, costs)))
        yield formulas


def _gather(cases: Iterable[tuple[Key, Node]]) -> dict[Key, Node]:
    """For each outcome, the disjunction of the cases that give it."""
    gathered: dict[Key, Node] = defaultdict(lambda: FALSE)
    for outcome, formula in cases:
        if formula is not FALSE:
            gathered[outcome] = either(gathered[outcome], formula)
    # Every position falls under some case, so a lone outcome needs no condition.
    return dict.fromkeys(gathered, TRUE) if len(gathered) == 1 else dict(gathered)


def _cases(layer: Attention | ReLU, formulas: Formulas, costs: LayerCosts) -> Cases[Vector]:
    """Every way in which the layer can give a vector, with the formula that says it happened."""
    if isinstance(layer, ReLU):
        return ((layer([own])[0], is_own) for own, is_own in formulas.items())
    zero = (0,) * layer.A.inputs
    if not layer.looks:
        return ((layer.C(own + zero), is_own) for own, is_own in formulas.items())
    return _attention(layer, formulas, zero, costs)


def _attention(
    layer: Attention, formulas: Formulas, zero: Vector, costs: LayerCosts
) -> Cases[Vector]:
    """One case for each pair of a position's own vector and the vector that it attends to."""
    by_query: dict[Vector, list[Vector]] = defaultdict(list)
    for own in costs.timed(formulas):
        by_query[layer.A(own)].append(own)
    candidates = _gather(costs.timed(_keys_and_values(layer, formulas, zero)))

    costs.pay_for_scores(len(by_query), len(candidates))
    for query, with_query in by_query.items():
        scores = (((dot(query, key), value), here) for (key, value), here in candidates.items())
        scored = _gather(costs.timed(scores))
        attends_to = _gather(costs.timed(_attended(layer, scored, zero)))
        costs.pay_for_outputs(len(with_query) * len(attends_to))
        for own, attended in product(with_query, attends_to):
            yield layer.C(own + attended), both(formulas[own], attends_to[attended])


def _keys_and_values(
    layer: Attention, formulas: Formulas, zero: Vector
) -> Cases[tuple[Vector, Vector]]:
    # C is affine, so one attended vector can stand for all that contribute the same to its output.
    representative = {layer.C(zero + zero): zero}
    for vector, formula in formulas.items():
        value = representative.setdefault(layer.C(zero + vector), vector)
        yield (layer.B(vector), value), formula


class _Level(NamedTuple):
    """Formulas for the positions that score below, as much as or more, and more than some score."""

    below: Node
    at_least: Node
    above: Node


def _levels(by_score: dict[Number, Node]) -> dict[Number, _Level]:
    scores = sorted(by_score)
    rising = [FALSE, *accumulate((by_score[score] for score in scores), either)]
    falling = [*accumulate((by_score[score] for score in reversed(scores)), either)]
    at_least = [TRUE, *falling[-2::-1], FALSE]
    return {s: _Level(rising[k], at_least[k], at_least[k + 1]) for k, s in enumerate(scores)}


def _attended(
    layer: Attention, scored: dict[tuple[Number, Vector], Node], zero: Vector
) -> Cases[Vector]:
    """For one query: each vector that it might attend to, with the formula that says it does."""
    levels = _levels(_gather((score, formula) for (score, _), formula in scored.items()))
    for (score, vector), here in scored.items():
        if layer.mask == "all":
            yield vector, _best_anywhere(layer.tie, here, levels[score])
        else:
            yield vector, _best_on_side(layer.mask, layer.tie, here, levels[score])
    if layer.mask != "all":
        yield zero, negate(sometime(layer.mask == "j<i", TRUE))


def _best_on_side(mask: str, tie: str, candidate: Node, level: _Level) -> Node:
    """Of the positions on one side, the winner is a `candidate`."""
    backwards = mask == "j<i"

    def none(formula: Node) -> Node:
        return negate(sometime(backwards, formula))

    # Ties go to the nearest position under j<i with rightmost, and under j>i with leftmost.
    if prefers_near(mask, tie):
        return look(backwards, level.below, both(candidate, none(level.above)))
    return both(sometime(backwards, both(candidate, none(level.at_least))), none(level.above))


def _best_anywhere(tie: str, candidate: Node, level: _Level) -> Node:
    """With no mask, the winner lies on the side that wins ties, or here, or on the other side."""
    favoured, other = ("j>i", "j<i") if tie == "rightmost" else ("j<i", "j>i")
    no_tie_on_favoured = negate(sometime(favoured == "j<i", level.at_least))
    no_better_on_other = negate(sometime(other == "j<i", level.above))
    on_favoured = _best_on_side(favoured, tie, candidate, level)
    on_other = _best_on_side(other, tie, candidate, level)
    wins_on_favoured = all_of([on_favoured, negate(level.above), no_better_on_other])
    wins_here = all_of([candidate, no_tie_on_favoured, no_better_on_other])
    wins_on_other = all_of([on_other, level.below, no_tie_on_favoured])
    return any_of([wins_on_favoured, wins_here, wins_on_other])
