"""Each of the engine's routes alone, since on a small model the first to be tried always wins."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tests.random_models import TIES, random_dfa, random_formula, random_program, random_uhat
from uhatlib import Budget, BudgetExceeded, brasp, translate, uhat
from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import dfa_from_table
from uhatlib.engine import automata, bimachines, exploring, pruning, signals, stepping
from uhatlib.engine.abstraction import Abstraction
from uhatlib.engine.automata import Automaton
from uhatlib.engine.brute_force import BruteForce
from uhatlib.engine.cases import Cases, with_searches_split
from uhatlib.engine.evaluating import Evaluator
from uhatlib.engine.machine import RegisterMachine
from uhatlib.engine.matching import no_word
from uhatlib.engine.merging import merged
from uhatlib.engine.network import Compiler
from uhatlib.engine.parts import ProductBuilder
from uhatlib.engine.turns import turn
from uhatlib.translate.dispatch import as_verdict
from uhatlib.verify import textbook

ABC = ("a", "b", "c")


def verdict_of(model):
    return as_verdict(model, ABC, Meter())


def as_dfa(automaton):
    return dfa_from_table(ABC, automaton.table[:, automaton.letter], automaton.output == 1)


def spelt(path, first_token):
    return None if path is None else tuple(ABC[first_token[letter]] for letter in path)


def first_when_reversed(dfa):
    """The first shortest word of the mirror image, built letter by letter from the end."""
    if (shortest := dfa.shortest_word()) is None:
        return None
    reached = [{dfa.start}]
    for _ in shortest[1:]:
        reached.append({dfa.transitions[state][a] for state in reached[-1] for a in ABC})
    goals, word = set(dfa.accepting), []
    for states in reversed(reached):
        leads = {a: {s for s in states if dfa.transitions[s][a] in goals} for a in ABC}
        word.append(next(a for a in ABC if leads[a]))
        goals = leads[word[-1]]
    return tuple(word)


def any_model(seed):
    return [random_formula, random_program, random_uhat][seed % 3](random.Random(seed), "abc")


def by_bimachines(verdict, tokens=3):
    return Evaluator(verdict, tokens, Meter()).automaton()


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("seed", range(90))
def test_bimachines_and_the_product_of_parts(seed, packed, monkeypatch):
    monkeypatch.setattr(bimachines, "SHORT_TURN", 0 if packed else 10**9)
    monkeypatch.setattr(automata, "_MOST_ROUNDS", seed % 2 * 100)
    monkeypatch.setattr(bimachines, "_FEW_MOVES", seed // 2 % 2 * 1000)
    monkeypatch.setattr("uhatlib.engine.evaluating._FEW_CELLS", seed // 4 % 2 * 1000)
    model = any_model(seed)
    expected = textbook.to_dfa(model)
    assert as_dfa(by_bimachines(verdict_of(model))) == expected
    parts = ProductBuilder(verdict_of(model), 3, Meter()).automaton()
    assert as_dfa(parts) == expected
    assert len(parts.table) == expected.num_states


@pytest.mark.parametrize("seed", range(45))
def test_the_reversal_of_the_mirror_image(seed):
    model = any_model(seed)
    mirrored = by_bimachines(signals.mirror(verdict_of(model)))
    outputs, expected = mirrored.output[mirrored.table], textbook.to_dfa(model)
    by_registers = bimachines.reversal(mirrored.letter, mirrored.table, outputs, Meter())
    for found in by_registers, automata.reversed_by_sets(mirrored, Meter()):
        assert as_dfa(found) == expected
        assert len(found.table) == expected.num_states


def by_cases(verdict, tokens=3, meter=None):
    """Split as far as it goes, and solve what is left by its automaton."""
    cases = Cases(verdict, tokens, Meter(Budget()))
    if cases.helps or verdict.signal.op == "|":
        return cases.shortest(by_cases)
    found = by_bimachines(signals.at_an_end(verdict), tokens)
    table = found.table[:, found.letter]
    word = dfa_from_table(ABC[:tokens], table, found.output == 1).shortest_word()
    return word and [ABC.index(token) for token in word]


@pytest.mark.parametrize("seed", range(90))
def test_cases(seed):
    model = any_model(seed) if seed % 2 else left_looking(seed // 2)
    dfa, verdict = textbook.to_dfa(model), verdict_of(model)
    assert spelt(by_cases(verdict), range(3)) == dfa.shortest_word()
    opposite = verdict._replace(signal=signals.negate(verdict.signal))
    assert spelt(by_cases(opposite), range(3)) == (~dfa).shortest_word()
    weights = verdict_of(translate.to_uhat(model))
    assert (
        by_cases(verdict._replace(signal=signals.apply("^", verdict.signal, weights.signal)))
        is None
    )


@pytest.mark.parametrize("seed", range(60))
def test_cases_at_any_position(seed):
    program = random_program(random.Random(seed), "abc")
    last = program.lines[-1].name
    text = f"{program}\nboth(i) := {last}(i) & !P1(i)"
    somewhere = brasp.parse(f"{text}\nS(i) := leftmost [all, both(j)] 1 : 0", "abc")
    verdict = verdict_of(brasp.parse(text, "abc"))._replace(at="any")
    assert spelt(by_cases(verdict), range(3)) == textbook.shortest_word(somewhere)


def searching_with_tables(seed):
    """Some position, or every one, passes a test that looks its token up on both sides."""
    rng = random.Random(seed)
    same, found = "Q_a(i) & Q_a(j) | Q_b(i) & Q_b(j)", rng.randint(0, 1)
    masks, (x, y) = ["j<i", "j>i", "j<=i", "j>=i", "all"], rng.choices(["", "!"], k=2)
    lines = [
        f"P(i) := {rng.choice(TIES)} [{rng.choice(masks)}, Q_c(j)] 1 : 0",
        f"L(i) := {rng.choice(TIES)} [j<i, {same}] P(j) : {rng.randint(0, 1)}",
        f"R(i) := {rng.choice(TIES)} [j>i, ({same}) & {x}P(j)] 1 : 0",
        f"T(i) := L(i) {rng.choice(['&', '|'])} {y}R(i)",
        f"Y(i) := {rng.choice(TIES)} [{rng.choice(masks[:4])}, {x}T(j)] {found} : {1 - found}",
    ]
    program = brasp.parse("\n".join(lines), "abc")
    return program, [program, translate.to_uhat(program)][seed % 2]


@pytest.mark.parametrize("seed", range(40))
def test_a_search_that_is_split_finds_the_same(seed):
    program, model = searching_with_tables(seed)
    verdict = verdict_of(model)
    split = verdict._replace(signal=with_searches_split(verdict.signal, 3, Meter()))
    assert as_dfa(by_bimachines(split)) == textbook.to_dfa(program)


def test_searches_are_split_in_programs_and_in_weights():
    given = [verdict_of(searching_with_tables(seed)[1]).signal for seed in range(40)]
    is_split = [with_searches_split(signal, 3, Meter()) is not signal for signal in given]
    assert sum(is_split[::2]) >= 15
    assert sum(is_split[1::2]) >= 5


def test_many_of_those_models_split_into_cases():
    verdicts = (verdict_of(left_looking(seed)) for seed in range(45))
    assert sum(Cases(verdict, 3, Meter()).helps for verdict in verdicts) >= 5


def left_looking(seed):
    """Models with tables. Those of one kind accept late, and a latch stops their wrong words."""
    rng = random.Random(seed)
    if seed % 3 == 0:
        return random_uhat(rng, "abc", heads=2, head=("j<i", rng.choice(TIES)))
    program = random_program(rng, "abc", head=("j<i", rng.choice(TIES)))
    if seed % 3 == 1:
        return program
    ages = [f"A{k + 1}(i) := rightmost [j<i, 1] A{k}(j) : 0" for k in range(rng.randint(3, 20))]
    same = "(Q_a(i) <-> Q_a(j)) & (Q_b(i) <-> Q_b(j))"
    lines = [
        str(program),
        f"T(i) := {rng.choice(TIES)} [j<i, {same}] P1(j) : {rng.randint(0, 1)}",
        "twice(i) := rightmost [j<i, 1] Q_a(j) & Q_a(i) | Q_b(j) & Q_b(i) | Q_c(i) & !Q_a(j) : 0",
        "ok(i) := rightmost [j<i, twice(j)] 0 : !twice(i)",
        "A0(i) := 1",
        *ages,
        f"Y(i) := ok(i) & A{len(ages)}(i) & (T(i) | P2(i))",
    ]
    return brasp.parse("\n".join(lines), "abc")


@pytest.mark.parametrize("seed", range(90))
def test_the_machine_with_and_without_its_abstraction(seed, monkeypatch):
    monkeypatch.setattr(pruning, "_DEEP", seed % 4)
    monkeypatch.setattr(exploring, "_LARGEST_INDEX", seed % 2 << 20)
    model, meter = left_looking(seed), Meter(Budget())
    if model.at == "first":
        object.__setattr__(model, "at", "last")
    expected = textbook.to_dfa(model)
    firsts = {False: expected.shortest_word(), True: first_when_reversed(expected)}
    network = merged(Compiler(verdict_of(model).signal, 3, meter).build())
    machine, letter = RegisterMachine(network), np.array(network.letter)

    keys, table = exploring.explore(machine.space, meter)
    plain = Automaton(letter, table, machine.accepts.read(keys))
    assert as_dfa(automata.minimal(plain, meter)) == expected
    for mirrored, word in firsts.items():
        path = exploring.first_path(machine.space, machine.accepts.read, mirrored, meter)
        assert spelt(path, network.first_token) == word
    if machine.queries:
        abstraction = Abstraction(machine)
        accepts, edges = pruning.explore(abstraction)
        assert (
            as_dfa(automata.from_edges(letter, edges, accepts.astype(np.int8), meter)) == expected
        )
        for mirrored, word in firsts.items():
            assert spelt(pruning.first_path(abstraction, mirrored), network.first_token) == word


def each_word_in_turn(dfa, search, longest):
    """Let the search find the language's first word, ban that word, and so on.

    The ban is an automaton's run. Gives pairs: what was found, and what should have been.
    """
    for _ in range(6):
        word = dfa.shortest_word()
        yield search(verdict_of(dfa).signal), word if word and len(word) <= longest else None
        if word is None:
            return
        chain = {k: {token: k + 1} for k, token in enumerate(word)}
        dfa -= DFA(ABC, chain, 0, [len(word)])


@pytest.mark.parametrize("seed", range(60))
def test_trying_short_words(seed, monkeypatch):
    monkeypatch.setattr("uhatlib.engine.brute_force._FIRST_BATCH", 1 + seed % 5)
    monkeypatch.setattr("uhatlib.engine.brute_force._FEW_WORDS", 1)
    model = any_model(seed) if seed % 10 else random_dfa(random.Random(seed), "abc")
    signal = signals.at_last(verdict_of(model))

    def search(allowed):
        return by_brute_force(signals.apply("&", signal, allowed))

    for found, expected in each_word_in_turn(textbook.to_dfa(model), search, 3):
        assert found == expected
    rejected = (~textbook.to_dfa(model)).shortest_word()
    found = by_brute_force(signals.negate(signal))
    assert found == (rejected if rejected and len(rejected) <= 3 else None)


def by_brute_force(signal):
    meter = Meter()
    found = turn(BruteForce(signal, 3, meter).first_word, 10**7, meter)
    return spelt(found[0], range(3)) if found else None


def are_matched(one, other):
    differ, meter = signals.apply("^", verdict_of(one).signal, verdict_of(other).signal), Meter()
    return bool(turn(lambda: no_word(Compiler(differ, 3, meter)), 10**7, meter))


def mutants(program):
    """The program with one line's tie-breaking, mask or default changed."""
    for line in program.lines:
        if isinstance(line, brasp.Attention):
            tie = "leftmost" if line.tie == "rightmost" else "rightmost"
            mask = {"j<i": "j<=i", "j<=i": "j>=i", "j>=i": "j>i"}.get(line.mask, "j<i")
            for change in ({"tie": tie}, {"mask": mask}, {"default": ~line.default}):
                yield program.with_line(str(replace(line, **change)))


