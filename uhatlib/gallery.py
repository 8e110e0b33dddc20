"""Named languages. Each has a model, and a plain Python definition to hold the model against."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from importlib import resources
from typing import cast

from uhatlib import brasp, ltl
from uhatlib._support.argument_checks import whole_number
from uhatlib.brasp import all_of, any_of, i, iff, j, rightmost
from uhatlib.dfa import DFA
from uhatlib.files import from_json
from uhatlib.model import Model
from uhatlib.uhat import UHAT
from uhatlib.words import Alphabet, WordLike, as_word

__all__ = [
    "Language",
    "a_star_b_star",
    "ab_plus",
    "contains_ab",
    "dyck",
    "even_length",
    "flip_flop",
    "kth_last",
    "languages",
    "parity",
    "repeated_block",
    "repeated_row",
    "repeated_token",
    "stair",
    "stored_rounds",
]

MAX_PARAMETER = 10_000


@dataclass(frozen=True)
class Language:
    """A named language, written twice: as a `model`, and in plain Python as `predicate`.

    It also has a `name` and a one-line `description`. The functions of this module return one.
    """

    name: str
    description: str
    model: Model = field(repr=False)  #: a formula or a program; a DFA where neither can exist
    _definition: Callable[[str], object] = field(repr=False, compare=False)

    @property
    def alphabet(self) -> Alphabet:
        """The model's alphabet."""
        return self.model.alphabet

    def predicate(self, word: WordLike) -> bool:
        """Return whether the word is in the language, by plain Python that does not use the model.

        Raises UhatError for a token that is not in the alphabet.

        >>> gallery.ab_plus().predicate("abab")
        True
        """
        text = "".join(as_word(word, self.alphabet))
        return bool(text and self._definition(text))


def languages() -> tuple[Language, ...]:
    """Return every language of the gallery; of each family, a small member or two.

    >>> [language.name for language in gallery.languages()[:3]]
    ['contains_ab', 'ab_plus', 'a_star_b_star']
    """
    return (
        *(contains_ab(), ab_plus(), a_star_b_star(), flip_flop(), repeated_token()),
        *(kth_last(2), kth_last(3), stair(2), stair(3), dyck(1), dyck(2), repeated_block(1)),
        *(even_length(), parity()),
    )


def contains_ab() -> Language:
    """Return the language over a and b in which, somewhere, an a is followed at once by a b.

    >>> model = gallery.contains_ab().model
    >>> model.accepts("baba"), model.accepts("bbaa")
    (True, False)
    """
    formula = ltl.parse("(a & X b) | F(a & X b)", "ab")
    return Language("contains_ab", "contains ab", formula, lambda word: "ab" in word)


def ab_plus() -> Language:
    """Return the language ab, abab, ababab and so on.

    This is the paper's Example 1, whose formula omits to say that the first letter is a.

    >>> model = gallery.ab_plus().model
    >>> model.accepts("abab"), model.accepts("bab")
    (True, False)
    """
    formula = ltl.parse("a & G(a -> X b) & G(b & X true -> X a)", "ab")
    return Language("ab_plus", "(ab)⁺", formula, re.compile("(ab)+").fullmatch)


def a_star_b_star() -> Language:
    """Return the language over a and b in which no a comes after a b.

    >>> model = gallery.a_star_b_star().model
    >>> model.accepts("aab"), model.accepts("aba")
    (True, False)
    """
    formula = ltl.parse("G(b -> !F a)", "ab")
    return Language("a_star_b_star", "a*b*", formula, re.compile("a*b*").fullmatch)


def flip_flop() -> Language:
    """Return the language over s (set), r (reset) and n (nothing) whose last s or r is an s.

    >>> model = gallery.flip_flop().model
    >>> model.accepts("rsnn"), model.accepts("srnn")
    (True, False)
    """
    formula = ltl.parse("s | (n & (n S s))", "srn", at="last")
    description = "the last token other than n is s"
    return Language("flip_flop", description, formula, lambda word: word.rstrip("n").endswith("s"))


