"""`make bench`: prints the benchmarks page's figures, and more. Arguments pick tables by name."""

import os
import platform
import sys

import nbformat
import numpy as np
from nbclient import NotebookClient

from benchmarks.classroom import classroom
from benchmarks.declared import declared_before_use
from benchmarks.decoders import decoders
from benchmarks.hardened import hardened
from benchmarks.hybrids import hybrids
from benchmarks.in_browser import widgets
from benchmarks.learning import learning
from benchmarks.overshoot import overshoot
from benchmarks.peers import peers
from benchmarks.plain_attention import compile_plain
from benchmarks.refuting import refuting
from benchmarks.report import ROOT, in_own_process, table, timed
from benchmarks.researchers import researchers
from benchmarks.short_witnesses import short_witnesses
from benchmarks.smallest import planted_formulas, simplified_formulas, smallest_formulas
from uhatlib import BudgetExceeded, gallery, tiling, translate, verify

MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def models(n):
    program = tiling.program(tiling.counter(n))
    return {"program": program, "weights": translate.to_uhat(program)}


def run_long_word(kind, as_list):
    model, word = models(4)[kind], tiling.counter_word(4)
    seconds, accepted = timed(model.accepts, list(word) if as_list else word)
    assert accepted
    return seconds


def long_word():
    def row(kind, as_list):
        seconds, peak = in_own_process(run_long_word, kind, as_list)
        given = "a list of strings" if as_list else "`counter_word(4)`"
        return kind, given, f"{seconds:.2f} s", f"{peak / 1e6:,.0f} MB"

    rows = (row(kind, as_list) for kind in ("program", "weights") for as_list in (False, True))
    table("The word for n = 4", ["Model", "Word given as", "Time", "Peak memory"], rows)


def scaling():
    both, word = models(4), list(tiling.counter_word(4))
    plain = compile_plain(both["weights"])
    small = models(2)["weights"]
    assert tuple(compile_plain(small)(tiling.counter_word(2))) == (False,) * 287 + (True,)

    def row(length):
        prefix = word[:length]
        (program, _), (weights, verdict) = (timed(m.accepts, prefix) for m in both.values())
        cells = [f"{length:,}", f"{program:.3f} s", f"{weights:.3f} s"]
        if 10 * length**2 > MEMORY / 2:  # two float32 matrices and two masks at the peak
            return [*cells, "too large", ""]
        seconds, outputs = timed(plain, prefix, repeats=3 if length < 10_000 else 1)
        assert outputs[-1] == verdict
        return [*cells, f"{seconds:.3f} s", f"{seconds / weights:,.1f}"]

    lengths = [500, 2_000, 8_000, 32_000, 128_000, 512_000, 2_048_000, len(word)]
    header = ["Tokens", "Program", "Weights", "Plain attention", "Plain ÷ weights"]
    table("Time against length", header, map(row, lengths))


def budgets():
    five, thirty = (tiling.program(tiling.counter(n)) for n in (5, 30))
    calls = {
        "`to_dfa` of `repeated_block(3)`": (translate.to_dfa, gallery.repeated_block(3).model),
        "`to_dfa` of `kth_last(20)`": (translate.to_dfa, gallery.kth_last(20).model),
        "`to_dfa` of `kth_last(30)`": (translate.to_dfa, gallery.kth_last(30).model),
        "`to_dfa` of the weights for `counter(3)`": (translate.to_dfa, models(3)["weights"]),
        "`to_uhat` of the program for `counter(30)`": (translate.to_uhat, thirty),
        "`to_ltl` of the program for `counter(30)`": (translate.to_ltl, thirty),
        "`to_ltl` of the weights for `counter(2)`": (translate.to_ltl, models(2)["weights"]),
        "`shortest_word` of the program for `counter(5)`": (verify.shortest_word, five),
        "`tiling.solve` of `counter(5)`": (tiling.solve, tiling.counter(5)),
    }

    def outcome(function, argument):
        try:
            return f"`{function(argument)!r}`"
        except BudgetExceeded:
            return "`BudgetExceeded`"

    def row(name):
        seconds, result = timed(outcome, *calls[name], repeats=1)
        return name, result, f"{seconds:.1f} s"

    table("The default budget", ["Call", "Result", "Time"], map(row, calls))


def chapters():
    def row(path):
        client = NotebookClient(nbformat.read(path, as_version=4), kernel_name="python3")
        return path.stem, f"{timed(client.execute, repeats=1)[0]:.0f} s"

    table("Chapters", ["Chapter", "Time"], map(row, sorted(ROOT.glob("notebooks/*.ipynb"))))


if __name__ == "__main__":
    print(f"{platform.machine()}, Python {platform.python_version()}, numpy {np.__version__}")
    running = (declared_before_use, long_word, scaling, budgets, overshoot, hybrids, hardened)
    for measure in (
        *running,
        decoders,
        widgets,
        chapters,
        learning,
        refuting,
        classroom,
        short_witnesses,
        smallest_formulas,
        planted_formulas,
        simplified_formulas,
        researchers,
        peers,
    ):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
