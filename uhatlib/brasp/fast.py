"""A program on a long word. Each vector is one integer, and no pair (i, j) is ever listed."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from uhatlib._support.bit_rows import BitRows, pack
from uhatlib._support.equal_rows import classify
from uhatlib.boolean.logic import evaluate, operands
from uhatlib.boolean.nodes import Node
from uhatlib.brasp.lines import Attention, Line
from uhatlib.brasp.predicates import token_vector
from uhatlib.brasp.sides import Sides, separate
from uhatlib.errors import BudgetExceeded
from uhatlib.masks import prefers_near
from uhatlib.words import Alphabet, Codes

_FEW_PARTS = 6  # up to 2^6 kinds of query, a pass for each kind beats sorting
MAX_QUERY_WORK = 2_000_000_000  # distinct queries times length

Read = Callable[[Node], int]


class Runner:
    """A program, with its scores and values taken apart once."""

    def __init__(self, lines: Sequence[Line], alphabet: Alphabet) -> None:
        self.lines, self.alphabet = lines, alphabet
        self.heads = {line.name: _RowHead(line) for line in lines if isinstance(line, Attention)}

    def vectors(self, codes: Codes) -> dict[str, int]:
        bits = BitRows(len(codes))
        narrow = codes.astype(np.min_scalar_type(len(self.alphabet)))
        vectors = {token_vector(a): pack(narrow == code) for code, a in enumerate(self.alphabet)}

        def read(one_sided: Node) -> int:
            return evaluate(one_sided, lambda label: vectors[label[0]], bits.ones)

        for line in self.lines:
            head = self.heads.get(line.name)
            vectors[line.name] = head.run(read, bits) if head else read(line.value._root)
        return vectors


class _RowHead:
    def __init__(self, line: Attention) -> None:
        self.line = line
        self.score, self.value = separate(line.score._root), separate(line.value._root)
        self.comparison = _Comparison.of(self.score) if len(self.score.at_i) > _FEW_PARTS else None

    def run(self, read: Read, bits: BitRows) -> int:
        at_i, at_j = list(map(read, self.score.at_i)), list(map(read, self.score.at_j))
        # Fetching a row of ones tells which positions found a j at all.
        wanted = [bits.ones, *map(read, self.value.at_j)]
        if self.comparison:
            found, *fetched = self.comparison.fetch(self.line, at_i, at_j, wanted, bits)
        else:
            found, *fetched = self._fetch_query_by_query(at_i, at_j, wanted, bits)
        value = _fill(self.value.frame, list(map(read, self.value.at_i)), fetched, bits)
        return (found & value) | ((found ^ bits.ones) & read(self.line.default._root))

    def _fetch_query_by_query(
        self, at_i: list[int], at_j: list[int], wanted: list[int], bits: BitRows
    ) -> list[int]:
        if len(at_i) > _FEW_PARTS:
            queries = len(classify(map(bits.unpack, at_i), bits.length).members)
            if queries * bits.length > MAX_QUERY_WORK:
                raise BudgetExceeded(
                    f"the score of {self.line.name} has {queries:,} distinct queries on this word; "
                    f"queries times length is limited to {MAX_QUERY_WORK:,}"
                )
        fetched = [0] * len(wanted)
        for asking, query in _queries(at_i, bits.ones):
            matches = _fill(self.score.frame, query, at_j, bits)
            for k, row in enumerate(wanted):
                fetched[k] |= asking & _attend(self.line.mask, self.line.tie, matches, row, bits)
        return fetched


def _fill(frame: Node, at_i: Sequence[int], at_j: Sequence[int], bits: BitRows) -> int:
    parts = {"i": at_i, "j": at_j}
    return evaluate(frame, lambda label: parts[label[0]][label[1]], bits.ones)


def _queries(parts: list[int], ones: int) -> Iterator[tuple[int, list[int]]]:
    """Each combination of values that the parts take: where, and the values as constant rows."""
    stack: list[tuple[int, list[int]]] = [(ones, [])]
    while stack:
        where, values = stack.pop()
        if len(values) == len(parts):
            yield where, values
            continue
        true_at = where & parts[len(values)]
        branches = ((true_at, ones), (where ^ true_at, 0))
        stack += [(subset, [*values, value]) for subset, value in branches if subset]


def _attend(mask: str, tie: str, matches: int, row: int, bits: BitRows) -> int:
    """At each position, the row's value at the attended position, or 0 if it sees none."""
    if not matches:
        return 0
    if prefers_near(mask, tie):
        source, keep = matches & row, matches ^ bits.ones
    else:  # whoever sees any match sees the outermost one
        outermost = matches & -matches if tie == "leftmost" else 1 << (matches.bit_length() - 1)
        source, keep = outermost & row, bits.ones
    if mask == "all":
        return bits.ones if source else 0
    strict = bits.since(keep, source) if "<" in mask else bits.until(keep, source)
    return source | (keep & strict) if "=" in mask else strict


class _Comparison:
    """A score that asks for many bits to be equal, under guards on i and on j. Sorting finds j."""

    def __init__(self) -> None:
        self.pairs: list[tuple[Node, Node]] = []
        self.guards: dict[str, list[Node]] = {"i": [], "j": []}

    @classmethod
    def of(cls, score: Sides) -> "_Comparison | None":
        def side(node: Node) -> str | None:
            bare = node.args[0] if node.op == "!" else node
            return bare.label[0] if bare.op == "atom" else None

        comparison = cls()
        for conjunct in operands(score.frame, "&"):
            if own := side(conjunct):
                comparison.guards[own].append(conjunct)
            elif conjunct.op == "<->" and set(map(side, conjunct.args)) == {"i", "j"}:
                x, y = conjunct.args
                comparison.pairs.append((x, y) if side(x) == "i" else (y, x))
            else:
                return None
        return comparison

    def fetch(
        self, line: Attention, at_i: list[int], at_j: list[int], wanted: list[int], bits: BitRows
    ) -> list[int]:
        def truths(node: Node) -> NDArray[np.bool_]:
            return bits.unpack(_fill(node, at_i, at_j, bits))

        length = bits.length
        asks, answers = (
            np.flatnonzero(np.all([bits.unpack(bits.ones), *map(truths, self.guards[s])], axis=0))
            for s in "ij"
        )
        columns = (np.concatenate([truths(x)[asks], truths(y)[answers]]) for x, y in self.pairs)
        block = classify(columns, len(asks) + len(answers)).of.astype(np.int64) * length
        # One sorted list holds every (bit pattern, position); the mask is a range within it.
        slots = np.sort(block[len(asks) :] + answers)
        start = {"j>i": asks + 1, "j>=i": asks}.get(line.mask, 0)
        stop = {"j<i": asks, "j<=i": asks + 1}.get(line.mask, length)
        low, high = (np.searchsorted(slots, block[: len(asks)] + end) for end in (start, stop))
        found = low < high
        targets = slots[(low if line.tie == "leftmost" else high - 1)[found]] % length
        fetched = []
        for row in wanted:
            values = np.zeros(length, np.bool_)
            values[asks[found]] = bits.unpack(row)[targets]
            fetched.append(pack(values))
        return fetched
