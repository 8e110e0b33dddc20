"""`uhatlib.decoder` on long prompts and long generations, in processor time."""

import itertools
import random
import statistics
import time

from benchmarks.report import table
from uhatbook.chapters.chain_of_thought.simulator import first_row, turing
from uhatlib import decoder, tiling

# A binary counter, lowest bit first. It marks the left end, and never halts.
COUNTER = tiling.TuringMachine(
    {
        ("mark", "_"): ("carry", ">", "R"),
        ("carry", "1"): ("carry", "0", "R"),
        ("carry", "0"): ("back", "1", "L"),
        ("carry", "_"): ("back", "1", "L"),
        ("back", "0"): ("back", "0", "L"),
        ("back", ">"): ("carry", ">", "R"),
    },
    start="mark",
    accept="never",
)


def drawn(tokens, length):
    return "".join(random.Random(0).choices(tokens, k=length))


def parity(length):
    bits = drawn("01", length)
    written = decoder.parity().generate(f"{bits}=", limit=length + 1)
    assert written[-1] == "NY"[bits.count("1") % 2]
    return length + 1 + len(written)


def machine(steps):
    prompt, length = first_row(COUNTER), sum(range(3, steps + 3))
    written = list(itertools.islice(turing(COUNTER).stream(prompt, length), length))
    *_, last = itertools.islice(COUNTER.run(cells=steps + 1), steps + 1)
    assert " ".join(written).endswith(f"| {last} |")
    return len(prompt) + length


def copy(length):
    assert decoder.copy().accepts("#".join([drawn("ab", length)] * 2))
    return 2 * length + 1


def majority(length):
    word = drawn("ab", length)
    assert decoder.majority().accepts(word) == (word.count("a") > word.count("b"))
    return length


def decoders():
    def row(name, task, size):
        seconds = []
        for _ in range(3):
            start = time.process_time()
            tokens = task(size)
            seconds.append(time.process_time() - start)
        return name.format(size), f"{tokens:,}", f"{statistics.median(seconds):.2f} s"

    cases = [
        ("parity of {:,} bits", parity, 1_000),
        ("parity of {:,} bits", parity, 10_000),
        ("{} steps of a three-state machine", machine, 100),
        ("u#u, for u of {:,} tokens", copy, 5_000),
        ("majority of {:,} tokens", majority, 100_000),
    ]
    table("Decoders", ["Task", "Tokens in all", "Processor time"], (row(*case) for case in cases))
