"""The commands. Each returns False for "rejected" or "different"."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial

from uhatlib import verify
from uhatlib.brasp import Program
from uhatlib.cli import storage
from uhatlib.cli.storage import naming
from uhatlib.errors import UhatError
from uhatlib.exchange import to_tikz
from uhatlib.files import disk
from uhatlib.minimise import simplify as simplified
from uhatlib.minimise import smallest_formula
from uhatlib.model import Model
from uhatlib.trace import as_table
from uhatlib.translate import to_brasp, to_dfa, to_ltl, to_rnn, to_uhat
from uhatlib.translate.dispatch import compared_outputs
from uhatlib.verify.questions import first_difference

ARROWS: dict[str, Callable[..., Model]]
ARROWS = {"ltl": to_ltl, "brasp": to_brasp, "uhat": to_uhat, "dfa": to_dfa, "rnn": to_rnn}


def run(options: Namespace) -> bool:
    (model,) = storage.read([options.model], options)
    given = [(f"word {k}", word.strip()) for k, word in enumerate(options.words, 1)]
    verdicts = set()
    for place, word in given or _input_words():
        with naming(f"{options.model}: {place}"):
            accepted = model.accepts(word)
            if options.trace:
                print(as_table(model.trace(word)))
        print("accepted" if accepted else "rejected", word, sep="\t", flush=True)
        verdicts.add(accepted)
    if not verdicts:  # a script must not take "nothing was run" for "accepted"
        raise UhatError(f"no word for {options.model}: give some after it, or on standard input")
    return all(verdicts)


def translate(options: Namespace) -> bool:
    def typeset(model: Model) -> str:
        if options.to == "tikz":
            return to_tikz(to_dfa(model, budget=options.budget))
        written = model if isinstance(model, Program) else to_ltl(model, budget=options.budget)
        return f"\\[\n{written.latex()}\n\\]\n"

    if options.to in ARROWS:
        return _convert(options, options.to, ARROWS[options.to])
    storage.check_tex_name(options.output, options.to)
    return _write(options, typeset)


def minimise(options: Namespace) -> bool:
    return _convert(options, "ltl", partial(smallest_formula, operators=options.operators))


def simplify(options: Namespace) -> bool:
    return _convert(options, "ltl", simplified)


def compare(options: Namespace) -> bool:
    paths = [options.one, options.other]
    one, other = storage.read(paths, options)
    with naming(" and ".join(paths)):
        names = compared_outputs(one, other, options.outputs)
        word = verify.counterexample(one, other, outputs=names, budget=options.budget)
        if word is None:
            print("equal")
            return True
        if names:
            i, name, bit = first_difference(one, other, names, word)
            report = f"output\t{name}\nposition\t{i + 1}\n{bit}\t{paths[0]}\n{1 - bit}\t{paths[1]}"
        else:
            accepting, rejecting = paths if one.accepts(word) else paths[::-1]
            report = f"accepted\t{accepting}\nrejected\t{rejecting}"
    print(f"different\t{word}\n{report}")
    return False


def _convert(options: Namespace, kind: str, arrow: Callable[..., Model]) -> bool:
    as_text, budget = storage.wants_text(options.output, kind), options.budget
    return _write(options, lambda model: storage.spell(arrow(model, budget=budget), as_text))


def _write(options: Namespace, content_of: Callable[[Model], str]) -> bool:
    (model,) = storage.read([options.model], options)
    with naming(options.model):
        content = content_of(model)
    if options.output is None:
        print(content, end="")
    else:
        disk.write(content, options.output)
    return True


def _input_words() -> Iterator[tuple[str, str]]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)
    try:
        for number, line in enumerate(sys.stdin or (), 1):
            if word := line.strip():
                yield f"line {number} of standard input", word
    except UnicodeDecodeError as error:
        raise UhatError("standard input is not UTF-8 text") from error
    except OSError as error:
        raise UhatError(f"cannot read standard input: {error.strerror}") from error
