"""Five families like those of `literature.py`, for checking a change after it has been tuned.

The verifier was never tuned on `hanoi`, `lift` or `rule_110`. It has been on the other two.
Each function returns a model and its definition, a function of a non-empty tuple of tokens.
"""

from functools import reduce
from operator import and_, or_

from uhatlib import brasp, ltl
from uhatlib.brasp import all_of, any_of, i, j, leftmost, rightmost
from uhatlib.ltl import F, G, H, S


def formula_value(n):
    """True Boolean formulas in prefix notation, with operators nested at most n deep. In each
    round, an operator looks right for its operands' values, and they look left to be used up."""
    p = brasp.Builder("01!&|")
    not_, both, either = (p[f"Q_{token}"] for token in "!&|")
    p.live_0 = all_of([])
    p.known_0 = p.Q_0(i) | p.Q_1(i)
    p.true_0 = p.Q_1(i)

    def line(name, k, definition):
        p[f"{name}_{k}"] = definition
        return p[f"{name}_{k}"]

    live, known, true = p.live_0, p.known_0, p.true_0
    for k in range(1, n + 1):
        has_x = line("has_x", k, leftmost(j > i, live(j), value=known(j), default=False))
        has_y = line("has_y", k, leftmost(j > i, live(j), value=has_x(j), default=False))
        x = line("x", k, leftmost(j > i, live(j), value=true(j), default=False))
        y = line("y", k, leftmost(j > i, live(j), value=x(j), default=False))
        fires = line("fires", k, ~known(i) & has_x(i) & (not_(i) | has_y(i)))
        takes_two = fires(j) & ~not_(j)
        awaits_y = line("awaits_y", k, rightmost(j < i, live(j), value=takes_two, default=False))
        used = line("used", k, rightmost(j < i, live(j), fires(j) | awaits_y(j), default=False))
        result = (not_(i) & ~x(i)) | (both(i) & x(i) & y(i)) | (either(i) & (x(i) | y(i)))
        live = line("live", k, live(i) & ~used(i))
        known = line("known", k, known(i) | fires(i))
        true = line("true", k, true(i) | (fires(i) & result))
    # Nothing uses up the first position, so it must be the only one that is left.
    p.first = rightmost(j < i, True, value=False, default=True)
    p.accept = rightmost(j <= i, live(j), value=p.first(j) & true(j), default=False)

    def definition(word):
        stack = []  # the value and the depth of each formula
        for token in reversed(word):
            if token in "01":
                stack.append((token == "1", 0))
                continue
            arity = 1 if token == "!" else 2
            if len(stack) < arity:
                return False
            values, depths = zip(*(stack.pop() for _ in range(arity)), strict=True)
            value = {"!": not values[0], "&": all(values), "|": any(values)}[token]
            stack.append((value, max(depths) + 1))
        return len(stack) == 1 and stack[0][0] and stack[0][1] <= n

    return p.build(), definition


def hanoi(n):
    """Plans for the towers of Hanoi that take n discs from peg a to peg c, in past operators alone.
    The token 0b moves the smallest disc to peg b."""
    pegs = "abc"
    tokens = [f"{disc}{peg}" for disc in range(n) for peg in pegs]
    move = dict(zip(tokens, ltl.atoms(tokens, at="last"), strict=True))
    rules, goals, smaller = [], [], []
    for disc in range(n):
        to = {peg: move[f"{disc}{peg}"] for peg in pegs}
        moves = reduce(or_, to.values())
        # Where the disc is before the current move.
        on = {peg: S(~moves, to[peg]) for peg in "bc"}
        on["a"] = ~on["b"] & ~on["c"]
        for peg in pegs:
            rules.append(to[peg] >> ~on[peg])
            if smaller:
                covered = reduce(or_, (other[peg] for other in smaller))
                rules.append((to[peg] | (moves & on[peg])) >> ~covered)
        goals.append(to["c"] | (~moves & on["c"]))
        smaller.append(on)

    def definition(word):
        places = ["a"] * n
        for token in word:
            disc, peg = int(token[:-1]), token[-1]
            if places[disc] == peg or {places[disc], peg} & set(places[:disc]):
                return False
            places[disc] = peg
        return set(places) == {"c"}

    return H(reduce(and_, rules)) & reduce(and_, goals), definition


