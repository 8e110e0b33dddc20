"""The assignment for Part II. Each function draws one question, and adds to what is given."""

from random import Random

import numpy as np

from classroom.questions.sheet import Family, Variant
from classroom.questions.targets import automaton, excess, first_accepts_at, same_within
from uhatbook.exercises import kinds
from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import Exercise
from uhatlib import ltl, tiling
from uhatlib.budget import SOME_SECONDS
from uhatlib.words import Word

_Habits = tuple[bool, frozenset[tuple[str, bool]]]  # after the mark? and how each token has come


def variant(rng: Random) -> Variant:
    given: dict[str, object] = {}
    questions = {
        "same_habit": _same_habit(rng, given),
        "slow_walk": _slow_walk(rng, given),
        "long_wait": _long_wait(rng, given),
        "no_clash": _no_clash(rng, given),
    }
    return Variant(given, questions)


def _same_habit(rng: Random, given: dict[str, object]) -> Family:
    letters = "".join(rng.sample("abcdefghkmnpqrstuvwxyz", 8))
    mark = letters[0]
    given.update(letters=letters, mark=mark, second=letters[1], third=letters[2])

    def step(state: _Habits, token: str) -> _Habits | None:
        is_marked, habits = state
        if (token, not is_marked) in habits:
            return None
        return token == mark, habits | {(token, is_marked)}

    def at(n: int) -> Exercise:
        start: _Habits = (False, frozenset())
        target = automaton(letters[:n], start, step, lambda _: True)
        return kinds.program(
            letters[:n], "last", lambda answer: same_within(answer, target, attention=3)
        )

    return Family((3, 5), (2, 4, 6, 7, 8), at)


def _slow_walk(rng: Random, given: dict[str, object]) -> Family:
    pace = rng.randrange(2, 10)
    given.update(pace=pace, spare_tiles=pace + 8)

    def at(n: int) -> Exercise:
        height = n + pace * (2**n - 1) + 1

        def judge(answer: tiling.Problem) -> str:
            if answer.n != n:
                raise Wrong(f"The problem should have {2**n} columns, but its n is {answer.n}.")
            kinds.at_most(4 * n + pace + 8, len(set(answer.tiles)), "tiles")
            rows = tiling.solve(answer, budget=SOME_SECONDS)
            if rows is None:
                raise Wrong(
                    "It has no solution, of any height. A tile is (left, up, right, down). Is "
                    "every border blank, and can the final tile stand at the top right?"
                )
            if len(rows) != height:
                raise Wrong(
                    f"Its shortest solution has {len(rows)} rows, not {height}. "
                    "`draw.tiling(problem, tiling.solve(problem)[:12])` shows how it begins."
                )
            return f"A complete search finds a solution with {height} rows, and none with fewer."

        return kinds.value(tiling.Problem, "a tiling.Problem", judge)

    return Family((2, 4), (1, 3, 5, 6), at)


def _long_wait(rng: Random, given: dict[str, object]) -> Family:
    delay = rng.randrange(3, 30)
    given.update(delay=delay)

    def at(n: int) -> Exercise:
        def judge(answer: ltl.Formula) -> str:
            if too_large := excess(answer, temporal=(n + delay - 1).bit_length() + 2):
                raise Wrong(too_large)
            return first_accepts_at(n + delay, answer)

        return kinds.formula("abcdefgh", "last", judge)

    return Family((2, 20, 100), range(40, 221), at)


def _no_clash(rng: Random, given: dict[str, object]) -> Family:
    busy, free = rng.sample("abcd", 2)
    shift = rng.randrange(1, 4)
    given.update(busy=busy, free=free, shift=shift)

    def at(n: int) -> Exercise:
        def hours(timetable: str) -> int:
            """A bit for each hour at which the room is needed."""
            return int(timetable.replace(busy, "1").replace(free, "0"), 2)

        def judge(answer: list[Word]) -> str:
            if len(answer) != 2**n:
                raise Wrong(f"It should have {2**n} words, and it has {len(answer):,}.")
            words = list(map("".join, answer))
            alice, bob = np.zeros((2, len(words)), int)
            for k, word in enumerate(words):
                if word.count("#") != 1 or word.index("#") != n or len(word) != 2 * n + 1:
                    raise Wrong(f"Each word should be {n} letters, then #, then {n} letters.")
                left, right = word.split("#")
                alice[k], bob[k] = hours(left), hours(right[shift:] + right[:shift])
                if alice[k] & bob[k]:
                    raise Wrong(f"{word} has a clash, so it is not in the language.")
                clashes = (alice[:k] & bob[k]) | (alice[k] & bob[:k])
                if not clashes.all():
                    raise Wrong(
                        f"Swapping the halves of {words[clashes.argmin()]} and {word} gives two "
                        "words that are both still in the language."
                    )
            return f"It is a fooling set, so every NFA has at least {2**n} states."

        return kinds.words(busy + free + "#", judge)

    return Family((4, 5), range(6, 13), at)