@pytest.mark.parametrize("seed", range(60))
def test_models_that_are_matched_are_equal(seed):
    program = random_program(random.Random(seed), "abc")
    weights = uhat.scrambled(translate.to_uhat(program), seed)
    for mutant in mutants(program):
        if are_matched(mutant, weights):
            assert textbook.counterexample(mutant, program) is None


def test_most_programs_and_all_these_formulas_are_matched_with_their_weights():
    programs = [random_program(random.Random(seed), "abc") for seed in range(30)]
    assert sum(are_matched(program, translate.to_uhat(program)) for program in programs) >= 18
    formulas = [random_formula(random.Random(seed), "abc") for seed in range(30)]
    assert all(are_matched(formula, translate.to_uhat(formula)) for formula in formulas)


def test_a_case_rules_out_no_length_for_the_whole_question():
    def gives_up(case, tokens, meter):
        meter.rule_out(99)
        meter.spend(10**9, "working")

    again = brasp.parse("Y(i) := rightmost [j<i, Q_a(i) <-> Q_a(j)] 1 : 0", "abc")
    with pytest.raises(BudgetExceeded) as refusal:
        Cases(verdict_of(again), 3, Meter()).shortest(gives_up)
    assert "No word" not in str(refusal.value)


@pytest.mark.parametrize("seed", range(60))
def test_stepping(seed):
    model = left_looking(seed)
    object.__setattr__(model, "at", "last")
    dfa, signal = textbook.to_dfa(model), verdict_of(model).signal

    def search(signal, mirrored=False):
        return spelt(stepping.first_word(signal, 3, mirrored, Meter()), range(3))

    assert as_dfa(stepping.automaton(signal, 3, Meter())) == dfa
    assert search(signal, mirrored=True) == first_when_reversed(dfa)
    assert search(signals.apply("^", signal, verdict_of(dfa).signal)) is None
    for found, expected in each_word_in_turn(
        dfa, lambda s: search(signals.apply("&", signal, s)), 99
    ):
        assert found == expected


