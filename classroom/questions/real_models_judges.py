"""The judges of the assignment on Part V. Each takes the answer last.

No verifier decides every decoder. But each question fixes enough of the decoder's shape for its
judge to work out a finite list of inputs, one of which goes wrong if any input does.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, count, islice, pairwise, product
from math import floor, gcd, lcm

from classroom.questions import real_models_decoders as decoders
from uhatbook.exercises.feedback import Wrong
from uhatlib.affine import Number
from uhatlib.errors import brief, spell_count

Line = tuple[Number, Number]  # a linear function of k, by its values at 0 and at 1

_LARGEST_DENOMINATOR = 100


def defeats_induction(n: int, shift: int, opening: int, text: list[int]) -> str:
    if strangers := [token for token in text if not 0 <= token < n]:
        raise Wrong(f"The tokens are 0 to {n - 1}, and the text holds {brief(strangers[0])}.")
    if text[:1] != [opening]:
        raise Wrong(f"The text should begin with {opening}.")
    first: dict[tuple[int, int], int] = {}
    for position, (token, following) in enumerate(pairwise(text), start=1):
        if following == (token + shift) % n:
            raise Wrong(f"At position {position} the fixed guess, {following}, is right.")
        if (token, following) in first:
            raise Wrong(
                f"At position {position} the induction head gives weight to the right token, "
                f"{following}, which also followed the {token} at position "
                f"{first[token, following]}."
            )
        first[token, following] = position
    if len(text) <= n * (n - 1):
        raise Wrong(f"No guess is right, but it has {len(text)} tokens of {n * (n - 1) + 1}.")
    return f"Neither way of guessing is ever right in these {len(text):,} tokens."


def within_limit(change: dict[str, int], limit: int, answer: object) -> str:
    """Decide an averaging decoder, from the counts of its two tokens.

    Times the number of positions, each sum is linear in the counts. The decoder accepts when the
    allowance exceeds the total of every subset of the penalties, so it accepts a convex set of
    counts. If that set holds all the words with the balance 0, and one far outside the limits, then
    it also holds a long word that is just outside. So a few balances are enough, at every length.
    """
    (earn, wage), (spend, cost) = change.items()
    if set(decoders.averaging(answer).alphabet) != set(change):
        raise Wrong(f"The embedding needs the tokens {earn} and {spend}, and may also have ^.")
    shares = decoders.sums_by_token(answer)
    step, mistakes = gcd(wage, cost), []

    def margins(earned: int, spent: int) -> list[Number]:
        counts = {earn: earned, spend: spent, "^": 1}
        rows = ([counts[token] * x for x in sums] for token, sums in shares.items())
        allowance, *penalties = map(sum, zip(*rows, strict=True))
        sizes = range(len(penalties) + 1)
        return [allowance - sum(some) for size in sizes for some in combinations(penalties, size)]

    for balance in range(-step, limit + step + 1, step):
        # The shortest word with this balance. The others add tokens that cancel, k times over.
        a = next(
            a
            for a in count(int(balance == 0))
            if balance <= a * wage and (a * wage - balance) % cost == 0
        )
        b, more_a, more_b = (balance - a * wage) // cost, -cost // step, wage // step
        for k in _turning_points(zip(margins(a, b), margins(a + more_a, b + more_b), strict=True)):
            earned, spent = a + k * more_a, b + k * more_b
            if (accepted := min(margins(earned, spent)) > 0) != (0 <= balance <= limit):
                mistakes.append((earned + spent, earned, spent, balance, accepted))
    if mistakes:
        _, earned, spent, balance, accepted = min(mistakes)
        tokens = f"{spell_count(earned)} of {earn!r} and {spell_count(spent)} of {spend!r}"
        raise _mistake(f"a word with {tokens}, whose balance is {balance}", accepted)
    return "Proved, in exact fractions, for words of every length."


def large_remainder(n: int, least: int, answer: object) -> str:
    """Decide a dividing decoder, by splitting the lengths into arithmetic progressions.

    Along one whose step is a multiple of n and of the slope's denominator, the right verdict is
    constant, and the whole number nearest to the target is linear. The head attends there, or to
    position 0 or i if that is out of range. In each of these cases the verdict's sum is linear too.
    """
    target, accept = decoders.target_and_verdict(answer)
    slope = Fraction(target([1])[0] - target([0])[0])
    if slope.denominator > _LARGEST_DENOMINATOR:
        raise Wrong(
            f"The weight of i in the target needs a denominator of at most {_LARGEST_DENOMINATOR}. "
            "Write it as a fraction, as in '1/3*i', and not as a decimal."
        )
    period = lcm(n, slope.denominator)

    def nearest(i: int) -> int:
        return floor(target([i])[0] + Fraction(1, 2))

    def deciding(i: int) -> list[Number]:
        j = nearest(i)
        return [j, i - j, *(accept([i, attended])[0] for attended in (0, j, i))]

    lengths = (
        i + k * period
        for i in range(1, period + 1)
        for k in _turning_points(zip(deciding(i), deciding(i + period), strict=True))
    )
    for i in sorted(lengths):
        j = min(max(nearest(i), 0), i)
        if (accepted := accept([i, j])[0] > 0) != (i % n >= least):
            where = f"the remainder is {i % n} and the head attends to position {spell_count(j)}"
            raise _mistake(f"the length {spell_count(i)}, where {where}", accepted)
    return "Proved, in exact fractions, for every length."


def divides(n: int, base: int, wanted: int, answer: object) -> str:
    """Decide a writing decoder, whose next token depends only on its last and on the fetched one.

    Every such pair occurs for a single digit, or for a remainder followed by at most one digit.
    """
    digits, notes = "0123456789"[:base], [f"r{k}" for k in range(n)]
    model = decoders.writing(answer)
    if set(model.alphabet) != {*digits, "=", *notes, "Y", "N"}:
        raise Wrong(f"The embedding needs the tokens 0 to {base - 1}, =, r0 to r{n - 1}, Y and N.")
    starts = ["", *(_spelt(remainder, base) for remainder in range(n))]
    numbers = set(map("".join, product(starts, ["", *digits]))) - {""}
    for number in sorted(numbers, key=lambda number: (len(number), number)):
        remainders = [int(number[: k + 1], base) % n for k in range(len(number))]
        expected = [*(notes[r] for r in remainders), "Y" if remainders[-1] == wanted else "N"]
        written = list(islice(model.stream([*number, "="]), len(expected)))
        if written != expected:
            raise Wrong(
                f"After {number + '='!r} it writes {' '.join(written)!r}, and should write "
                f"{' '.join(expected)!r}."
            )
    return "Every step that can occur is right, which proves it for numbers of every length."


def _turning_points(lines: Iterable[Line]) -> list[int]:
    """0, and the whole numbers beside each root. No line's sign first changes at any other k."""
    roots = [floor(Fraction(at_0, at_0 - at_1)) for at_0, at_1 in lines if at_0 != at_1]
    return sorted({0, *(k for root in roots for k in (root, root + 1) if k > 0)})


def _spelt(number: int, base: int) -> str:
    return (_spelt(number // base, base) if number >= base else "") + str(number % base)


def _mistake(word: str, accepted: bool) -> Wrong:
    does, should = ("accepts", "reject") if accepted else ("rejects", "accept")
    return Wrong(f"It {does} {word}. It should {should} that.")
