"""Programs that researchers write: minimal DFAs beside MONA, induction heads, a wide formula."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import literature, literature_held_out, literature_more
from benchmarks.peer_encodings import ROOMY
from benchmarks.peer_runs import SECONDS, Result, measure, mona, ours
from benchmarks.report import table, timed
from uhatlib import BudgetExceeded, brasp, exchange, gallery, save, translate, verify


def induction_head(size, wrong=()):
    """Line `Y_a` holds where a followed the last earlier copy of the current token.

    The lines for the `wrong` tokens take the first such copy instead.
    """
    tokens = [f"t{k}" for k in range(size)]
    follows = " | ".join(f"Q_{b}(i) & P_{b}(j)" for b in tokens)
    lines = [f"P_{a}(i) := rightmost [j<i, 1] Q_{a}(j) : 0" for a in tokens]
    for a in tokens:
        tie = "leftmost" if a in wrong else "rightmost"
        lines.append(f"Y_{a}(i) := {tie} [j<=i, {follows}] Q_{a}(j) : 0")
    return brasp.parse("\n".join(lines), tokens, outputs=[f"Y_{a}" for a in tokens])


def wide_but_short(size):
    """A word of one token satisfies it, but its propositions come in a bad order for diagrams."""
    not_all = " | ".join(f"!a{k}" for k in range(size))
    return f"G({not_all}) & G({' & '.join(f'(a{k} <-> b{k})' for k in range(size))})"


_TIMED_COMMAND = """
import sys, time, uhatlib.cli
start = time.perf_counter()
uhatlib.cli.main()
print(time.perf_counter() - start, file=sys.stderr)
"""


def by_command(words, *models):
    """Seconds after the command's start-up, and what it printed. The models go in saved files."""

    def run(*words):
        command = [sys.executable, "-c", _TIMED_COMMAND, *words]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        return float(done.stderr.split()[-1]), done.stdout

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{k}.json") for k in range(len(models))]
        for model, path in zip(models, paths, strict=True):
            save(model, path)
        return sorted(run(*words, *paths) for _ in range(3))[1]


def beside_mona(name, model):
    program = measure(ours("", lambda: model), "dfa")
    try:
        weights = measure(ours("", partial(translate.to_uhat, model, budget=ROOMY)), "dfa")
    except BudgetExceeded:  # the weights themselves are too large
        weights = Result(None, 0, 0, "")
    peer = measure(mona("", partial(exchange.to_mona, model, budget=ROOMY)), "dfa")
    seconds, printed = by_command(["translate", "--to=dfa", f"--seconds={SECONDS:.0f}"], model)
    command = Result(printed and len(json.loads(printed)["states"]), seconds, 0, "")
    results = (program, weights, command, peer)
    assert len({result.answer for result in results if result.answer}) == 1, (name, results)
    times = (f"{each.after_start_up:.3f} s" if each.answer else "gave up" for each in results)
    ratio = f"{peer.seconds / program.after_start_up:.1f}" if program.answer and peer.answer else ""
    return name, f"{program.answer or peer.answer:,}", *times, ratio


def against_weights(size, wrong):
    program, weights = induction_head(size, wrong), translate.to_uhat(induction_head(size))
    seconds, word = timed(verify.counterexample, program, weights)
    command, printed = by_command(["compare"], program, weights)
    assert (word is None) == (not wrong) == printed.startswith("equal")
    answer = f"`{word}`" if word else "proved equal"
    return str(size), str(len(wrong)), answer, f"{seconds:.2f} s", f"{command:.2f} s"


def first_word(size):
    seconds, word = timed(lambda: verify.shortest_word(exchange.from_ltlf(wide_but_short(size))))
    return str(2 * size), str(len(word)), f"{seconds:.2f} s"


def researchers():
    header = ["Problem", "States", "Program", "Weights", "Command", "MONA", "MONA ÷ program"]
    depths = (16, 21, 24, 28, 32)
    table("Brackets", header, (beside_mona(f"`dyck({n})`", gallery.dyck(n).model) for n in depths))
    tuned = literature.SIZES | literature_more.SIZES
    for title, families in ("For tuning", tuned), ("For checking", literature_held_out.SIZES):
        cases = ((family, n) for family, sizes in families.items() for n in sizes)
        table(title, header, (beside_mona(f"`{f.__name__}({n})`", f(n)[0]) for f, n in cases))
    cases = [(30, ()), (100, ()), (100, ("t57",)), (100, [f"t{k}" for k in range(100)])]
    header = ["Tokens", "Wrong lines", "Answer", "Library", "Command"]
    table("An induction head and its weights", header, (against_weights(*case) for case in cases))
    table("A wide formula", ["Propositions", "Tokens", "Time"], map(first_word, (24, 200)))


if __name__ == "__main__":
    researchers()
