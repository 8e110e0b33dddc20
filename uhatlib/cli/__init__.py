"""The `uhatlib` command: every way in which it can end, as an exit code and never a traceback."""

import io
import os
import sys
from collections.abc import Sequence

from uhatlib.cli.arguments import BUDGET_FLAGS, budget_in, parse
from uhatlib.errors import BudgetExceeded, UhatError

_BAD_INPUT, _OVER_BUDGET, _BUG = 2, 3, 70
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """Carry out a command line, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, the output reads back
    try:
        try:
            options = parse(sys.argv[1:] if argv is None else argv)
            options.budget = budget_in(options)
            return 0 if options.command(options) else 1
        finally:
            print(end="", flush=True)  # so that a failure to write comes here, not at exit
    except BudgetExceeded as error:
        return _fail(str(error), _OVER_BUDGET)
    except MemoryError:
        return _fail("out of memory", _OVER_BUDGET)
    except (UhatError, UnicodeError) as error:
        return _fail(str(error), _BAD_INPUT)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        return _fail(f"cannot write the output: {error.strerror}", _BAD_INPUT)
    except Exception as error:  # Python's own exit code, 1, would mean "rejected"
        return _fail(f"internal error: {error!r}", _BUG)


def _fail(message: str, code: int) -> int:
    for unit, flag in BUDGET_FLAGS.items():  # the library's advice, in the command's terms
        message = message.replace(f"budget=uhatlib.Budget({unit}=...)", f"{flag} {unit.upper()}")
    message = message.replace("outputs=[...]", "--outputs NAMES")
    message = message.replace("outputs=()", '--outputs ""')
    print(f"uhatlib: {message}", file=sys.stderr)
    return code
