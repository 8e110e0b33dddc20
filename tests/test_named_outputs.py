"""Named outputs, from a program's text to its weights, its files and the verifier."""

import itertools
import json
import pickle
import random
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.random_models import BRASP_MASKS, TIES, random_program, random_uhat
from tests.widgets.facts import facts
from uhatbook.exercises import kinds
from uhatlib import (
    Budget,
    BudgetExceeded,
    UhatError,
    brasp,
    load,
    ltl,
    save,
    translate,
    uhat,
    verify,
    widgets,
)
from uhatlib.cli import main
from uhatlib.engine import solving
from uhatlib.widgets.views.shortest_difference import _places

ROOT = Path(__file__).parents[1]
LINES = """Y_a(i) := rightmost [j<i, 1] Q_a(j) : 0
Y_b(i) := rightmost [j<i, 1] Q_b(j) : 0
last(i) := Q_a(i)"""
PLAIN = brasp.parse(LINES, "ab")
NEAR = brasp.parse(LINES, "ab", outputs="Y_a Y_b")
FAR = NEAR.with_line("Y_b(i) := leftmost [j<i, 1] Q_b(j) : 0")


def short_words(alphabet, longest):
    for length in range(1, longest + 1):
        yield from itertools.product(alphabet, repeat=length)


def bits(model, word, names):
    run = model.trace(word)
    return [run[name] for name in names]


def by_traces(one, other, names, longest):
    words = short_words(one.alphabet, longest)
    return next((w for w in words if bits(one, w, names) != bits(other, w, names)), None)


def by_the_textbook(one, other, names):
    """The shortest word of one program that runs both, and asks if they differ anywhere."""
    first, second = ("\n".join(map(str, program.lines)) for program in (one, other))
    differ = " | ".join(f"!({name}(j) <-> R{name[1:]}(j))" for name in names)
    text = f"{first}\n{second.replace('P', 'R')}\nD(i) := leftmost [all, {differ}] 1 : 0"
    return verify.textbook.shortest_word(brasp.parse(text, one.alphabet))


def with_a_slip(program, rng):
    lines = list(program.lines)
    k = rng.choice([k for k, line in enumerate(lines) if isinstance(line, brasp.Attention)])
    lines[k] = replace(lines[k], mask=rng.choice(BRASP_MASKS), tie=rng.choice(TIES))
    return replace(program, lines=lines, at=rng.choice(["first", "last"]))


@pytest.mark.parametrize("head", [None, *itertools.product(BRASP_MASKS, TIES)], ids=str)
def test_random_programs_and_their_weights_against_two_definitions(head):
    answers = set()
    for seed in range(20):
        rng = random.Random(f"{seed} {head}")
        names = rng.sample(["P0", "P1", "P2"], rng.randint(1, 3))
        one = replace(random_program(rng, "ab", head=head), outputs=names)
        other = with_a_slip(one, rng)
        weights = translate.to_uhat(other)
        scrambled = uhat.scrambled(weights, seed)
        expected = by_the_textbook(one, other, names)
        short = tuple(expected) if expected and len(expected) <= 4 else None
        for model in (other, weights, scrambled, translate.to_brasp(scrambled)):
            assert tuple(model.outputs) == tuple(names)
            assert verify.counterexample(one, model) == expected
            assert verify.counterexample(model, other) is None
            assert verify.counterexample(model, other, outputs=()) is None
            assert by_traces(one, model, names, 4) == short
        answers.add(expected is None)
    assert answers == {True, False}


def test_dense_weights_against_their_traces():
    answers = set()
    for seed in range(60):
        rng = random.Random(seed)
        base = random_uhat(rng)
        x, y, z = (rng.choices([1, -1, "1/2", 0], k=len(base.accept)) for _ in range(3))
        one, other = (
            uhat.UHAT(base.embedding, base.layers, base.accept, outputs={"Y": x, "H1": vector})
            for vector in (y, z)
        )
        word = verify.counterexample(one, other)
        assert by_traces(one, other, ["Y", "H1"], len(word or "aaaaa")) == (word and tuple(word))
        assert by_traces(one, translate.to_brasp(one), ["Y", "H1"], 3) is None
        answers.add(word is None)
    assert answers == {True, False}


def induction_head(tokens, wrong=None):
    score = " | ".join(f"Q_{b}(i) & P_{b}(j)" for b in tokens)
    lines = [f"P_{a}(i) := rightmost [j<i, 1] Q_{a}(j) : 0" for a in tokens]
    for a in tokens:
        tie = "leftmost" if a == wrong else "rightmost"
        lines.append(f"Y_{a}(i) := {tie} [j<=i, {score}] Q_{a}(j) : 0")
    return brasp.parse("\n".join(lines), tokens, outputs=[f"Y_{a}" for a in tokens])


