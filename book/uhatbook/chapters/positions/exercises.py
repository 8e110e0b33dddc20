"""The checkers of this chapter's exercises."""

from uhatbook.exercises import kinds
from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import Exercise
from uhatlib import decoder
from uhatlib.words import Word


def _mirror(weights: list[int]) -> str:
    """The query is (q, −1), which peaks at q/2. An affine q is fixed by three cases."""
    x, y, z = weights
    for i, m in ((5, 4), (6, 4), (6, 5)):
        if (q := x * i + y * m + z) != 2 * (wanted := 2 * m - i):
            raise Wrong(
                f"With the # at {m}, position {i} should fetch position {wanted}, but your query "
                f"starts with {q}, and the scores peak at half of that. Write the target t in "
                "terms of i and m, and remember that the query holds 2t."
            )
    return "Proved for every length: the scores peak at 2m − i."


def _without_seen(word: Word) -> str:
    text, model = "".join(word), decoder.copy()
    if model.accepts(word):
        raise Wrong(f"{text!r} is a true copy, so accepting it is no mistake.")
    if len(word) > 200:
        raise Wrong("There is a far shorter answer. Try at most 200 tokens.")
    run = model.trace(word)
    if faults := [name for name in ("any_bad", "too_long", "too_short") if run[name][-1]]:
        raise Wrong(
            f"It still rejects {text!r}, where m = {run['m'][-1]} and {faults[0]} is positive. "
            "Which words have seen = 0, and where does the first head attend in those?"
        )
    return "With no #, the head attends to position 1, and takes it for the middle of the word."


def _window(distance: int) -> str:
    if distance < 1:
        raise Wrong("The previous token is at distance 1, so the answer is at least 1.")
    # In eighths, the b scores 48 − distance, and the previous token −1.
    if 48 - distance == -1:
        raise Wrong("At distance 49 the b ties with the previous token. Which way do ties go?")
    if 48 - distance < -1:
        raise Wrong(f"At distance {distance} the b scores less than the previous token's −1/8.")
    if 48 - (distance + 1) > -1:
        raise Wrong(
            f"The b also wins at distance {distance + 1}. Compare its score with that of its "
            "best competitor, which also pays a penalty."
        )
    return "At distance 48 the b scores 0, against −1/8. At 49 it ties, and loses the tie."


EXERCISES: dict[str, Exercise] = {
    "mirror": kinds.integers(3, "three integers", _mirror),
    "without_seen": kinds.word("ab#", _without_seen),
    "window": kinds.integer(_window),
}
