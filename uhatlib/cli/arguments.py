"""The command's flags. Scripts rely on them, so none is ever renamed or removed."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence

from uhatlib import __version__
from uhatlib.budget import Budget
from uhatlib.cli import commands, text
from uhatlib.errors import UhatError, brief
from uhatlib.words import Alphabet

BUDGET_FLAGS = {"steps": "--budget"} | {u: f"--{u}" for u in ("seconds", "states", "megabytes")}

_MODEL = (
    "LTL (.ltl), B-RASP (.brasp), Spot's LTLf (.ltlf), a regular expression (.regex), "
    "an automaton from JFLAP (.jff, .jflap) or in the AT&T format (.att), "
    "or a saved model (.json)"
)
_EXIT_CODES = (
    "exit codes: 0 accepted, equal or done; 1 rejected or different; 2 bad usage or input; "
    "3 over budget"
)


def parse(argv: Sequence[str]) -> Namespace:
    about = "Run, translate, shorten and compare formulas, programs, transformers and automata."
    top = ArgumentParser("uhatlib", description=about, epilog=_EXIT_CODES, allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"uhatlib {__version__}")
    parsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(command: Callable[[Namespace], bool], job: str) -> ArgumentParser:
        parser = parsers.add_parser(
            command.__name__, help=job, description=job, epilog=_EXIT_CODES, allow_abbrev=False
        )
        parser.set_defaults(command=command)
        return parser

    run = add(commands.run, "say whether a model accepts each word")
    run.add_argument("model", metavar="MODEL", help=_MODEL)
    about = 'abba, or "t0 t1 #"; with no WORD, each line of standard input is one'
    run.add_argument("words", metavar="WORD", nargs="*", default=[], help=about)
    run.add_argument("--trace", action="store_true", help="show every value at every position")

    translate = add(commands.translate, "write a model's language in another way")
    kinds = [*commands.ARROWS, "latex", "tikz"]
    translate.add_argument("--to", required=True, choices=kinds, help="the kind to make")

    minimise = add(commands.minimise, "search for a smallest formula for a model's language")
    about = "the temporal operators allowed (default: past)"
    operators = ("past", "future", "all")
    minimise.add_argument("--operators", choices=operators, default="past", help=about)
    simplify = add(commands.simplify, "write a small formula, where the smallest is out of reach")
    for parser in (translate, minimise, simplify):
        parser.add_argument("model", metavar="MODEL", help=_MODEL)
        about = (
            "write here, not to standard output; a model is JSON unless it ends in .ltl or .brasp"
        )
        parser.add_argument("-o", dest="output", metavar="FILE", help=about)

    compare = add(commands.compare, "prove two models equal, or give a shortest word between them")
    compare.add_argument("one", metavar="ONE", help=_MODEL)
    compare.add_argument("other", metavar="OTHER", help="a model with the same alphabet")
    about = 'compare these at every position (default: those that the files name); "" for languages'
    compare.add_argument("--outputs", metavar="NAMES", help=about)

    for parser in parsers.choices.values():
        for unit, flag in BUDGET_FLAGS.items():
            about = f"give up past this many {unit}"
            parser.add_argument(flag, dest=unit, metavar=unit.upper(), type=_count, help=about)
        about = 'the tokens of a text model: ab, or "t0 t1 #"'
        parser.add_argument("--alphabet", metavar="TOKENS", type=_alphabet, help=about)
        about = (
            "a text model's output position (default: last if it only looks back, first if it "
            "only looks forward; otherwise first for LTL, and last for B-RASP)"
        )
        parser.add_argument("--at", choices=("first", "last"), help=about)

    # Through `top`, a flag between the model and its words would leave the words unread.
    if argv and argv[0] in parsers.choices:
        options: Namespace = parsers.choices[argv[0]].parse_intermixed_args(argv[1:])
        return options
    return top.parse_args(argv)


def budget_in(options: Namespace) -> Budget | None:
    given = {unit: limit for unit in BUDGET_FLAGS if (limit := getattr(options, unit))}
    return Budget(**given) if given else None


def _count(digits: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,29}|[1-9][0-9]{0,2}([,_][0-9]{3}){1,9}", digits):
        raise ArgumentTypeError(f"expected a whole number above 0, not {brief(digits)}")
    return int(digits.replace(",", ""))


def _alphabet(tokens: str) -> Alphabet:
    try:
        return text.read_alphabet(tokens)
    except UhatError as error:
        raise ArgumentTypeError(str(error)) from error
