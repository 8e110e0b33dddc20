"""Taking a predicate of i and j apart into what it reads at i and what it reads at j.

A program's score may mix the two positions freely, as in `P(i) <-> P(j)`. A transformer cannot: its
query reads i alone, and its key j alone. Nor can a temporal operator, which tests j alone. The way
out is to split into cases by what holds at i. Where `P(i)` holds, that score is just `P(j)`, and
elsewhere it is `!P(j)`. `separate` finds the one-sided parts, and `cases` does the split.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from uhatlib.boolean.logic import both, either, evaluate, negate, substitute
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom, atoms_of, postorder
from uhatlib.brasp.predicates import token_vector
from uhatlib.budget import Meter
from uhatlib.words import Alphabet

_DOING = "splitting a score into cases"


class Sides(NamedTuple):
    """A predicate's largest one-sided parts, and the frame that joins them.

    The frame's atoms are labelled ("i", k) for `at_i[k]` and ("j", k) for `at_j[k]`.
    """

    frame: Node
    at_i: list[Node]
    at_j: list[Node]

    def join(self, at_i: Iterable[Node], at_j: Iterable[Node]) -> Node:
        """The frame around other parts."""
        sides = (("i", at_i), ("j", at_j))
        parts = {atom((side, k)): part for side, nodes in sides for k, part in enumerate(nodes)}
        return substitute(self.frame, parts)


def separate(root: Node) -> Sides:
    reads: dict[Node, set[str]] = {}
    for node in postorder(root):
        own = {node.label[1]} if node.op == "atom" else set()
        reads[node] = own.union(*(reads[arg] for arg in node.args))

    def is_part(node: Node) -> bool:
        return len(reads[node]) == 1 and node.op != "!"  # so x and !x are one part

    parts = [node for node in postorder(root, is_leaf=is_part) if is_part(node)]
    at_i, at_j = ([part for part in parts if side in reads[part]] for side in "ij")
    placeholders = {part: atom(("i", k)) for k, part in enumerate(at_i)}
    placeholders |= {part: atom(("j", k)) for k, part in enumerate(at_j)}
    return Sides(substitute(root, placeholders), at_i, at_j)


def read_at(position: str, root: Node) -> Node:
    """The predicate with every vector read at this position, "i" or "j"."""
    return substitute(root, {node: atom((node.label[0], position)) for node in atoms_of(root)})


def tokens_where(root: Node, alphabet: Alphabet) -> list[str] | None:
    """The tokens on which a one-sided predicate holds, or None if it reads other vectors too."""
    bit = _bits(alphabet)
    if any(node.label[0] not in bit for node in atoms_of(root)):
        return None
    truths = evaluate(root, lambda label: bit[label[0]], (1 << len(alphabet)) - 1)
    return [token for k, token in enumerate(alphabet) if truths >> k & 1]


@lru_cache(maxsize=1)
def _bits(alphabet: Alphabet) -> dict[str, int]:
    return {token_vector(token): 1 << k for k, token in enumerate(alphabet)}


def cases(score: Node, alphabet: Alphabet, meter: Meter) -> list[tuple[Node, Node]]:
    """Pairs (condition on i, score of j alone). At each position exactly one condition holds.

    There may be exponentially many: comparing n bits at i with n bits at j has 2^n cases.
    """
    sides = separate(score)
    parts = {atom(("i", k)): part for k, part in enumerate(sides.at_i)}
    settled = {slot: tokens_where(parts[slot], alphabet) for slot in meter.timed(parts, _DOING)}
    sets = {slot: set(tokens) for slot, tokens in settled.items() if tokens is not None}
    found = {sides.frame: TRUE}  # what is left of the frame, and under which condition
    if len(sets) > 1:  # a position holds one token, so these parts need a case a token, not 2^k
        found = _joined(_by_token(sides.frame, alphabet, sets, meter))
        parts = {slot: part for slot, part in parts.items() if slot not in sets}
    for slot, part in parts.items():
        split = []
        for frame, condition in found.items():
            yes, no = (substitute(frame, {slot: truth}, meter) for truth in (TRUE, FALSE))
            tests = [(yes, TRUE)] if yes is no else [(yes, part), (no, negate(part))]
            split += [(rest, both(condition, test)) for rest, test in tests]
        found = _joined(split)
    at_j = {atom(("j", k)): part for k, part in enumerate(sides.at_j)}
    return [(test, substitute(rest, at_j, meter)) for rest, test in found.items()]


def _by_token(
    frame: Node, tokens: Alphabet, sets: dict[Node, set[str]], meter: Meter
) -> list[tuple[Node, Node]]:
    """What each token leaves of the frame. Halving the tokens shares the work among them."""
    sets = {slot: sets[slot].intersection(tokens) for slot in atoms_of(frame) if slot in sets}
    agreed = {slot: TRUE if s else FALSE for slot, s in sets.items() if len(s) in (0, len(tokens))}
    frame, half = substitute(frame, agreed, meter), len(tokens) // 2
    if not half:
        return [(frame, atom((token_vector(tokens[0]), "i")))]
    halves = (tokens[:half], tokens[half:])
    return [case for some in halves for case in _by_token(frame, some, sets, meter)]


def _joined(split: list[tuple[Node, Node]]) -> dict[Node, Node]:
    """One case for each frame. If there is only one, it always holds."""
    found: dict[Node, Node] = {}
    for frame, condition in split:
        found[frame] = either(found.get(frame, FALSE), condition)
    return found if len(found) > 1 else dict.fromkeys(found, TRUE)
