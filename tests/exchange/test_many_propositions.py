"""LTLf whose valuations are too many to list."""

import pickle
import random

import pytest

from tests.exchange.test_ltlf import as_sets, holds, random_ltlf
from tests.random_models import as_text, random_words
from uhatlib import Budget, BudgetExceeded, UhatError, ltl, save, translate, verify
from uhatlib.engine.turns import turn
from uhatlib.exchange import from_ltlf, to_ltlf
from uhatlib.files import from_json, to_json
from uhatlib.verify import symbolic, textbook

NAMES = [f"p{k}" for k in range(24)]
WIDE = [*"abc", *NAMES]


@pytest.mark.parametrize("route", ["by diagrams", "by lengths"])
@pytest.mark.parametrize("seed", range(40))
def test_witnesses_are_as_short_as_the_textbook_routes(seed, route, monkeypatch):
    def alone(shares, meter):
        """Trying the short lengths never proves that there is no word."""
        by_diagrams, by_lengths = shares
        found = turn(by_diagrams if route == "by diagrams" else by_lengths, 10**7, meter)
        return found[0] if found else None

    monkeypatch.setattr(symbolic, "race", alone)
    rng = random.Random(seed)
    trees = [("&", random_ltlf(rng), ("X[!]", random_ltlf(rng, 2))) for _ in range(2)]
    wide = [from_ltlf(as_text(tree), WIDE) for tree in trees]
    one, other = (textbook.to_dfa(from_ltlf(as_text(tree), "a b c")) for tree in trees)
    for word, language in [
        (verify.shortest_word(wide[0]), one),
        (verify.shortest_rejected(wide[0]), ~one),
        (verify.only_in(*wide), one - other),
        (verify.counterexample(*wide), one ^ other),
    ]:
        assert len(word or ()) == len(language.shortest_word() or ())
        assert word is None or language.accepts(word)
    for word in random_words(rng, ["{}", "{a,p3}", "{a,b}", "{b,c,p10,p9}", "{c}"], 10, 4):
        assert wide[0].accepts(word) == holds(trees[0], as_sets(word))
    assert verify.counterexample(wide[0], from_ltlf(to_ltlf(wide[0]), WIDE)) is None


def test_all_24_propositions_matter():
    chain = " & ".join(f"G(p{k} -> X[!] F p{k + 1})" for k in range(23))
    assert verify.shortest_word(from_ltlf(f"p0 & {chain}")) == tuple(f"{{{p}}}" for p in NAMES)
    assert verify.shortest_word(from_ltlf(f"p0 & G !p23 & {chain}")) is None
    released = from_ltlf("!(" + " R ".join(f"!{name}" for name in NAMES) + ")")
    assert verify.counterexample(from_ltlf(" U ".join(NAMES)), released) is None


# A diagram for this is exponential, since the propositions come in the wrong order.
TANGLED = "({}) & {}".format(
    " | ".join(f"a{k}" for k in range(30)), " & ".join(f"(a{k} <-> b{k})" for k in range(30))
)


@pytest.mark.parametrize("length", [1, 2, 5])
def test_a_short_witness_needs_no_diagram(length):
    formula = from_ltlf(f"G({TANGLED}) & {'X[!] ' * (length - 1)}(b7 & a20)")
    assert len(verify.shortest_word(formula, budget=Budget(steps=4_000_000))) == length


@pytest.mark.parametrize(("unit", "limit"), [("steps", 20_000), ("megabytes", 1), ("seconds", 0.1)])
def test_the_budget_holds(unit, limit):
    formula = from_ltlf(f"{TANGLED} & a0 & !b0")
    with pytest.raises(BudgetExceeded, match=unit):
        verify.shortest_word(formula, budget=Budget(**{unit: limit}))


def test_what_needs_the_alphabet_is_refused(tmp_path):
    formula = from_ltlf("F a", WIDE)
    assert repr(formula) == "<formula over 27 propositions>"
    assert not formula.accepts("")
    for call in (translate.to_dfa, translate.to_uhat, str, lambda f: save(f, tmp_path / "f.json")):
        with pytest.raises(BudgetExceeded, match="27 propositions"):
            call(formula)
    for token in ("a", "{z}", "{b,a}", "{a,a}", "{a", 3):
        with pytest.raises(UhatError, match="is no valuation"):
            formula.accepts(["{a}", token])
    with pytest.raises(UhatError, match="only one formula has 'p0'"):
        verify.counterexample(formula, from_ltlf("F a", "a b c"))
    with pytest.raises(UhatError, match="only with another from `from_ltlf`"):
        verify.counterexample(ltl.parse("a", "ab"), formula)


def test_a_formula_over_propositions_is_a_value_like_any_formula():
    narrow, wide = from_ltlf("a U b"), from_ltlf("a U b", WIDE)
    saved = from_json(to_json(narrow).encode(), "saved")
    assert (saved, narrow, hash(saved)) == (narrow, saved, hash(narrow))
    assert len({narrow, wide, *pickle.loads(pickle.dumps([narrow, wide]))}) == 2
    assert wide != from_ltlf("b U a", WIDE)