def repeated_token() -> Language:
    """Return the language over a, b and c in which the last token came earlier too.

    >>> model = gallery.repeated_token().model
    >>> model.accepts("abca"), model.accepts("abac")
    (True, False)
    """
    p = brasp.Builder("abc")
    same = any_of(token(i) & token(j) for token in (p.Q_a, p.Q_b, p.Q_c))
    p.seen = rightmost(j < i, same, value=True, default=False)
    description = "the last token came earlier too"
    return Language("repeated_token", description, p.build(), lambda word: word[-1] in word[:-1])


def kth_last(k: int) -> Language:
    """Return the language over a and b in which the k-th token from the end is a.

    The minimal DFA has 2^k states. Raises UhatError unless k is a whole number from 1 to 10,000.

    >>> model = gallery.kth_last(3).model
    >>> model.accepts("babb"), model.accepts("abab")
    (True, False)
    """
    a, _ = ltl.atoms("ab", at="last")
    formula = reduce(lambda inner, _: ltl.Y(inner), range(_parameter(k, "k") - 1), a)
    description = f"token {k} from the end is a"
    return Language(f"kth_last({k})", description, formula, lambda w: w[::-1][k - 1 : k] == "a")


def stair(k: int) -> Language:
    """Return the language over a, b and c that has k a's in a row once the c's are deleted.

    Raises UhatError unless k is a whole number from 1 to 10,000.

    >>> model = gallery.stair(2).model
    >>> model.accepts("accab"), model.accepts("acba")
    (True, False)
    """
    a, _, c = ltl.atoms("abc", at="last")
    run = reduce(lambda shorter, _: a & ltl.S(c, shorter), range(_parameter(k, "k") - 1), a)
    description = f"{k} a's in a row once the c's are deleted"
    formula = run | ltl.P(run)
    return Language(f"stair({k})", description, formula, lambda w: "a" * k in w.replace("c", ""))


def dyck(depth: int) -> Language:
    """Return the language of balanced brackets l and r, nested at most `depth` deep.

    Raises UhatError unless `depth` is a whole number from 1 to 10,000.

    >>> model = gallery.dyck(2).model
    >>> model.accepts("llrrlr"), model.accepts("lllrrr")
    (True, False)
    """

    def balanced(word: str) -> bool:
        height = 0
        for token in word:
            height += 1 if token == "l" else -1
            if not 0 <= height <= depth:
                return False
        return height == 0

    # A round strikes out brackets that match, once those struck out earlier are skipped.
    p = brasp.Builder("lr")
    struck: dict[object, brasp.Predicate] = {i: any_of([]), j: any_of([])}
    for k in range(1, _parameter(depth, "the depth") + 1):
        remains = all_of([~struck[j]]) if k > 1 else True
        p[f"l_before_{k}"] = rightmost(j < i, remains, value=p.Q_l(j), default=False)
        p[f"r_after_{k}"] = brasp.leftmost(j > i, remains, value=p.Q_r(j), default=False)
        matched = (p.Q_l(i) & p[f"r_after_{k}"](i)) | (p.Q_r(i) & p[f"l_before_{k}"](i))
        p[f"struck_{k}"] = any_of([struck[i], matched])
        struck = {position: p[f"struck_{k}"](position) for position in (i, j)}
    p.balanced = rightmost(j < i, ~struck[j], value=False, default=struck[i])
    return Language(f"dyck({depth})", f"balanced, at most {depth} deep", p.build(), balanced)


def repeated_block(n: int) -> Language:
    """Return the language of blocks of n bits, each closed by #, whose last block occurred before.

    Raises UhatError unless n is a whole number from 1 to 10,000.

    >>> model = gallery.repeated_block(2).model
    >>> model.accepts("01#10#01#"), model.accepts("01#10#11#")
    (True, False)
    """

    def repeats(word: str) -> bool:
        blocks = word.split("#")[:-1]
        return bool(re.fullmatch(f"([01]{{{n}}}#)+", word)) and blocks[-1] in blocks[:-1]

    p = brasp.Builder("01#")
    hash_, ones, ends = p["Q_#"], [p.Q_1], [p["Q_#"]]
    for k in range(1, _parameter(n, "n") + 2):
        # end_k: a block ended k tokens ago. The start of the word counts as such an end.
        p[f"end_{k}"] = rightmost(j < i, True, value=ends[-1](j), default=k == 1)
        ends.append(p[f"end_{k}"])
    for k in range(1, n + 1):
        p[f"bit_{k}"] = rightmost(j < i, True, value=ones[-1](j), default=False)
        ones.append(p[f"bit_{k}"])
    p.fits = iff(hash_(i), ends[-1](i))
    p.all_fit = rightmost(j < i, ~p.fits(j), value=False, default=p.fits(i))
    same_block = hash_(j) & all_of(iff(bit(i), bit(j)) for bit in ones[1:])
    p.seen = rightmost(j < i, same_block, value=True, default=False)
    p.accept = hash_(i) & p.all_fit(i) & p.seen(i)
    description = f"the last {n}-bit block occurred before"
    return Language(f"repeated_block({n})", description, p.build(), repeats)