def test_many_of_those_models_have_tables():
    networks = (Compiler(verdict_of(left_looking(s)).signal, 3, Meter()).build() for s in range(30))
    assert sum(bool(RegisterMachine(merged(network)).queries) for network in networks) >= 10


@pytest.mark.parametrize("seed", range(12))
def test_a_sample_of_the_letters_changes_no_minimal_automaton(seed, monkeypatch):
    monkeypatch.setattr(automata, "_FEW_LETTERS", 1)
    rng = np.random.default_rng(seed)
    table, output = rng.integers(1, 4, (9, 5), np.int32), np.array([0, *rng.integers(0, 2, 8)])
    tokens = tuple("abcde")
    expected = dfa_from_table(tokens, table, output == 1).minimise()
    keys, table = exploring.explore(
        exploring.Space(1, 9, 5, lambda k: table[k[:, 0], :, None].astype(np.int64)), Meter()
    )
    found = automata.minimal(Automaton(np.arange(5), table, output[keys[:, 0]]), Meter())
    assert dfa_from_table(tokens, found.table, found.output == 1) == expected


@pytest.mark.parametrize("seed", range(12))
def test_hashes_that_collide_change_no_answer(seed, monkeypatch):
    model = any_model(seed)
    monkeypatch.setattr(automata, "scramble", lambda x: x % np.uint64(2))
    monkeypatch.setattr(automata, "_weights", automata._weights.__wrapped__)
    assert as_dfa(by_bimachines(verdict_of(model))) == textbook.to_dfa(model)