def test_induction_heads_that_differ_in_an_earlier_line():
    right, wrong = induction_head("abcdef"), induction_head("abcdef", wrong="c")
    for model in (right, translate.to_uhat(right)):
        assert verify.counterexample(right, model) is None
        assert str(verify.counterexample(wrong, model)) == "aaca"
        assert verify.counterexample(wrong, model, outputs=()) is None
        assert verify.counterexample(wrong, model, outputs="Y_a, Y_f") is None
        assert str(verify.counterexample(wrong, model, outputs="Y_c")) == "aaca"


def test_a_witness_may_be_longer_than_a_trace(monkeypatch):
    monkeypatch.setattr("uhatlib.model.MAX_TRACE_LENGTH", 2)
    monkeypatch.setattr("uhatlib.uhat.transformer.MAX_TRACE_LENGTH", 2)
    assert str(verify.counterexample(NEAR, translate.to_uhat(FAR))) == "aba"


def test_a_false_witness_is_caught(monkeypatch):
    monkeypatch.setattr(solving, "shortest", lambda *_: np.array([0, 0, 0]))
    with pytest.raises(AssertionError, match="do not bear out"):
        verify.counterexample(NEAR, translate.to_uhat(FAR))


def test_what_is_compared():
    assert str(verify.counterexample(PLAIN, FAR)) == str(verify.counterexample(FAR, PLAIN)) == "aba"
    assert verify.counterexample(NEAR, NEAR.with_line("last(i) := 0")) is None
    assert str(verify.counterexample(NEAR, NEAR.with_line("last(i) := 0"), outputs="last")) == "a"
    assert verify.counterexample(NEAR, replace(NEAR, outputs="Y_b Y_a", alphabet="ba")) is None
    assert str(verify.counterexample(replace(NEAR, alphabet="ba"), translate.to_uhat(FAR))) == "bab"
    assert verify.counterexample(FAR, ltl.parse("a", "ab", at="last")) is None
    assert str(verify.counterexample(ltl.parse("a", "ab"), FAR)) == "ab"
    assert verify.textbook.counterexample(NEAR, FAR, outputs=()) is None
    with pytest.raises(UhatError, match=r"only languages: give outputs=\(\)"):
        verify.textbook.counterexample(NEAR, FAR)
    with pytest.raises(BudgetExceeded):
        verify.counterexample(NEAR, FAR, budget=Budget(steps=10))


@pytest.mark.parametrize(
    ("other", "outputs", "cause"),
    [
        (replace(NEAR, outputs="Y_a"), None, r"only one .* Y_b; choose some with outputs="),
        (translate.to_uhat(PLAIN), None, r"second model has no output 'Y_a'.*outputs=\(\)"),
        (brasp.parse("Y_a(i) := 1", "ab"), None, "second model has no output 'Y_b'"),
        (translate.to_uhat(NEAR), "last", "second model has no output 'last'"),
        (ltl.parse("a", "ab"), "Y_a", "second model has no output"),
        (NEAR, ["Z"], "first model has no output 'Z'"),
        (NEAR, 3, "must be a list"),
        (replace(NEAR, alphabet="abc"), None, "alphabet"),
        (LINES, "Y_a", "parse the text first"),
    ],
    ids=range(9),
)
def test_comparisons_that_are_refused(other, outputs, cause):
    with pytest.raises(UhatError, match=cause):
        verify.counterexample(NEAR, other, outputs=outputs)


@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("# outputs: Y_a Y_b", "Y_a Y_b"),
        ("  #OUTPUTS :Y_b,Y_a\r", "Y_b Y_a"),
        ("// Output = Y_a.", "Y_a"),
        ("% outputs: [Y_a(i), 'Y_b']  # the next token, if any", "Y_a Y_b"),
        ("# outputs: Y_a\n# outputs: Y_b Y_a", "Y_a Y_b"),
        ("# outputs: last", "last"),
        ("# output: last", ""),
        ("# Output: the last position", ""),
        ("# outputs: 1 if Y_a holds", ""),
        ("# outputs: whether Y_a holds", ""),
        ("# outputs: Y_a & Y_b", ""),
        ("# outputs: two bits", ""),
        ("# outputs:", ""),
        ("# its outputs: Y_a", ""),
    ],
)
def test_the_comment_as_people_type_it(comment, names):
    for text in (f"{comment}\n{LINES}", f"{LINES}\n{comment}"):
        assert brasp.parse(text, "ab") == replace(PLAIN, outputs=names.split())
        assert brasp.parse(text, "ab", outputs=()) == PLAIN


@pytest.mark.parametrize(
    ("names", "cause"),
    [("Y_a Yb", "Yb; did you mean Y_b"), ("y_a", "y_a; did you mean Y_a"), ("Y_a, Z", "output Z$")],
)
def test_a_slip_in_a_name_is_refused(names, cause):
    with pytest.raises(UhatError, match=cause):
        brasp.parse(f"# outputs: {names}\n{LINES}", "ab")
    with pytest.raises(UhatError, match=cause):
        brasp.Program(PLAIN.lines, "ab", outputs=names)


