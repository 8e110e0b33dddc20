"""The judges of the assignment on Part III. Each takes the answer last."""

from fractions import Fraction
from itertools import combinations
from math import isfinite

import numpy as np

from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import at_most, check_alphabet
from uhatlib import ltl, verify
from uhatlib.budget import SOME_SECONDS
from uhatlib.dfa import DFA
from uhatlib.errors import brief
from uhatlib.model import MAX_TRACE_LENGTH
from uhatlib.words import Word, WordLike, as_word

Pairs = list[tuple[WordLike, WordLike]]
Table = dict[str, Fraction]  # a number for each of o, c and w

_MOST_PAIRS = 200


def long_search(letters: str, length: int, answer: ltl.Formula) -> str:
    check_alphabet(answer, letters)
    if others := sorted(answer.operators() - {"S", "P", "Y", "H"}):
        raise Wrong(f"The formula uses {' and '.join(others)}; only past operators are allowed.")
    at_most(len(letters) + 1, answer.size().temporal, "temporal subformulas")
    word = verify.shortest_word(answer, budget=SOME_SECONDS, progress=False)
    if word is None:
        raise Wrong("It accepts no word at all. Remember that it is read at the last position.")
    if len(word) != length:
        raise Wrong(
            f"Its shortest word has length {len(word):,}, not {length:,}: {brief(str(word))}."
        )
    return f"It accepts a word of {length:,} tokens, and is proved to reject every shorter word."


def as_tables(answer: object) -> list[Table]:
    """The own weights and the values, as exact fractions."""
    if not isinstance(answer, dict) or set(answer) != {"own", "value"}:
        raise Wrong(f'The answer should be a dict of "own" and "value", not {brief(answer)}.')
    tables = []
    for name in ("own", "value"):
        row = answer[name].tolist() if isinstance(answer[name], np.ndarray) else answer[name]
        if not isinstance(row, (list, tuple)) or len(row) != 3:
            raise Wrong(f"`{name}` needs a number for each of o, c and w, not {brief(row)}.")
        row = [x.item() if isinstance(x, np.generic) else x for x in row]
        for x in row:
            if not (isinstance(x, (int, Fraction)) or (isinstance(x, float) and isfinite(x))):
                raise Wrong(f"`{name}` holds {brief(x)}, which is no finite number.")
        tables.append(dict(zip("ocw", map(Fraction, row), strict=True)))
    return tables


def first_mistake(own: Table, p: Table, value: Table, longest: int) -> str | None:
    """A shortest log on which chapter 11's head breaks its rule, among those up to this length.

    A larger z stays at least as large after any token. So of the logs of one length that leave the
    file open, or that leave it closed, only those with the least and the greatest z matter.
    """
    extremes = {False: [(Fraction(0), "")]}
    for _ in range(longest):
        longer: dict[bool, list[tuple[Fraction, str]]] = {False: [], True: []}
        for is_open, logs in extremes.items():
            for z, log in logs:
                for x in "ocw":
                    if (own[x] + z > 0) != (is_open and x == "w"):
                        return log + x
                    now_open = is_open if x == "w" else x == "o"
                    longer[now_open].append((p[x] * value[x] + (1 - p[x]) * z, log + x))
        extremes = {is_open: [min(logs), max(logs)] for is_open, logs in longer.items()}
    return None


def late_mistake(p: Table, n: int, answer: list[Table]) -> str:
    own, value = answer
    # A hardened head has z = 0 or the value of o or of c, so two tokens show all that it can do.
    if log := first_mistake(own, {x: Fraction(round(p[x])) for x in p}, value, 2):
        raise Wrong(f"Once it is hardened, the head is wrong on {log!r}.")
    log = first_mistake(own, p, value, n + 1)
    if log is None:
        raise Wrong(f"The relaxed head is still right on every log of {n + 1} tokens.")
    if len(log) <= n:
        raise Wrong(f"The relaxed head is already wrong on {log!r}, of length {len(log)}.")
    return f"The hardened head is always right, and the relaxed head first fails on {log!r}."


def as_pairs(answer: object) -> Pairs:
    if not isinstance(answer, (list, tuple, set, frozenset)) or not all(
        isinstance(pair, (list, tuple)) and not isinstance(pair, Word) and len(pair) == 2
        for pair in answer
    ):
        raise Wrong(f"The answer should be a list of pairs of words, not {brief(answer)}.")
    return list(answer) if isinstance(answer, (list, tuple)) else sorted(answer, key=str)


def fools(target: DFA, wanted: int, answer: Pairs) -> str:
    if len(answer) > _MOST_PAIRS:
        raise Wrong(f"Give {wanted} pairs, not {len(answer):,}.")
    pairs = [[as_word(half, target.alphabet, MAX_TRACE_LENGTH) for half in pair] for pair in answer]

    def shown(x: Word, y: Word) -> str:
        return f"({brief(str(x))}, {brief(str(y))})"

    for x, y in pairs:
        if not x + y:
            raise Wrong(
                "The pair ('', '') does not count, since no language holds the empty word. "
                "Its first half may stay empty: what could come second that needs no key?"
            )
        if not target.accepts(x + y):
            raise Wrong(
                f"The pair {shown(x, y)} does not count: joined up, it is not in the language."
            )
    for (x, y), (u, v) in combinations(pairs, 2):
        if (x, y) == (u, v):
            raise Wrong(f"The pair {shown(x, y)} is listed twice.")
        if target.accepts(x + v) and target.accepts(u + y):
            raise Wrong(
                f"The pairs {shown(x, y)} and {shown(u, v)} can swap endings, and both words stay "
                "in the language. One crossing at least must leave it."
            )
    if len(pairs) < wanted:
        raise Wrong(f"This is a fooling set, but of size {len(pairs)}, and {wanted} is possible.")
    return f"Each two pairs were crossed, so every automaton needs {len(pairs)} states."
