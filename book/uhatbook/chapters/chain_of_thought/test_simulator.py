import itertools
import random

import pytest

from uhatbook.chapters.chain_of_thought.simulator import first_row, turing
from uhatlib import UhatError, tiling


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
        tape, model = rng.choices("01_", k=rng.randrange(4)), turing(machine)
        expected = list(simulated(machine, tape, 8))
        written = model.stream(first_row(machine, tape))
        assert list(itertools.islice(written, len(expected))) == expected, (rules, tape)
        assert model.size().heads == 5
        endings.append(expected[-1])
    assert min(map(endings.count, ["YES", "NO", "|"])) > 20


def test_a_machine_that_starts_by_accepting():
    machine = tiling.TuringMachine({}, start="f", accept="f")
    assert turing(machine).generate(first_row(machine)) == ("YES",)


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({}, "expected a tiling.TuringMachine"),
        (tiling.TuringMachine({}, "f", "f", end="$"), "no right end"),
        (tiling.TuringMachine({}, "f", "f", blank="|"), "rename that symbol"),
    ],
)
def test_machines_that_are_refused(machine, cause):
    for function in turing, first_row:
        with pytest.raises(UhatError, match=cause):
            function(machine)