def test_other_ways_to_name_a_programs_outputs():
    for given in (iter(["Y_a", "Y_b"]), {"Y_b", "Y_a"}, translate.to_uhat(NEAR).outputs):
        assert brasp.Program(PLAIN.lines, "ab", outputs=given) == NEAR != PLAIN
    p = brasp.Builder("ab")
    p.is_a = p.Q_a(brasp.i)
    assert p.build(outputs="is_a").outputs == ("is_a",)
    dialect = brasp.parse("alphabet a b\n# outputs: x\nx = symbol a\ny = !x\noutput y")
    assert dialect.trace("ab")[dialect.outputs[0]] == (1, 0)
    first = replace(NEAR, at="first")
    assert brasp.parse(str(first), "ab") == brasp.parse(repr(first), "ab") == first


def test_a_uhats_outputs():
    def make(outputs):
        return uhat.UHAT({"a": [1, 0], "b": [-1, 2]}, [], [1, 0], outputs=outputs)

    given = {"x0": [0, "1/2"], "never": [0, 0]}
    model = make(given)
    given["x0"][1] = 5
    model.outputs.clear()
    assert model.dense(float)["outputs.x0"].tolist() == [0, 0.5]
    assert len({model, make(model.outputs), pickle.loads(pickle.dumps(model)), make({})}) == 2
    run = model.trace("ab")
    assert (run["x0"], run["never"], run.output) == ((0, 1), (0, 0), (1, 0))
    assert model.size().weights == make(None).size().weights + 1
    for bad, cause in [
        ({"x": [1]}, "output x has length 1"),
        ({"x": [1, "one"]}, "output x"),
        ({3: [1, 1]}, "dict from names"),
        (["x"], "dict from names"),
    ]:
        with pytest.raises(UhatError, match=cause):
            make(bad)


@pytest.mark.parametrize("arrow", [translate.to_brasp, translate.to_uhat])
def test_only_a_file_with_outputs_needs_version_2(arrow, tmp_path):
    path = tmp_path / "model.json"
    for model, version in ((arrow(PLAIN), 1), (arrow(NEAR), 2)):
        save(model, path)
        fields = json.loads(path.read_text())
        assert (load(path), fields["version"], "outputs" in fields) == (model, version, version > 1)
    for junk in ("Y_a", None, ["Z"], {"Y_a": [1]}):
        path.write_text(json.dumps(fields | {"outputs": junk}))
        with pytest.raises(UhatError, match=r"damaged: .*output"):
            load(path)


@pytest.mark.parametrize("name", ["v2_brasp.json", "v2_uhat.json"])
def test_saved_outputs_open(name):
    model = load(ROOT / "tests/files/saved" / name)
    assert bits(model, "aabb", model.outputs) == [(0, 1, 1, 0), (0, 1, 0, 1)]


@pytest.fixture
def shell(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def test_the_command_keeps_shows_and_compares_outputs(shell):
    Path("near.brasp").write_bytes(f"# alphabet: ab\r\n# Outputs: Y_a, Y_b\r\n{LINES}".encode())
    save(uhat.scrambled(translate.to_uhat(FAR)), "far.json")
    save(translate.to_uhat(PLAIN), "plain.json")
    shell("translate near.brasp --to uhat -o near.json")
    shell("translate near.json --to brasp -o again.brasp")
    assert "\n# outputs: Y_a Y_b\n" in Path("again.brasp").read_text()
    assert shell("compare again.brasp near.json") == (0, "equal\n", "")
    report = "different\taba\noutput\tY_b\nposition\t3\n1\tagain.brasp\n0\tfar.json\n"
    assert shell("compare again.brasp far.json") == (1, report, "")
    assert shell("compare near.brasp far.json --outputs Y_a") == (0, "equal\n", "")
    assert re.search(r"^ *Y_b +0 +1 +1$", shell("run far.json baa --trace")[1], re.MULTILINE)
    code, _, error = shell("compare near.brasp plain.json")
    assert code == 2
    assert error.endswith('--outputs NAMES, or compare the languages with --outputs ""\n')


def test_the_manuals_example_of_the_command(shell):
    section = (ROOT / "book/command.md").read_text("utf-8").split("## Named outputs")[1]
    for step in section.split("```")[1].split("$ ")[1:]:
        line, shown = step.split("\n", 1)
        if line.startswith("printf"):
            _, text, _, name = shlex.split(line)
            Path(name).write_text(text.replace("\\n", "\n"))
        else:
            assert shell(line.removeprefix("uhatlib")) == (int("different" in shown), shown, "")


def test_widgets_and_exercises_compare_languages():
    def found(name, **changes):
        return facts(name, dict(getattr(widgets, name)()._state) | {"alphabet": "ab"} | changes)

    assert found("playground", first=str(NEAR), second=str(FAR)) == {"proved": True}
    assert found("shortest_difference", specification=str(NEAR), model=str(FAR)) == {"proved": True}
    assert _places(translate.to_uhat(NEAR))[-1][0] == "accept"
    assert "Proved" in kinds.same_language(FAR, PLAIN)
