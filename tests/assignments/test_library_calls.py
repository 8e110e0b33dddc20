"""No obvious library call earns points, on any question of any assignment.

The calls start from all that a question gives, from the library's stock of models, and from the
judge's own target, since a student can write that down from the statement.
"""

import contextlib
from dataclasses import fields
from itertools import permutations, product
from unittest import mock

import numpy as np
import pytest

from classroom.questions import Sheet
from classroom.questions.sheet import Family
from classroom.questions.targets import automaton, same_within
from tests.assignments import masters
from uhatbook.exercises import kinds
from uhatlib import (
    Model,
    UhatError,
    declared,
    decoder,
    gallery,
    hybrid,
    minimise,
    tiling,
    translate,
    verify,
)
from uhatlib.budget import Budget

BUDGET = Budget(steps=300_000)
ON_TWO_MODELS = (verify.counterexample, verify.only_in)
OF_A_SIZE = (
    declared.formula,
    declared.transformer,
    gallery.dyck,
    gallery.kth_last,
    gallery.repeated_block,
    gallery.stair,
    tiling.counter,
    tiling.counter_word,
    tiling.row_counter,
)


def attempt(label, call, *args, **options):
    """The call's result under its label, unless the library refuses or gives up."""
    try:
        result = call(*args, **options)
    except minimise.Unfinished as search:
        result = search.best
    except UhatError:
        return
    yield f"{call.__name__}({label})", result


def looking_forward(model, budget):
    """The translations look back. So translate the reversed language, and mirror the formula."""
    dfa = translate.to_dfa(model, budget=budget)
    if dfa.num_states > 100:
        return None

    def step(states, token):
        return frozenset(q for q, row in dfa.transitions.items() if row[token] in states)

    reverse = automaton(dfa.alphabet, frozenset(dfa.accepting), step, lambda s: dfa.start in s)
    formula = minimise.simplify(reverse, budget=budget)
    if formula.size().tree > 10_000:
        return None
    return str(formula).translate(str.maketrans("SPYHUFXG", "UFXGSPYH"))


def smallest_future(model, budget):
    return minimise.smallest_formula(model, operators="future", budget=budget)


def minimal_sample(model, budget):
    """Accepted words, cut in two for a fooling set, and as many as the DFA has live states."""
    dfa = translate.to_dfa(model, budget=budget)
    words = dfa.sample(10, min(dfa.num_states - 1, 100), budget=budget)
    return [(word[:5], word[5:]) for word in words]


ON_ONE_MODEL = (
    minimal_sample,
    looking_forward,
    smallest_future,
    minimise.simplify,
    minimise.smallest_formula,
    translate.to_ltl,
    translate.to_brasp,
    translate.to_uhat,
    translate.to_dfa,
    translate.to_rnn,
    translate.least_state_bits,
    verify.shortest_word,
    verify.shortest_rejected,
)


def stock(n):
    for make in OF_A_SIZE if n is not None and n <= 9 else ():
        for label, made in attempt(n, make, n):
            yield label, getattr(made, "model", made)
    yield from ((language.name, language.model) for language in gallery.languages())
    yield from (
        (make.__name__, make()) for make in (decoder.copy, decoder.majority, decoder.parity)
    )


def stock_layers(n):
    """The layers of the library's hybrids, as the dicts that the questions ask for."""
    models = (hybrid.copy_model(n, "abc", relative=True), hybrid.recall_model(1, n))
    for layer in (layer for model in models for layer in model.layers):
        for part in getattr(layer, "heads", [layer]):
            yield (
                f"a stock {type(part).__name__}",
                {f.name: getattr(part, f.name) for f in fields(part)},
            )


def collisions(task, layer):
    """The library's search, on a layer that reads each token's number. Rounding helps it."""
    values = np.arange(1, len(task.alphabet) + 1)[:, None]
    model = hybrid.Hybrid(task, values, [layer], np.zeros((len(task.alphabet), 1)))
    for decimals, length in product((None, 0), (3, 6)):
        step = hybrid.bounds.ssm_step(model, decimals)
        search = attempt(
            decimals, hybrid.bounds.find_collision, task, step, length=length, budget=BUDGET
        )
        yield from ((label, (*found.prefixes, found.query)) for label, found in search if found)


