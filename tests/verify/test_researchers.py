"""Programs from the literature, within the steps that a translation has by default."""

from dataclasses import replace

import pytest

from benchmarks import literature, literature_held_out, literature_more
from benchmarks.researchers import induction_head, wide_but_short
from uhatlib import brasp, exchange, gallery, tiling, translate, verify
from uhatlib.budget import SOME_SECONDS
from uhatlib.dfa import DFA
from uhatlib.verify import textbook

FAMILIES = [*literature.SIZES, *literature_more.SIZES, *literature_held_out.SIZES]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_small_member_has_the_automaton_of_its_definition(family):
    model, definition = family(2)
    dfa = translate.to_dfa(model)
    assert translate.to_dfa(translate.to_uhat(model)) == dfa
    first = dfa.shortest_word()
    for length in (len(first), 2 * len(first) + 1):
        for accepted in (True, False):
            if (dfa if accepted else ~dfa).count(length):
                assert {definition(word) for word in dfa.sample(length, 50, accepted)} == {accepted}


@pytest.mark.parametrize("compiled", [False, True])
def test_brackets_to_depth_32(compiled):
    program = gallery.dyck(32).model
    moves = {k: {"l": k + 1} | ({"r": k - 1} if k else {}) for k in range(32)} | {32: {"r": 31}}
    dfa = translate.to_dfa(translate.to_uhat(program) if compiled else program)
    assert dfa == DFA("lr", moves, 0, [0]).minimise()


@pytest.mark.parametrize(("wrong", "word"), [((), None), (["t17"], ("t0", "t0", "t17", "t0"))])
def test_an_induction_head_against_its_weights(wrong, word):
    weights = translate.to_uhat(induction_head(40))
    assert verify.counterexample(induction_head(40, wrong), weights, budget=SOME_SECONDS) == word


def test_the_witness_against_a_small_induction_head_is_the_textbook_routes():
    right, wrong = induction_head(2), induction_head(2, ["t1"])
    expected = textbook.counterexample(right, wrong, outputs=())
    assert expected
    assert verify.counterexample(wrong, translate.to_uhat(right)) == expected


def test_a_tiling_that_is_read_from_its_end():
    program = tiling.program(tiling.counter(2))
    turned = (
        replace(line, tie="leftmost", mask="j>i") if isinstance(line, brasp.Attention) else line
        for line in program.lines
    )
    dfa = translate.to_dfa(brasp.Program(turned, program.alphabet, at="first"))
    assert dfa.shortest_word() == tuple(tiling.counter_word(2))[::-1]


def test_an_induction_head_that_further_heads_read_is_matched_with_its_weights():
    head = induction_head(10)
    guesses = [f"G_{a}(i) := rightmost [j<i, 1] Y_{a}(j) : 0" for a in head.alphabet]
    missed = " | ".join(f"G_{a}(j) & !Q_{a}(j)" for a in head.alphabet)
    lines = [*map(str, head.lines), *guesses, f"ok(i) := rightmost [j<=i, {missed}] 0 : 1"]
    program = brasp.parse("\n".join(lines), head.alphabet)
    assert verify.counterexample(program, translate.to_uhat(program), budget=SOME_SECONDS) is None


def test_look_ups_on_both_sides_of_every_position():
    assert translate.to_dfa(literature_held_out.sorted_set(9)[0]).num_states == 2**10 + 1


def test_a_wide_formula_with_a_short_word():
    formula = exchange.from_ltlf(wide_but_short(24))
    assert verify.shortest_word(formula, budget=SOME_SECONDS) == ("{}",)
