"""Five families of the kinds that papers on B-RASP and LTL use, for tuning the verifier.

Each function returns a model and its definition, a function of a non-empty tuple of tokens.
"""

import re
from functools import reduce
from itertools import pairwise
from operator import and_

from uhatlib import brasp, ltl
from uhatlib.brasp import all_of, any_of, i, iff, j, leftmost, rightmost
from uhatlib.ltl import F, G, U, X


def associative_recall(n):
    """Pairs of one of n keys and one of three values. The last pair repeats the value that its key
    had most recently."""
    keys, values = [f"k{k}" for k in range(n)], ["a", "b", "c"]
    p = brasp.Builder(keys + values)
    p.key = any_of(p[f"Q_{key}"](i) for key in keys)
    for key in keys:
        p[f"of_{key}"] = rightmost(j < i, True, value=p[f"Q_{key}"](j), default=False)
    p.in_turn = rightmost(j < i, True, value=iff(p.key(i), ~p.key(j)), default=p.key(i))
    p.paired = rightmost(j <= i, ~p.in_turn(j), value=False, default=~p.key(i))
    same_key = any_of(p[f"of_{key}"](i) & p[f"of_{key}"](j) for key in keys)
    same_value = any_of(p[f"Q_{value}"](i) & p[f"Q_{value}"](j) for value in values)
    p.recalled = rightmost(j < i, same_key, value=same_value, default=False)
    p.accept = p.paired(i) & p.recalled(i)

    def definition(word):
        if len(word) % 2 or not (set(word[::2]) <= set(keys) and set(word[1::2]) <= set(values)):
            return False
        *earlier, (key, value) = zip(word[::2], word[1::2], strict=True)
        return dict(earlier).get(key) == value

    return p.build(), definition


def binary_counter(n):
    """An n-bit counter runs from zero to all ones, once or more, with # after each value. The
    highest bit is first, and the formula uses future operators alone."""
    zero, one, hash_ = ltl.atoms("01#", at="first")

    def next_value(formula):
        return reduce(lambda inner, _: X(inner), range(n + 1), formula)

    starts = reduce(lambda rest, _: zero & X(rest), range(n), hash_)
    in_last = U(~hash_, hash_ & ~X(zero | one | hash_))
    flips = U(one, hash_)
    becomes_one = (zero & flips) | (one & ~flips)
    steps = (becomes_one >> next_value(one)) & (~becomes_one >> next_value(zero))
    closes = hash_ >> (next_value(hash_) | ~X(zero | one | hash_))
    formula = starts & G(closes) & G(~hash_ >> ((in_last & one) | (~in_last & steps)))

    def definition(word):
        text, lap = "".join(word), (n + 1) * 2**n
        values = (f"{k % 2**n:0{n}b}#" for k in range(len(text) // (n + 1)))
        return len(text) % lap == 0 and text == "".join(values)

    return formula, definition


def declare_process(n):
    """A Declare model of n + 1 tasks: the first exists, each has response and alternate precedence
    with the next, none comes twice in a row, and a review follows the last at once."""
    tasks = [f"t{k}" for k in range(n + 1)]
    *atoms, review = ltl.atoms([*tasks, "review"], at="first")

    def waits(one, other):
        """From the next position on, the other does not occur before the one has."""
        return ~U(~one, other)

    rules = [atoms[0] | F(atoms[0]), *(G(task >> ~X(task)) for task in atoms)]
    for one, other in pairwise(atoms):
        rules.append(G(one >> F(other)))
        rules.append(~other & (one | waits(one, other)) & G(other >> waits(one, other)))
    rules.append(G(atoms[-1] >> X(review)))

    def definition(word):
        for one, other in pairwise(tasks):
            seen = "".join("1" if token == one else "2" for token in word if token in (one, other))
            if not re.fullmatch("(1+2)+", seen):
                return False
        neighbours = list(pairwise([*word, None]))
        reviewed = all(after == "review" for token, after in neighbours if token == tasks[-1])
        return reviewed and all(token != after or token == "review" for token, after in neighbours)

    return reduce(and_, rules), definition


def palindrome(n):
    """Palindromes over a and b of at most 2n tokens. Each round looks both ways, to compare and
    strike out the outermost two tokens that are left."""
    p = brasp.Builder("ab")
    p.left_0 = all_of([])
    for k in range(1, n + 1):
        left = p[f"left_{k - 1}"]
        p[f"first_{k}"] = rightmost(j < i, left(j), value=False, default=left(i))
        p[f"last_{k}"] = leftmost(j > i, left(j), value=False, default=left(i))
        first, last = p[f"first_{k}"], p[f"last_{k}"]
        differ = last(i) & iff(p.Q_a(i), p.Q_b(j))
        p[f"clash_{k}"] = leftmost(j < i, first(j), value=differ, default=False)
        p[f"left_{k}"] = left(i) & ~first(i) & ~last(i)
    spoilt = p[f"left_{n}"](j) | any_of(p[f"clash_{k}"](j) for k in range(1, n + 1))
    p.accept = rightmost(j <= i, spoilt, value=False, default=True)
    return p.build(), lambda word: len(word) <= 2 * n and word == word[::-1]


def threshold_counts(n):
    """A locally threshold testable language: counted up to n, the factor ab is more frequent than
    aa, and aa is as frequent as bb."""
    p = brasp.Builder("ab")
    at_least = {}
    for factor in ("aa", "ab", "bb"):
        one, other = (p[f"Q_{token}"] for token in factor)
        p[factor] = rightmost(j < i, True, value=one(j) & other(i), default=False)
        ends, at_least[factor] = p[factor], []
        for k in range(1, n + 1):
            # Where the k-th occurrence, or a later one, lies strictly to the left; where it ends.
            p[f"{factor}_past_{k}"] = leftmost(j < i, ends(j), value=True, default=False)
            past = p[f"{factor}_past_{k}"](i)
            at_least[factor].append(ends(i) | past)
            p[f"{factor}_{k + 1}"] = p[factor](i) & past
            ends = p[f"{factor}_{k + 1}"]
    levels = list(zip(*at_least.values(), strict=True))
    more = any_of(ab & ~aa for aa, ab, _ in levels)
    p.accept = more & all_of(iff(aa, bb) for aa, _, bb in levels)

    def definition(word):
        factors = ["".join(pair) for pair in pairwise(word)]
        aa, ab, bb = (min(n, factors.count(factor)) for factor in ("aa", "ab", "bb"))
        return ab > aa == bb

    return p.build(), definition


# Chosen by MONA's time on `exchange.to_mona(model)` alone. The aim is 0.15 to 0.4 s for the
# smaller and 1 to 5 s for the larger; where the time jumps over a range, the nearest size is taken.
SIZES = {
    associative_recall: (5, 6),
    binary_counter: (5, 7),
    declare_process: (11, 13),
    palindrome: (7, 8),
    threshold_counts: (14, 22),
}

# A word that each family accepts at n = 3, from which the tests find others.
EXAMPLES = {
    associative_recall: "k0 a k2 b k1 c k2 c k0 a",
    binary_counter: "0 0 0 # 0 0 1 # 0 1 0 # 0 1 1 # 1 0 0 # 1 0 1 # 1 1 0 # 1 1 1 #",
    declare_process: "t0 t1 t0 t2 t1 t3 review t2 t3 review",
    palindrome: "a b b b b a",
    threshold_counts: "a a b b a b",
}