def givens(sheet, n):
    for label, thing in vars(sheet.given).items():
        yield label, thing
        if n is not None and callable(thing):
            # It may be another question's, and take other arguments.
            with contextlib.suppress(Exception):
                yield f"{label}({n})", thing(n)


def check(sheet, question, n, answer):
    return sheet.check(question, answer) if n is None else sheet.check_at(question, n, answer)


def targets(sheet, question, n, solution):
    """The models that the judge holds a right answer against."""
    with mock.patch.object(verify, "counterexample", wraps=verify.counterexample) as spy:
        assert check(sheet, question, n, solution if n is None else solution(n))
    return [("target", call.args[1]) for call in spy.call_args_list[:2]]


def obvious_answers(sheet, question, n, solution):
    yield from stock(n)
    given = list(givens(sheet, n))
    yield from given
    if sheet.name == "hybrids":
        yield from stock_layers(n) if n else collisions(sheet.given.copying, sheet.given.checksums)
    for label, problem in given:
        if isinstance(problem, tiling.Problem):
            yield from attempt(label, tiling.program, problem)
            yield from attempt(label, tiling.solve, problem, budget=BUDGET)
    sources = given + targets(sheet, question, n, solution)
    models = [(label, thing) for label, thing in sources if isinstance(thing, Model)]
    for label, model in models:
        for call in ON_ONE_MODEL:
            for first, result in attempt(label, call, model, budget=BUDGET):
                yield first, result
                if call in (minimise.simplify, translate.to_ltl) and result is not None:
                    for then in (minimise.simplify, translate.to_uhat, translate.to_brasp):
                        yield from attempt(first, then, result, budget=BUDGET)
    for (label, one), (other_label, other) in permutations(models, 2):
        for call in ON_TWO_MODELS:
            yield from attempt(f"{label}, {other_label}", call, one, other, budget=BUDGET)


def winning_calls(sheet, question, solution):
    """A call that passes for each size, or nothing if at some size they all fail."""
    winners = {}
    for n in sorted(sheet.sizes(question, b""), reverse=True) or [None]:
        answers = obvious_answers(sheet, question, n, solution)
        passed = (label for label, answer in answers if check(sheet, question, n, answer))
        winners[n] = next(passed, None)
        if winners[n] is None:
            return {}
    return winners


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "question"), [(name, q) for name in masters.NAMES for q in Sheet(name)._questions]
)
@pytest.mark.parametrize("seed", [0, 1])
def test_no_obvious_library_call_earns_points(name, question, seed):
    sheet, answers = masters.solutions(name, seed)
    assert not winning_calls(sheet, question, answers[question])


def test_the_library_calls_are_judged_on_their_merits_and_not_their_form():
    sheet = Sheet("hybrids")
    _, rounded = next(collisions(sheet.given.copying, sheet.given.checksums))
    assert "The states differ" in sheet.check("collision", rounded).message
    _, latch = next(stock_layers(3))
    assert "has dimension" in sheet.check_at("dial", 3, latch).message
    sheet = Sheet("verification")
    pairs = minimal_sample(sheet.given.doors, BUDGET)
    assert "can swap endings" in sheet.check("fooling_set", pairs).message


def test_a_question_that_the_library_answers_is_caught():
    def at(n):
        target = automaton("ab", "", lambda seen, t: (seen + t)[:n], lambda seen: seen == "b" * n)
        return kinds.formula("ab", "first", lambda answer: same_within(answer, target, tree=99))

    sheet = Sheet("languages")
    sheet._questions = {"easy": Family((1,), (2, 3), at)}
    found = winning_calls(sheet, "easy", lambda n: "b" + " & X(b" * (n - 1) + ")" * (n - 1))
    assert set(found) == {1, 2, 3}
