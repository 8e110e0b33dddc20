"""The assignment on Part V: induction heads, averaging, positions and chain of thought."""

from functools import partial
from random import Random

from classroom.questions import real_models_judges as judges
from classroom.questions.sheet import Family, Variant
from uhatbook.exercises import kinds


def variant(rng: Random) -> Variant:
    shift, opening = rng.randint(1, 7), rng.randint(0, 7)
    (earn, spend), price = rng.sample("abcd", 2), rng.randint(2, 5)
    least, base, wanted = rng.randint(1, 6), rng.randint(2, 5), rng.randint(0, 2)
    limit = rng.randint(3, 12)

    def no_induction(n: int) -> kinds.Exercise:
        judge = partial(judges.defeats_induction, n, shift, opening)
        return kinds.integers(None, "a list of whole numbers", judge)

    def within_limit(n: int) -> kinds.Exercise:
        return _decoder(partial(judges.within_limit, {earn: n, spend: -price}, limit))

    def large_remainder(n: int) -> kinds.Exercise:
        return _decoder(partial(judges.large_remainder, n, least))

    def remainder_notes(n: int) -> kinds.Exercise:
        return _decoder(partial(judges.divides, n, base, wanted))

    given: dict[str, object] = {
        "shift": shift,
        "opening": opening,
        "earn": earn,
        "spend": spend,
        "price": price,
        "limit": limit,
        "least": least,
        "base": base,
        "wanted": wanted,
    }
    questions = {
        "no_induction": Family((8, 9, 30), range(10, 61), no_induction),
        "within_limit": Family((1, 3), range(4, 41), within_limit),
        "large_remainder": Family((7, 10), range(11, 61), large_remainder),
        "remainder_notes": Family((3, 7, 16), range(8, 41), remainder_notes),
    }
    return Variant(given, questions)


def _decoder(judge: kinds.Judge[object]) -> kinds.Exercise:
    """These judges read the answer themselves, since each wants its own shape."""
    return kinds.Exercise("value", lambda answer: answer, judge)
