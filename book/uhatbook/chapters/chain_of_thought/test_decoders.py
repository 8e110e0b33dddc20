import doctest
import itertools
import random

import pytest

from uhatbook.chapters.chain_of_thought import decoders
from uhatlib import UhatError, tiling, words


def test_parity():
    model = decoders.parity()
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
        tape, model = rng.choices("01_", k=rng.randrange(4)), decoders.turing(machine)
        expected = list(simulated(machine, tape, 8))
        written = model.stream(decoders.first_row(machine, tape))
        assert list(itertools.islice(written, len(expected))) == expected, (rules, tape)
        assert model.size().heads == 5
        endings.append(expected[-1])
    assert min(map(endings.count, ["YES", "NO", "|"])) > 20


def test_a_machine_that_starts_by_accepting():
    machine = tiling.TuringMachine({}, start="f", accept="f")
    assert decoders.turing(machine).generate(decoders.first_row(machine)) == ("YES",)


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({}, "expected a tiling.TuringMachine"),
        (tiling.TuringMachine({}, "f", "f", end="$"), "no right end"),
        (tiling.TuringMachine({}, "f", "f", blank="|"), "rename that symbol"),
    ],
)
def test_machines_that_are_refused(machine, cause):
    for function in decoders.turing, decoders.first_row:
        with pytest.raises(UhatError, match=cause):
            function(machine)


def test_the_examples_are_true():
    result = doctest.testmod(decoders)
    assert result.attempted
    assert not result.failed