def repeated_row(n: int) -> Language:
    """Rows between #s, of which the last occurred before. A cell is n address bits, then a or b.

    Every word has a verdict: some # before the last position must close a row in which each
    letter equals the last one at its address. One head looks right, and so a DFA needs
    2^(2^(2^n)) states.

    >>> gallery.repeated_row(1).model.accepts("0a1b#0b1b#0a1b")
    True
    """

    def repeats(word: str) -> bool:
        bits = "0" * n + re.sub("[^1]", "0", word)
        cells = [(word[:k].count("#"), bits[k : k + n], x) for k, x in enumerate(word) if x in "ab"]
        last = {address: x for _, address, x in cells}
        spoilt = {row for row, address, x in cells if x != last[address]}
        return not spoilt.issuperset(range(word[:-1].count("#")))

    p = brasp.Builder("01ab#")
    a, b, hash_, ones = p.Q_a, p.Q_b, p["Q_#"], [p.Q_1]
    for k in range(1, _parameter(n, "n") + 1):
        p[f"bit_{k}"] = rightmost(j < i, True, value=ones[-1](j), default=False)
        ones.append(p[f"bit_{k}"])
    same_address = (a(j) | b(j)) & all_of(iff(bit(i), bit(j)) for bit in ones[1:])
    p.clash = rightmost(j > i, same_address, value=a(i) & b(j) | b(i) & a(j), default=False)
    p.clean = rightmost(j < i, hash_(j) | p.clash(j), value=hash_(j), default=True)
    p.accept = rightmost(j < i, hash_(j) & p.clean(j), value=True, default=False)
    description = f"the last row, with {n}-bit addresses, occurred before"
    return Language(f"repeated_row({n})", description, p.build(), repeats)


def even_length() -> Language:
    """Return the language aa, aaaa and so on. It is not star-free, so its model is a DFA.

    >>> model = gallery.even_length().model
    >>> model.accepts("aaaa"), model.is_counter_free()
    (True, False)
    """
    automaton = DFA("a", {"even": {"a": "odd"}, "odd": {"a": "even"}}, "even", ["even"])
    return Language("even_length", "(aa)⁺", automaton, lambda word: len(word) % 2 == 0)


def parity() -> Language:
    """Return the language over a and b with an odd number of a's.

    It is not star-free, so its model is a DFA.

    >>> model = gallery.parity().model
    >>> model.accepts("bab"), model.accepts("aba")
    (True, False)
    """
    moves = {"even": {"a": "odd", "b": "even"}, "odd": {"a": "even", "b": "odd"}}
    automaton = DFA("ab", moves, "even", ["odd"])
    return Language("parity", "an odd number of a's", automaton, lambda word: word.count("a") % 2)


@lru_cache(maxsize=1)
def stored_rounds() -> tuple[UHAT, ...]:
    """Return the book's trained UHATs: the model after each round of training on (ab)⁺.

    Only weights are stored, and no verdict: ask `verify` which of them are right.

    >>> rounds = gallery.stored_rounds()
    >>> len(rounds), rounds[-1].accepts("abab")
    (4, True)
    """
    folder = resources.files("uhatlib.files") / "data"
    paths = (folder / f"round{k}.json" for k in (1, 2, 3, 4))
    return tuple(cast(UHAT, from_json(path.read_bytes(), path.name)) for path in paths)


def _parameter(value: int, name: str) -> int:
    return whole_number(value, name, least=1, limit=MAX_PARAMETER)
