"""The assignment on Part III: the search over states, and the models that it is asked about."""

from fractions import Fraction
from functools import partial
from itertools import combinations
from random import Random

from classroom.questions import verification_judges as judges
from classroom.questions.sheet import Family, Variant
from classroom.questions.targets import automaton
from classroom.questions.verification_rounds import slow_loop
from uhatbook.exercises import kinds

Part = tuple[dict[str, object], kinds.Exercise | Family]  # what it gives, and its judge


def variant(rng: Random) -> Variant:
    parts = {
        "long_search": _long_search(rng),
        "fooling_set": _doors(rng),
        "late_mistake": _late_mistake(rng),
        "slow_loop": _slow_loop(rng),
    }
    given = {name: thing for things, _ in parts.values() for name, thing in things.items()}
    return Variant(given, {name: judge for name, (_, judge) in parts.items()})


def _long_search(rng: Random) -> Part:
    letters, short_by = "".join(rng.sample("abcdeghkmnpqrs", 10)), rng.randint(1, 6)

    def at(n: int) -> kinds.Exercise:
        judge = partial(judges.long_search, letters[:n], 2**n - short_by)
        return kinds.formula(letters[:n], "last", judge)

    return {"letters": letters, "short_by": short_by}, Family((4, 5), range(6, 11), at)


def _late_mistake(rng: Random) -> Part:
    strong, slack = Fraction(rng.randint(55, 85), 100), rng.randint(1, 9)

    def at(n: int) -> kinds.Exercise:
        p = {"o": strong, "c": strong, "w": Fraction(1, n + slack)}
        return kinds.Exercise("value", judges.as_tables, partial(judges.late_mistake, p, n))

    return {"strong": strong, "slack": slack}, Family((3, 8, 20), range(21, 100), at)


def _doors(rng: Random) -> Part:
    chosen = rng.sample(["".join(pair) for pair in combinations("abcdef", 2)], 5)
    opens = dict(zip("ABCDE", chosen, strict=True))

    def step(unlocked: frozenset[str], token: str) -> frozenset[str] | None:
        if token in opens:
            return unlocked | set(opens[token])
        return unlocked if token in unlocked else None

    doors = automaton("ABCDEabcdef", frozenset[str](), step, lambda _: True)
    pairs = doors.num_states - 1
    given = {
        "opens": opens,
        "key_list": "; ".join(f"`{key}` opens `{x[0]}` and `{x[1]}`" for key, x in opens.items()),
        "doors": doors,
        "pairs": pairs,
    }
    return given, kinds.Exercise("value", judges.as_pairs, partial(judges.fools, doors, pairs))


def _slow_loop(rng: Random) -> Part:
    events = "".join(rng.sample("abdefghkmnpqrstuvxyz", 11))

    def at(n: int) -> kinds.Exercise:
        return kinds.value(list, "a list of rounds", partial(slow_loop, "ocw" + events[:n], 2**n))

    return {"events": events}, Family((2, 8), range(4, 12), at)