def lift(n):
    """A lift starts at floor 0 of n + 1 and moves a floor at a time. Its door opens only where a
    call is waiting, it leaves no floor where one is, and every call is served in the end."""
    floors = range(n + 1)
    tokens = [f"{kind}{k}" for kind in ("to", "call") for k in floors]
    *atoms, opens = ltl.atoms([*tokens, "open"], at="first")
    to, call = atoms[: n + 1], atoms[n + 1 :]
    moves = reduce(or_, to)
    # Where the lift is before the current token.
    at = [S(~moves, arrives) for arrives in to[1:]]
    at.insert(0, ~reduce(or_, at))
    rules = []
    for k in floors:
        served = opens & at[k]
        waiting = S(~served, call[k])
        rules.append(to[k] >> reduce(or_, (at[m] for m in floors if abs(m - k) == 1)))
        rules.append(served >> waiting)
        rules.append((at[k] & waiting) >> ~moves)
        rules.append(call[k] >> F(served))

    def definition(word):
        here, calls = 0, set()
        for token in word:
            if token.startswith("call"):
                calls.add(int(token.removeprefix("call")))
            elif token == "open":
                if here not in calls:
                    return False
                calls.remove(here)
            else:
                there = int(token.removeprefix("to"))
                if abs(there - here) != 1 or here in calls:
                    return False
                here = there
        return not calls

    return reduce(and_, map(G, rules)), definition


def rule_110(n):
    """Rows of cells, with dead ones beyond both ends, that have no three live cells side by side
    after n steps of the cellular automaton Rule 110. Each step looks at both neighbours."""
    p = brasp.Builder("01")

    def neighbourhood(k, cell):
        p[f"left_{k}"] = rightmost(j < i, True, value=cell(j), default=False)
        p[f"right_{k}"] = leftmost(j > i, True, value=cell(j), default=False)
        return p[f"left_{k}"](i), cell(i), p[f"right_{k}"](i)

    left, centre, right = neighbourhood(0, p.Q_1)
    for k in range(1, n + 1):
        p[f"cell_{k}"] = (centre | right) & ~(left & centre & right)
        left, centre, right = neighbourhood(k, p[f"cell_{k}"])
    p.crowded = left & centre & right
    p.accept = rightmost(j <= i, p.crowded(j), value=False, default=True)

    def definition(word):
        row = "".join(word)
        for _ in range(n):
            padded = f"0{row}0"
            row = "".join(str(110 >> int(padded[k : k + 3], 2) & 1) for k in range(len(row)))
        return "111" not in row

    return p.build(), definition


def sorted_set(n):
    """Words x=y over n keys, in which y lists the keys of x once each, in increasing order. A key
    of x looks right for its copy, and a key of y looks left for its source."""
    keys = [f"k{k}" for k in range(n)]
    p = brasp.Builder([*keys, "="])
    equals, is_key = p["Q_="], [p[f"Q_{key}"] for key in keys]
    same = any_of(key(i) & key(j) for key in is_key)
    smaller = any_of(is_key[k](i) & is_key[m](j) for k in range(n) for m in range(k))
    p.output = rightmost(j < i, equals(j), value=True, default=False)
    p.copied = leftmost(j > i, same & p.output(j), value=True, default=False)
    p.sourced = rightmost(j < i, same & ~p.output(j), value=True, default=False)
    p.rises = rightmost(j < i, True, value=equals(j) | smaller, default=False)
    as_input, as_output = equals(i) | p.copied(i), p.sourced(i) & p.rises(i)
    p.fine = (~p.output(i) & as_input) | (p.output(i) & as_output)
    p.accept = rightmost(j <= i, ~p.fine(j), value=False, default=True)

    def definition(word):
        if word.count("=") != 1:
            return False
        middle = word.index("=")
        return list(word[middle + 1 :]) == sorted(set(word[:middle]), key=keys.index)

    return p.build(), definition


# Chosen by MONA's time on `exchange.to_mona(model)` alone. The aim is 0.15 to 0.4 s for the
# smaller and 1 to 5 s for the larger; where the time jumps over a range, the nearest size is taken.
SIZES = {
    formula_value: (6, 7),
    hanoi: (6, 8),
    lift: (6, 7),
    rule_110: (10, 13),
    sorted_set: (8, 9),
}

# A word that each family accepts at n = 3, from which the tests find others.
EXAMPLES = {
    formula_value: "& | 0 ! 0 ! & 1 0",
    hanoi: "0c 1b 0b 2c 0a 1c 0c",
    lift: "call2 to1 call0 to2 open call3 to3 open to2 to1 to0 open",
    rule_110: "0 0 0 1 0 0 1 0",
    sorted_set: "k2 k0 k2 k1 k0 = k0 k1 k2",
}
