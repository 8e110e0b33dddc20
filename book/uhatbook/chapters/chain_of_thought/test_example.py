"""The chapter's statements, the numbers that it quotes, and its figures."""

import random
from itertools import islice, product

import pytest

from uhatbook.chapters.chain_of_thought import figures
from uhatbook.chapters.chain_of_thought.example import (
    PARITY,
    configurations,
    has_accepted,
    read_machine,
)
from uhatbook.chapters.chain_of_thought.exercises import tokens_written
from uhatbook.chapters.chain_of_thought.simulator import first_row, turing
from uhatlib import decoder, ltl
from uhatlib.errors import UhatError
from uhatlib.tiling import TuringMachine
from uhatlib.widgets.form import Form

TAPES = ["".join(bits) for n in range(1, 6) for bits in product("01", repeat=n)]


def test_a_formula_predicts_a_decoder_without_positions():
    embedding = {token: {f"is_{token}": 1} for token in "01EOYN"} | {"=": {"equals": 1}}
    model = (
        decoder.Decoder(embedding)
        .head("last bit", query=1, key="is_0 + is_1", fetch={"last": "is_1"})
        .head("a 0", query=1, key="is_0", fetch={"zero": "is_0"})
        .head("a 1", query=1, key="is_1", fetch={"one": "is_1"})
        .head("an O", query=1, key="is_O", fetch={"odd": "is_O"})
        .relu(o="equals + last - 1", n="is_O + zero - 1", late="is_E + one - odd - 1")
        .write({"E": 1, "O": "2*o", "Y": "2*is_E", "N": "3*n + 3*late"}, stop="YN")
    )
    formula = ltl.parse("H '0' | H '1'", "01", at="last")
    assert [model.accepts(w + "=") for w in TAPES] == [formula.accepts(w) for w in TAPES]


def test_five_heads_write_the_configurations():
    rng = random.Random(0)
    for _ in range(60):
        rules = {
            (q, s): (rng.choice("AABBY"), rng.choice("01_"), rng.choice("LRRS"))
            for q, s in product("AB", "01_")
            if q == "A" or rng.random() < 0.8
        }
        machine, tape = TuringMachine(rules, start="A", accept="Y"), rng.choice(TAPES)
        rows = list(islice(configurations(machine, tape), 7))
        wanted = [token for row in rows[1:] for token in (*row, "|")]
        if len(rows) < 7:
            wanted.append("YES" if has_accepted(machine, rows[-1]) else "NO")
        model = turing(machine)
        assert list(islice(model.stream(first_row(machine, tape)), len(wanted))) == wanted
        assert model.size().heads == 5


def test_a_decoder_answers_only_if_its_machine_stops():
    machine = read_machine("A 1 -> Y 1 S, A 0 -> A 0 S")
    model = turing(machine)
    assert model.accepts(first_row(machine, "1"))
    with pytest.raises(UhatError, match="limit"):
        model.generate(first_row(machine, "0"), limit=200)


def test_the_numbers_in_the_prose():
    run = decoder.parity().trace("1101=O")
    assert list(run.heads["read"][5].scores.values()) == [3, 4, 3, 0, -5, -12]
    machine = read_machine(PARITY)
    prompt = first_row(machine, "1101")
    text = [*prompt, *turing(machine).generate(prompt)]
    assert len(text) - len(prompt) == tokens_written(4, 5) == 41
    assert [j for j, token in enumerate(text[:14], 1) if token == "|"] == [1, 6, 12]
    assert (text[7:10], text[14]) == (["O:1", "0", "1"], "E:0")
    assert len(list(configurations(machine, "1" * 99 + "0"))) - 1 == 101


@pytest.mark.parametrize("word", TAPES)
def test_the_parity_figure_ends_with_the_answer(word):
    steps = figures.writing.story(Form({"word": word})).steps
    assert 4 <= len(steps) <= 9
    assert steps[-1].sentence.endswith("`Y`." if word.count("1") % 2 else "`N`.")


@pytest.mark.parametrize(
    ("rules", "tape", "ending"),
    [
        (PARITY, "1101", "`YES`."),
        (PARITY, "11", "`NO`."),
        ("A _ -> A 1 R", "", "still running."),
        ("A 1 -> B 0 S, B 0 -> B 0 L", "1", "`NO`."),
    ],
)
def test_the_machine_figure_shows_every_position(rules, tape, ending):
    for new in range(24):
        steps = figures.simulating.story(Form({"rules": rules, "tape": tape, "new": new})).steps
        assert steps[-1].sentence.endswith(ending)


@pytest.mark.parametrize("rules", ["", "A 1 -> B", "A 1 -> A 1 R, A 1 -> A 0 R", "A 1 -> A 1 L"])
def test_the_machine_figure_refuses_what_it_cannot_show(rules):
    with pytest.raises(UhatError):
        figures.simulating.story(Form({"rules": rules, "tape": "1"}))
