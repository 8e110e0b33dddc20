"""Five more families for tuning the verifier, in the form of `literature.py`."""

import re
from functools import reduce
from itertools import product
from operator import and_, or_

from uhatlib import brasp, ltl
from uhatlib.brasp import all_of, any_of, i, iff, j, leftmost, rightmost
from uhatlib.ltl import F, G, P, S, U, Y


def addition(n):
    """True sums x+y=z of three n-bit numbers, highest bit first. Heads that look left fetch the
    summands' bits, and one that looks right finds the carry."""
    p = brasp.Builder("01+=")

    def delayed(name, vector):
        """The vector, n + 1 positions later."""
        for k in range(n + 1):
            p[f"{name}_{k}"] = rightmost(j < i, True, value=vector(j), default=False)
            vector = p[f"{name}_{k}"]
        return vector

    plus, equals, z = p["Q_+"], p["Q_="], p.Q_1
    y = delayed("y", z)
    x = delayed("x", y)
    p.first = rightmost(j < i, True, value=False, default=True)
    p.last = leftmost(j > i, True, value=False, default=True)
    starts = [p.first]
    for name in ("second", "third", "fourth"):
        starts.append(delayed(name, starts[-1]))
    p.plus_fits = leftmost(j > i, True, value=iff(plus(i), starts[1](j)), default=~plus(i))
    p.equals_fits = leftmost(j > i, True, value=iff(equals(i), starts[2](j)), default=~equals(i))
    p.length_fits = iff(p.last(i), p[f"fourth_{n - 2}"](i) if n > 1 else starts[2](i))
    p.in_sum = rightmost(j < i, equals(j), value=True, default=False)
    p.carry = leftmost(j > i, iff(x(j), y(j)), value=x(j), default=False)
    # The column of the equals sign holds three zeros, so it forbids a carry out of the highest bit.
    adds_up = iff(z(i), iff(iff(x(i), y(i)), p.carry(i)))
    shaped = p.plus_fits(i) & p.equals_fits(i) & p.length_fits(i)
    p.fine = shaped & ((p.in_sum(i) | equals(i)) >> adds_up)
    p.accept = rightmost(j <= i, ~p.fine(j), value=False, default=True)

    def definition(word):
        number = f"([01]{{{n}}})"
        found = re.fullmatch(rf"{number}\+{number}={number}", "".join(word))
        return bool(found) and int(found[1], 2) + int(found[2], 2) == int(found[3], 2)

    return p.build(), definition


def agrees_with_first(n):
    """A token is n + 1 bits, and one that agrees with the first token on the last n agrees on all.
    The past operators make this formula short."""
    tokens = ["v" + "".join(bits) for bits in product("01", repeat=n + 1)]
    atoms = dict(zip(tokens, ltl.atoms(tokens, at="first"), strict=True))
    anything = atoms[tokens[0]] | ~atoms[tokens[0]]

    def agrees(k):
        bit = reduce(or_, (atom for token, atom in atoms.items() if token[k + 1] == "1"))
        initially = bit & ~Y(anything)
        return bit.iff(initially | P(initially))

    def definition(word):
        return all(token == word[0] for token in word if token[2:] == word[0][2:])

    return G(reduce(and_, map(agrees, range(1, n + 1))) >> agrees(0)), definition


def induction_hops(n):
    """n hops from the last position end on an a. A hop goes to the position just after the latest
    earlier copy of the current token, as an induction head does."""
    p = brasp.Builder("abc")
    for token in "abc":
        p[f"after_{token}"] = rightmost(j < i, True, value=p[f"Q_{token}"](j), default=False)
    follows_copy = any_of(p[f"Q_{token}"](i) & p[f"after_{token}"](j) for token in "abc")
    reaches = p.Q_a
    for k in range(1, n + 1):
        p[f"hop_{k}"] = rightmost(j <= i, follows_copy, value=reaches(j), default=False)
        reaches = p[f"hop_{k}"]

    def definition(word):
        here = len(word) - 1
        for _ in range(n):
            copies = [k for k in range(here) if word[k] == word[here]]
            if not copies:
                return False
            here = copies[-1] + 1
        return word[here] == "a"

    return p.build(), definition


def scoped_chains(n):
    """Chain patterns in the scope "between q and r": each p there has the chain abab… of n tokens
    before it, since the latest q, and the chain baba… after it, before the next r."""
    a, b, p, q, r = ltl.atoms("abpqr", at="first")
    causes, effects = ("ab" * n)[:n], ("ba" * n)[:n]
    atom = {"a": a, "b": b}

    def chain(operator, bound, tokens):
        """The tokens are met in turn, going away from here, before the bound is."""
        innermost = operator(~bound, atom[tokens[-1]])
        return reduce(lambda rest, t: operator(~bound, atom[t] & rest), tokens[-2::-1], innermost)

    in_scope = S(~r, q) & F(r)
    formula = G((p & in_scope) >> (chain(S, q, causes[::-1]) & chain(U, r, effects)))

    def definition(word):
        def has(tokens, text):
            rest = iter(text)
            return all(token in rest for token in tokens)

        for closed in "".join(word).split("r")[:-1]:
            for k, token in enumerate(closed):
                _, opened, since = closed[:k].rpartition("q")
                if (
                    token == "p"
                    and opened
                    and not (has(causes, since) and has(effects, closed[k:]))
                ):
                    return False
        return True

    return formula, definition


def typed_dyck(n):
    """Dyck-(2, n): balanced round and square brackets, nested at most n deep. Each round looks both
    ways, and strikes out the innermost pairs."""
    pairs = {"(": ")", "[": "]"}
    p = brasp.Builder("()[]")
    kinds = [(p[f"Q_{opening}"], p[f"Q_{closing}"]) for opening, closing in pairs.items()]
    opens = any_of(opening(i) & closing(j) for opening, closing in kinds)
    closes = any_of(opening(j) & closing(i) for opening, closing in kinds)
    p.left_0 = all_of([])
    for k in range(1, n + 1):
        left = p[f"left_{k - 1}"]
        p[f"opens_{k}"] = leftmost(j > i, left(j), value=opens, default=False)
        p[f"closes_{k}"] = rightmost(j < i, left(j), value=closes, default=False)
        p[f"left_{k}"] = left(i) & ~p[f"opens_{k}"](i) & ~p[f"closes_{k}"](i)
    p.accept = rightmost(j <= i, p[f"left_{n}"](j), value=False, default=True)

    def definition(word):
        awaited = []
        for token in word:
            if token in pairs:
                awaited.append(pairs[token])
            elif not awaited or awaited.pop() != token:
                return False
            if len(awaited) > n:
                return False
        return not awaited

    return p.build(), definition


# Chosen by MONA's time on `exchange.to_mona(model)` alone. The aim is 0.15 to 0.4 s for the
# smaller and 1 to 5 s for the larger; where the time jumps over a range, the nearest size is taken.
SIZES = {
    addition: (4, 5),
    agrees_with_first: (11, 12),
    induction_hops: (8, 10),
    scoped_chains: (19, 22),
    typed_dyck: (8, 10),
}

# A word that each family accepts at n = 3, from which the tests find others.
EXAMPLES = {
    addition: "0 1 1 + 0 1 1 = 1 1 0",
    agrees_with_first: "v0101 v1100 v0101",
    induction_hops: "b a b c a b a a",
    scoped_chains: "q a b a p b a b r",
    typed_dyck: "( [ ( ) ] [ ] ) [ ]",
}
