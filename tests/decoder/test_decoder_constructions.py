import itertools
import random

import pytest

from uhatlib import UhatError, decoder, tiling, words


def is_copy(word):
    halves = "".join(word).split("#")
    return len(halves) == 2 and halves[0] == halves[1]


def test_majority():
    model = decoder.majority()
    for word in [*words.up_to("ab", 9), "a" * 2000 + "b" * 2000, "b" * 2000 + "a" * 2001]:
        assert model.accepts(word) == (word.count("a") > word.count("b"))
    assert not model.accepts("")


def test_copy():
    model, rng = decoder.copy(), random.Random(0)
    for word in words.up_to("ab#", 7):
        assert model.accepts(word) == is_copy(word), word
    for _ in range(40):
        half = rng.choices("ab", k=rng.randrange(60))
        word = [*half, "#", *half]
        assert model.accepts(word)
        place = rng.randrange(len(word))
        word[place : place + rng.randrange(2)] = rng.choices("ab#", k=rng.randrange(2))
        assert model.accepts(word) == is_copy(word), word


def test_parity():
    model = decoder.parity()
    assert tuple(model.generate("1101=")) == ("O", "E", "E", "O", "Y")
    for bits in ["", *words.up_to("01", 8), random.Random(0).choices("01", k=1000)]:
        running = ["EO"[ones % 2] for ones in itertools.accumulate(map(int, bits))]
        assert list(model.generate([*bits, "="])) == [*running, "NY"[bits.count("1") % 2]]
    assert str(model.generate("1101=OE")) == "EOY"


def simulated(machine, tape, steps):
    """The rows after the first, and the verdict if it comes within so many steps."""
    rules, state, head, cells = dict(machine.rules), machine.start, 0, list(tape or "_")
    for _ in range(steps):
        if (state, cells[head]) not in rules:
            yield "YES" if state == machine.accept else "NO"
            return
        state, cells[head], move = rules[state, cells[head]]
        head += "LSR".index(move) - 1
        if head < 0:
            yield "NO"
            return
        cells.append("_")
        yield from (f"{state}:{a}" if k == head else a for k, a in enumerate(cells))
        yield "|"


def test_five_heads_run_random_machines():
    rng, endings = random.Random(0), []
    for _ in range(200):
        rules = {
            (q, a): (rng.choice("pqrpqrf"), rng.choice("01_"), rng.choice("LLSRRR"))
            for q in "pqr"
            for a in "01_"
            if q == "p" or rng.random() < 0.9
        }
        machine = tiling.TuringMachine(rules, start="p", accept="f")
        tape, model = rng.choices("01_", k=rng.randrange(4)), decoder.turing(machine)
        expected = list(simulated(machine, tape, 8))
        written = model.stream(decoder.first_row(machine, tape))
        assert list(itertools.islice(written, len(expected))) == expected, (rules, tape)
        assert model.size().heads == 5
        endings.append(expected[-1])
    assert min(map(endings.count, ["YES", "NO", "|"])) > 20


def test_a_machine_that_starts_by_accepting():
    machine = tiling.TuringMachine({}, start="f", accept="f")
    assert decoder.turing(machine).generate(decoder.first_row(machine)) == ("YES",)


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({}, "expected a tiling.TuringMachine"),
        (tiling.TuringMachine({}, "f", "f", end="$"), "no right end"),
        (tiling.TuringMachine({}, "f", "f", blank="|"), "rename that symbol"),
    ],
)
def test_machines_that_are_refused(machine, cause):
    for function in decoder.turing, decoder.first_row:
        with pytest.raises(UhatError, match=cause):
            function(machine)
